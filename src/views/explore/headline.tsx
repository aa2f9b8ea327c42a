import { useEffect, useMemo, useState } from "preact/hooks";
import { tradeOffOf, whyOf } from "../../../sim/analysis/comparison.ts";
import { headlineOf } from "../../../sim/analysis/headline.ts";
import type { Run } from "../../../sim/engine/run.ts";
import { findPreset, PRESETS } from "../../../sim/scenario/presets.ts";
import { hasLocks } from "../../store/locks.ts";
import { openPreset } from "../../store/scenario.ts";
import { report, useStore } from "../../store/store.ts";
import { Figures } from "../figures.tsx";
import { lazy } from "../lazy.tsx";

const ReplayHeadline = lazy(async () => (await import("../replay/replay-headline.tsx")).ReplayHeadline);

const PAUSE_MS = 250;

const PRESET_OPTIONS = PRESETS.map(({ name, title }) => (
  <option key={name} value={name}>
    {title}
  </option>
));

/** The presets, by the questions that they answer. */
export function PresetPicker() {
  const scenario = useStore((state) => state.scenario);
  const log = useStore((state) => state.log);
  const isLocked = useStore(({ fields }) => hasLocks(fields));
  const preset = log ? undefined : PRESETS.find(({ title }) => title === scenario.title);
  const original = useMemo(() => preset && findPreset(preset.name), [preset]);
  const isEdited = preset && JSON.stringify(original) !== JSON.stringify(scenario);
  const isStale = isEdited && scenario.note === original?.note;
  return (
    <div class="preset">
      <select
        aria-label="Preset"
        disabled={isLocked}
        value={preset?.name ?? ""}
        onChange={(event) => openPreset(event.currentTarget.value)}
      >
        {!preset && (
          <option value="" disabled>
            {scenario.title || (log ? `Replaying ${log.name}` : "Your own scenario")}
          </option>
        )}
        {PRESET_OPTIONS}
      </select>
      {isEdited && !isLocked && (
        <button type="button" class="quiet" onClick={() => openPreset(preset.name)}>
          Reset
        </button>
      )}
      {scenario.note && (
        <p class="hint scenario-note">
          {isStale && "Before the changes: "}
          {scenario.note}
        </p>
      )}
    </div>
  );
}

/** The cause of what the headline says. Trying other assumptions takes many runs, so that waits for a pause. */
function Why() {
  const runs = useStore((state) => state.runs);
  const scenario = useStore((state) => state.scenario);
  const why = useMemo(() => whyOf(runs), [runs]);
  const [tried, setTried] = useState({ runs: [] as Run[], text: "" });
  useEffect(() => {
    if (runs.length < 2) return setTried({ runs, text: "" });
    const stop = new AbortController();
    const find = async () => {
      const { findReversals } = await import("../../store/reversals.ts");
      const text = await findReversals(scenario, runs, stop.signal);
      if (!stop.signal.aborted) setTried({ runs, text });
    };
    const timer = setTimeout(() => find().catch((error) => stop.signal.aborted || report(error)), PAUSE_MS);
    return () => {
      clearTimeout(timer);
      stop.abort();
    };
  }, [runs]);
  if (why === "" && tried.text === "") return null;
  return (
    <p class="why">
      {why} <i class={tried.runs === runs ? undefined : "outdated"}>{tried.text}</i>
    </p>
  );
}

/** What happened, in a sentence; with several policies, how they trade. */
export function Headline() {
  const runs = useStore((state) => state.runs);
  const replay = useStore((state) => state.log?.replay);
  const awaitsLog = useStore((state) => state.awaitsLog);
  const recorded = runs.find((run) => run.recorded);

  return (
    <>
      {awaitsLog && (
        <p class="awaits-log">
          <b>This link was made with a session log, which it does not hold.</b> Below are its settings on a generated
          conversation. Drop the log or its trace on this page to see the real one.
        </p>
      )}
      {recorded && replay ? (
        <ReplayHeadline recorded={recorded} replay={replay} />
      ) : (
        <>
          <h1 class="headline">
            <Figures>{runs.length > 1 ? tradeOffOf(runs) : headlineOf(runs[0])}</Figures>
          </h1>
          <Why />
        </>
      )}
    </>
  );
}
