import { formatCount, plural } from "../../../sim/format.ts";
import { edit } from "../../store/scenario.ts";
import { openingStep } from "../../store/steps.ts";
import type { OpenLog } from "../../store/store.ts";

const closeLog = () => edit((scenario) => ({ ...scenario, events: [] }), { log: null, stepIn: openingStep });

/** What was read from a log, and what was not. */
export function LogSummary({ log: { name, replay } }: { log: OpenLog }) {
  const { totals, skipped, notes, conversation, model } = replay;
  const unlisted = totals.skippedLines - skipped.length;
  return (
    <div class="log">
      <p>
        <b>{name}</b> <span class="tag">{replay.format}</span>
      </p>
      <p>
        {plural(conversation.length, "message")}. It recorded {plural(totals.requests, "request")} and{" "}
        {plural(totals.compactions, "compaction")}
        {model && ` on ${model}`}.
      </p>
      <ul class="hint">
        <li>A replay keeps the conversation fixed: it cannot know what the model would have done.</li>
        {notes.map((note) => (
          <li key={note}>{note}</li>
        ))}
        {skipped.map(({ line, reason }) => (
          <li key={line}>
            Skipped line {formatCount(line)}: {reason}
          </li>
        ))}
        {unlisted > 0 && <li>{plural(unlisted, "more line")} skipped.</li>}
      </ul>
      <button type="button" onClick={closeLog}>
        Close the log
      </button>
    </div>
  );
}
