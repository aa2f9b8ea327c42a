import "./replay.css";
import { useMemo } from "preact/hooks";
import { MISS_LABELS } from "../../../sim/analysis/explain.ts";
import { formatCount, formatDollars, plural } from "../../../sim/format.ts";
import type { Replay } from "../../../sim/logs/replay.ts";
import { accuracyOf, formatError, type Prediction } from "../../../sim/replay/accuracy.ts";
import { hasRecordedRun, missCosts } from "../../../sim/replay/as-recorded.ts";
import { withLoggedModel } from "../../../sim/replay/logged-model.ts";
import { closeLog, openFile } from "../../store/files.ts";
import { edit } from "../../store/scenario.ts";
import { getState, type OpenLog, useStore } from "../../store/store.ts";
import { Fold, SettingList, useSettings } from "../controls/setting-list.tsx";

// A log may compact hundreds of times.
const MOST_PROMPTS_SHOWN = 6;

/** The logs that were chosen together, newest first. */
function Shelf({ log }: { log: OpenLog }) {
  const shelf = useStore((state) => state.shelf);
  const shown = log.file ? shelf.indexOf(log.file) : -1;
  if (shown < 0) return <b>{log.name}</b>;
  return (
    <select
      aria-label={`Log, one of ${shelf.length}`}
      value={shown}
      onChange={({ currentTarget }) => openFile(shelf[Number(currentTarget.value)])}
    >
      {shelf.map((file, index) => (
        <option key={index} value={index}>
          {file.webkitRelativePath || file.name}
        </option>
      ))}
    </select>
  );
}

function Misses({ replay }: { replay: Replay }) {
  const scenario = useStore((state) => state.scenario);
  const misses = useMemo(() => missCosts(scenario, replay), [scenario.model, replay]);
  if (misses.length === 0) return <p>It never missed the cache.</p>;
  return (
    <table aria-label="Recorded cache misses">
      <thead>
        <tr>
          <th scope="col">Cache missed for</th>
          <th scope="col">Times</th>
          <th scope="col">Cost</th>
        </tr>
      </thead>
      <tbody>
        {misses.map(({ cause, count, cost }) => (
          <tr key={cause}>
            <th scope="row">{cause === "reset" ? "unexplained reset" : MISS_LABELS[cause]}</th>
            <td>{formatCount(count)}</td>
            <td>{formatDollars(cost)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function SimulatorError({ replay }: { replay: Replay }) {
  const scenario = useStore((state) => state.scenario);
  const accuracy = useMemo(() => accuracyOf(scenario, replay), [scenario.model, replay]);
  const row = (label: string, prediction: Prediction, format: (value: number) => string) => (
    <tr key={label}>
      <th scope="row">
        {label}
        <span class="hint">
          {format(prediction.simulated)} for {format(prediction.billed)}
        </span>
      </th>
      <td>{formatError(prediction)}</td>
    </tr>
  );
  return (
    <Fold
      title={`Simulator's error here: ${formatError(scenario.assume.loggedResets ? accuracy.costWithResets : accuracy.cost)} in cost`}
    >
      <p class="hint">
        The log's own compactions, simulated, against what was billed. Trust a what-if no further than this.
      </p>
      <table aria-label="Simulated against billed">
        <tbody>
          {row("Cost, told of resets", accuracy.costWithResets, formatDollars)}
          {row("Cost, not told", accuracy.cost, formatDollars)}
          {row("Cache reads, not told", accuracy.cacheRead, formatCount)}
          {accuracy.promptsAfter
            .slice(0, MOST_PROMPTS_SHOWN)
            .map((prompt, index) => row(`Prompt after compaction ${index + 1}`, prompt, formatCount))}
        </tbody>
      </table>
    </Fold>
  );
}

function showRecorded(isShown: boolean): void {
  const { recorded: _, ...fields } = getState().fields;
  edit((scenario) => scenario, { fields: isShown ? fields : { ...fields, recorded: "off" } });
}

function Recorded({ replay }: { replay: Replay }) {
  const isShown = useStore((state) => state.fields.recorded !== "off");
  const resets = useSettings().filter(({ path }) => path === "assume.loggedResets");
  return (
    <>
      <Misses replay={replay} />
      <SimulatorError replay={replay} />
      <label class="switch">
        Show the recorded session
        <input
          type="checkbox"
          checked={isShown}
          onChange={({ currentTarget }) => showRecorded(currentTarget.checked)}
        />
      </label>
      <SettingList settings={resets} />
    </>
  );
}

/** What a log recorded, how well the simulator does on it, and what could not be read. */
export function LogPanel({ log }: { log: OpenLog }) {
  const { replay } = log;
  const { totals, skipped, conversation, model } = replay;
  const unlisted = totals.skippedLines - skipped.length;
  const guesses = useMemo(() => withLoggedModel(getState().scenario, replay).notes, [replay]);
  const isRecorded = useMemo(() => hasRecordedRun(replay), [replay]);
  return (
    <div class="log">
      <p>
        <Shelf log={log} /> <span class="tag">{replay.format}</span>
      </p>
      <p>
        {plural(conversation.length, "message")}. It recorded {plural(totals.requests, "request")} and{" "}
        {plural(totals.compactions, "compaction")}
        {model && ` on ${model}`}.
      </p>
      {isRecorded && <Recorded replay={replay} />}
      <ul class="hint">
        <li>A replay keeps the conversation fixed: it cannot know what the model would have done.</li>
        {[...guesses, ...replay.notes].map((note) => (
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
