import "./replay.css";
import { useMemo } from "preact/hooks";
import { warningsOfLog } from "../../../sim/compare/report/survey.ts";
import { MISS_LABELS } from "../../../sim/figures/explain.ts";
import { formatCount, formatDollars, plural } from "../../../sim/format.ts";
import type { Replay } from "../../../sim/logs/replay.ts";
import { accuracyOf, formatError, type Prediction } from "../../../sim/scenario/replay/accuracy.ts";
import { ownModel } from "../../../sim/scenario/replay/logged-model.ts";
import { missCosts } from "../../../sim/scenario/replay/misses.ts";
import { hasRecordedRun } from "../../../sim/scenario/replay/what-if.ts";
import { workOfLog } from "../../../sim/scenario/work.ts";
import { useWork, work } from "../../app/app.ts";
import { closeLog } from "../../app/logs.ts";
import { edit } from "../../stage/scenario.ts";
import type { OpenLog } from "../../stage/stage.ts";
import { Fold, SettingList, useSettings } from "../controls/setting-list.tsx";
import { TextTable } from "../text-table.tsx";
import { WorkLike } from "./work-like.tsx";

// A log may compact hundreds of times.
const MOST_PROMPTS_SHOWN = 6;

function Misses({ replay }: { replay: Replay }) {
  const scenario = useWork((state) => state.scenario);
  const misses = useMemo(() => missCosts(scenario, replay), [scenario.model, replay]);
  if (replay.totals.usage.cacheRead === 0) return <p>It read nothing from a cache.</p>;
  if (misses.length === 0) return <p>It never missed the cache.</p>;
  const rows = misses.map(({ cause, count, cost }) => [
    cause === "reset" ? "unexplained reset" : MISS_LABELS[cause],
    formatCount(count),
    cost > 0 ? formatDollars(cost) : "–",
  ]);
  return <TextTable label="Recorded cache misses" rows={[["Cache missed for", "Times", "Cost"], ...rows]} />;
}

function SimulatorError({ replay }: { replay: Replay }) {
  const scenario = useWork((state) => state.scenario);
  const accuracy = useMemo(() => accuracyOf(scenario, replay), [scenario.model, replay]);
  const row = (label: string, prediction: Prediction, format: (value: number) => string) =>
    prediction.billed > 0 && (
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
      title={`Unaided, the simulator is off by ${formatError(accuracy.cost.billed > 0 ? accuracy.cost : accuracy.cacheRead)}`}
    >
      <p class="hint">
        The log's own compactions, simulated without its cache counts. A what-if has those counts, so it meets this
        error only where its policy changes something.
      </p>
      <table class="figures" aria-label="Simulated against billed">
        <tbody>
          {row("Cost", accuracy.cost, formatDollars)}
          {row("Cost, told of resets", accuracy.costWithResets, formatDollars)}
          {row("Cache reads", accuracy.cacheRead, formatCount)}
          {accuracy.promptsAfter
            .slice(0, MOST_PROMPTS_SHOWN)
            .map((prompt, index) => row(`Prompt after compaction ${index + 1}`, prompt, formatCount))}
        </tbody>
      </table>
    </Fold>
  );
}

function showRecorded(isShown: boolean): void {
  const { recorded: _, ...fields } = work.getState().fields;
  edit(work, (scenario) => scenario, { fields: isShown ? fields : { ...fields, recorded: "off" } });
}

function Recorded({ replay }: { replay: Replay }) {
  const isShown = useWork((state) => state.fields.recorded !== "off");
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
  const { conversation, model } = replay;
  const notes = useMemo(() => [...warningsOfLog(replay), ...replay.notes], [replay]);
  const isRecorded = useMemo(() => hasRecordedRun(replay), [replay]);
  return (
    <div class="log stack">
      <p>
        <b>{log.name}</b> <span class="tag">{replay.format}</span>
      </p>
      <p>
        {plural(conversation.length, "message")}
        {model && ` on ${model}`}.
      </p>
      {isRecorded && <Recorded replay={replay} />}
      <ul class="hint">
        <li>A replay keeps the conversation fixed: it cannot know what the model would have done.</li>
        {notes.map((note) => (
          <li key={note}>{note}</li>
        ))}
      </ul>
      <WorkLike logs={() => [workOfLog(replay, ownModel(work.getState().scenario, replay))]} />
      <button type="button" onClick={closeLog}>
        Close the log
      </button>
    </div>
  );
}
