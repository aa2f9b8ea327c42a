import "./facts.css";
import { useState } from "preact/hooks";
import { FACT_CATEGORIES } from "../../../sim/conversation/conversation.ts";
import { protects } from "../../../sim/engine/loss/summarizing.ts";
import { HEADINGS } from "../../../sim/figures/handoff.ts";
import { useWork } from "../../app/app.ts";
import { addAtPlayhead } from "../../app/events.ts";
import { fixesEvent } from "../../stage/locks.ts";

/** A /compact at the playhead, which says what its instructions will protect. */
export function CompactForm({ label = "/compact", add = addAtPlayhead }) {
  const isFixed = useWork(({ fields }) => fixesEvent(fields, "compact"));
  const [instructions, setInstructions] = useState("");
  const named = FACT_CATEGORIES.filter((category) => protects(instructions, category));
  const submit = (event: Event) => {
    event.preventDefault();
    add(instructions ? { type: "compact", instructions } : { type: "compact" });
  };
  if (isFixed) return null;
  return (
    <form class="compact-form" onSubmit={submit}>
      <button type="submit">{label}</button>
      <input
        type="text"
        aria-label="What /compact must keep"
        placeholder="keep the rules"
        maxLength={1000}
        onInput={(event) => setInstructions(event.currentTarget.value.trim())}
      />
      <p class="hint" aria-live="polite">
        {named.length > 0
          ? `Safe from fading, this once: ${named.map((category) => HEADINGS[category]).join(", ")}.`
          : "Optional: name goal, rules, progress, decisions, next or context."}
      </p>
    </form>
  );
}
