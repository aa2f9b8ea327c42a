import "./paste-settings.css";
import { applyPasted, setPasted, usePasted } from "../../app/agent-settings.ts";

/** A box for an agent's settings file, and what the last settings did. */
export function PasteSettings() {
  const { text, slips, notes } = usePasted();
  return (
    <div class="paste-settings stack">
      <textarea
        aria-label="Agent's settings"
        rows={5}
        spellcheck={false}
        placeholder="settings.json, config.toml or opencode.json"
        value={text}
        onInput={({ currentTarget }) => setPasted(currentTarget.value)}
      />
      <button type="button" disabled={text.trim() === ""} onClick={applyPasted}>
        Use these settings
      </button>
      <div role="status">
        {notes.length > slips.length && <p class="hint">What the last settings did:</p>}
        {notes.map((note) => (
          <p key={note} class={slips.includes(note) ? "slip" : undefined}>
            {note}
          </p>
        ))}
      </div>
    </div>
  );
}
