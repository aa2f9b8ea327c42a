import "./replay.css";
import { LOGGING } from "../../../sim/agents/logging.ts";
import { FileButton } from "../file-button.tsx";

const PLACES = LOGGING.map(({ title, places, exportCommand }) => [title, exportCommand ?? places({}).logs[0]]);

/** Where each agent keeps its logs, and the ways to open them. */
export function FindLogs() {
  return (
    <div class="log stack">
      <dl>
        {PLACES.map(([agent, folder]) => (
          <div key={agent}>
            <dt>{agent}</dt>
            <dd>
              <code>{folder}</code>
            </dd>
          </div>
        ))}
      </dl>
      <p class="hint">
        Trajectories and message arrays work too. Drop files or a folder anywhere on the page. They are read in this
        browser and never leave it, even if it says "upload".
      </p>
      <p class="choosers">
        <FileButton label="Choose files" /> <FileButton label="Choose a folder" isFolder />
      </p>
    </div>
  );
}
