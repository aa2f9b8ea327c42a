import "./paste-settings.css";
import { useRef } from "preact/hooks";
import { applyPasted, setPasted, usePasted } from "../../app/agent-settings.ts";

/** A box for an agent's settings file, and what the last settings did. */
export function PasteSettings() {
  const { text, slips, notes } = usePasted();
  const answer = useRef<HTMLDivElement>(null);
  const apply = async () => {
    await applyPasted();
    requestAnimationFrame(() => answer.current?.scrollIntoView({ block: "nearest" }));
  };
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
      <button type="button" disabled={text.trim() === ""} onClick={apply}>
        Use these settings
      </button>
      <div role="status" ref={answer}>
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
