import type { Run } from "../../sim/policy/run.ts";
import { withOwnTitles } from "../../sim/scenario/policy-names.ts";
import { findPreset } from "../../sim/scenario/presets.ts";
import { type Scenario, withOtherModels } from "../../sim/scenario/scenario.ts";
import { withControl } from "../../sim/scenario/settings.ts";
import { checkLocks, liftLocks } from "./locks.ts";
import { canRunNow, isLong, lengthOf, modelOfLog, prepareToRun, recordedRunsOf, runsOf } from "./runs.ts";
import { clampStep, matchingStep, openingStep } from "./steps.ts";
import { currentStep, focusedRun, getState, report, type State, setState } from "./store.ts";
import { newestScenario, useWanted } from "./wanted.ts";

export interface ShowOptions
  extends Partial<Pick<State, "log" | "awaitsLog" | "focus" | "fields" | "notice" | "zoom">> {
  /** Puts the playhead, and starts its animation. Left out, the playhead keeps its place in the conversation. */
  stepIn?(run: Run): number;
  /** False adds no entry to the browser's history. */
  undoable?: boolean;
}

/** A scenario that could not be shown at once. */
interface Waiting {
  options: ShowOptions;
  /** The address's fields when it was asked for. */
  fields: State["fields"];
  made: Run[];
  cancel(): void;
}

let waiting: Waiting | null = null;

/**
 * Runs a scenario and shows it: at once, unless it is long or the tokenizer or the sandbox must load. Until then the
 * screen stays as it was, and so it does, with one message, if the scenario cannot run. It takes the place of any
 * that is still waiting. Resolves to whether it is shown.
 */
export async function show(scenario: Scenario, options: ShowOptions = {}): Promise<boolean> {
  try {
    const { log, fields, runs: old } = { ...getState(), ...options };
    const replay = log?.replay;
    const recorded = fields.recorded === "off" ? undefined : replay;
    const earlier = [...old, ...(waiting?.made ?? [])];
    const takesLong = isLong(lengthOf(scenario, replay) * scenario.policies.length);
    const runAtOnce = () => [...runsOf(scenario, replay, earlier), ...recordedRunsOf(scenario, recorded)];
    if (!takesLong && canRunNow(scenario, replay)) {
      const runs = runAtOnce();
      waiting?.cancel();
      setState(shown(getState(), scenario, runs, options));
      return true;
    }
    return await showWhenRun(
      scenario,
      options,
      earlier,
      takesLong ? "Running the scenario" : "Loading what this scenario needs",
      async (signal, onProgress) => {
        await prepareToRun(scenario, replay);
        signal.throwIfAborted();
        if (!takesLong) return runAtOnce();
        const { longRunsOf } = await import("./long-runs.ts");
        return longRunsOf({ scenario, replay, recorded, made: earlier, signal, onProgress });
      },
    );
  } catch (error) {
    report(error);
    return false;
  }
}

async function showWhenRun(
  scenario: Scenario,
  options: ShowOptions,
  made: Run[],
  label: string,
  run: (signal: AbortSignal, onProgress: (share: number) => void) => Promise<Run[]>,
): Promise<boolean> {
  const controller = new AbortController();
  const cancel = (): void => {
    controller.abort();
    if (getState().task?.cancel === cancel) setState({ task: null });
    if (waiting !== own) return;
    waiting = null;
    useWanted.setState({ scenario: null });
  };
  const onProgress = (share?: number): void => {
    const { task } = getState();
    // Logs that are being read keep the notice until they are done.
    if (!task || task.cancel === cancel) setState({ task: { label, share, cancel } });
  };
  const own = { options, fields: getState().fields, made, cancel };
  waiting?.cancel();
  waiting = own;
  useWanted.setState({ scenario });
  onProgress();
  try {
    const runs = await run(controller.signal, onProgress);
    if (waiting !== own) return false;
    cancel();
    setState(shown(getState(), scenario, runs, optionsNow(own)));
    return true;
  } catch (error) {
    if (error === controller.signal.reason) return false;
    cancel();
    throw error;
  }
}

/** What was asked for, with the fields that have been set since: a tab chosen meanwhile stays chosen. */
function optionsNow({ options, fields: then }: Waiting): ShowOptions {
  if (!options.fields) return options;
  const now = getState().fields;
  const fields = { ...options.fields };
  for (const name in then) if (!(name in now)) delete fields[name];
  for (const name in now) if (now[name] !== then[name]) fields[name] = now[name];
  return { ...options, fields };
}

function shown(
  old: State,
  scenario: Scenario,
  runs: Run[],
  { stepIn, undoable = true, ...given }: ShowOptions,
): Partial<State> {
  const wanted = given.focus ?? old.focus;
  const focus = Math.min(wanted, runs.length - 1);
  const run = runs[focus];
  const was = currentStep(old);
  const step = stepIn ? stepIn(run) : was ? matchingStep(focusedRun(old), was, run) : openingStep(run);
  const sameConversation = run.setup.conversation === old.runs.at(0)?.setup.conversation;
  return {
    notice: null,
    awaitsLog: given.log === undefined ? old.awaitsLog : null,
    zoom: sameConversation ? old.zoom : null,
    ...given,
    scenario,
    runs,
    focus,
    step: clampStep(run, step),
    moves: old.moves + (stepIn ? 1 : 0),
    playing: old.playing && !stepIn,
    revision: old.revision + Number(undoable),
    inspected: null,
  };
}

/**
 * Shows a changed copy of the newest scenario, shown or waiting. A change that throws or breaks a lock is reported, and
 * nothing else happens.
 */
export async function edit(change: (scenario: Scenario) => Scenario, given: ShowOptions = {}): Promise<boolean> {
  try {
    const scenario = newestScenario();
    const changed = withOwnTitles(change(scenario), scenario);
    const owed = waiting && optionsNow(waiting);
    // The two are shown as one change, which Back undoes if it would have undone either.
    const options = owed ? { ...owed, ...given, undoable: (owed.undoable ?? true) || given.undoable } : given;
    checkLocks(scenario, changed, options.fields ?? getState().fields);
    return await show(changed, options);
  } catch (error) {
    report(error);
    return false;
  }
}

export function setSetting(path: string, value: unknown, options?: ShowOptions): Promise<boolean> {
  const model = modelOfLog(getState().log?.replay);
  if (model && path === "model" && value === model.name)
    return edit((old) => withOtherModels({ ...old, model }), options);
  return edit((scenario) => withControl(scenario, path, value), options);
}

/** Shows another scenario from its first compaction, in place of any log and free of any locks. */
export async function openScenario(scenario: Scenario, options?: ShowOptions): Promise<boolean> {
  const { colors: _, ...fields } = options?.fields ?? liftLocks(getState().fields);
  return show(scenario, {
    log: null,
    focus: 0,
    fields,
    stepIn: openingStep,
    ...options,
  });
}

/** What the page shows when its address holds nothing that it can open. */
export const openFirst = (notice: State["notice"] = null) =>
  openScenario(findPreset(), { undoable: false, fields: {}, notice });

export const openPreset = (name: string) => openScenario(findPreset(name)).catch(report);
