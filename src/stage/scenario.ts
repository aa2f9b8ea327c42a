import type { Run } from "../../sim/policy/run.ts";
import { withOwnTitles } from "../../sim/scenario/policy-names.ts";
import { type Scenario, withOtherModels } from "../../sim/scenario/scenario.ts";
import { withControl } from "../../sim/scenario/settings.ts";
import { checkLocks, liftLocks } from "./locks.ts";
import type { Notice } from "./notices.ts";
import { canRunNow, isLong, lengthOf, modelOfLog, prepareToRun, recordedRunsOf, runsOf } from "./runs.ts";
import { currentStep, focusedRun, newestScenario, type Stage, type State } from "./stage.ts";
import { clampStep, matchingStep, openingStep } from "./steps.ts";

export interface ShowOptions extends Partial<Pick<State, "log" | "awaitsLog" | "focus" | "fields" | "zoom" | "beat">> {
  /** Takes the place of any that is showing. */
  notice?: Notice | null;
  /** Puts the playhead, and starts its animation. Left out, the playhead keeps its place in the conversation. */
  stepIn?(run: Run): number;
  /** False adds no entry to the browser's history. */
  undoable?: boolean;
}

/** A scenario that could not be shown at once. */
export interface Waiting {
  scenario: Scenario;
  options: ShowOptions;
  /** The address's fields when it was asked for. */
  fields: State["fields"];
  made: Run[];
  cancel(): void;
}

/**
 * Runs a scenario and shows it: at once, unless it is long or the tokenizer or the sandbox must load. Until then the
 * screen stays as it was, and so it does, with one message, if the scenario cannot run. It takes the place of any
 * that is still waiting. Resolves to whether it is shown.
 */
export async function show(stage: Stage, scenario: Scenario, options: ShowOptions = {}): Promise<boolean> {
  try {
    const { log, fields, runs: old, waiting } = { ...stage.getState(), ...options };
    const replay = log?.replay;
    const recorded = fields.recorded === "off" ? undefined : replay;
    const earlier = [...old, ...(waiting?.made ?? [])];
    const takesLong = isLong(lengthOf(scenario, replay) * scenario.policies.length);
    const runAtOnce = () => [...runsOf(scenario, replay, earlier), ...recordedRunsOf(scenario, recorded)];
    if (!takesLong && canRunNow(scenario, replay)) {
      const runs = runAtOnce();
      waiting?.cancel();
      putOn(stage, scenario, runs, options);
      return true;
    }
    return await showWhenRun(
      stage,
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
    stage.notices.report(error);
    return false;
  }
}

async function showWhenRun(
  stage: Stage,
  scenario: Scenario,
  options: ShowOptions,
  made: Run[],
  label: string,
  run: (signal: AbortSignal, onProgress: (share: number) => void) => Promise<Run[]>,
): Promise<boolean> {
  const { notices } = stage;
  const controller = new AbortController();
  const isWanted = (): boolean => stage.getState().waiting === own;
  const cancel = (): void => {
    controller.abort();
    if (notices.getState().task?.cancel === cancel) notices.setState({ task: null });
    if (isWanted()) stage.setState({ waiting: null });
  };
  const onProgress = (share?: number): void => {
    const { task } = notices.getState();
    // Logs that are being read keep the notice until they are done.
    if (!task || task.cancel === cancel) notices.setState({ task: { label, share, cancel } });
  };
  const own: Waiting = { scenario, options, fields: stage.getState().fields, made, cancel };
  stage.getState().waiting?.cancel();
  stage.setState({ waiting: own });
  onProgress();
  try {
    const runs = await run(controller.signal, onProgress);
    if (!isWanted()) return false;
    cancel();
    putOn(stage, scenario, runs, optionsNow(own, stage.getState()));
    return true;
  } catch (error) {
    if (error === controller.signal.reason) return false;
    cancel();
    throw error;
  }
}

/** What was asked for, with the fields that have been set since: a tab chosen meanwhile stays chosen. */
function optionsNow({ options, fields: then }: Waiting, { fields: now }: State): ShowOptions {
  if (!options.fields) return options;
  const fields = { ...options.fields };
  for (const name in then) if (!(name in now)) delete fields[name];
  for (const name in now) if (now[name] !== then[name]) fields[name] = now[name];
  return { ...options, fields };
}

/** What a change that is still waiting will set, if one is. */
export const owedIn = (state: State): ShowOptions | null => state.waiting && optionsNow(state.waiting, state);

function putOn(stage: Stage, scenario: Scenario, runs: Run[], options: ShowOptions): void {
  const { stepIn, undoable = true, notice = null, ...given } = options;
  const old = stage.getState();
  const wanted = given.focus ?? old.focus;
  const focus = Math.min(wanted, runs.length - 1);
  const run = runs[focus];
  const was = currentStep(old);
  const step = stepIn ? stepIn(run) : was ? matchingStep(focusedRun(old), was, run) : openingStep(run);
  const sameConversation = run.setup.conversation === old.runs.at(0)?.setup.conversation;
  stage.notices.setState({ notice });
  stage.setState({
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
  });
}

/**
 * Shows a changed copy of the newest scenario, shown or waiting. A change that throws or breaks a lock is reported, and
 * nothing else happens.
 */
export async function edit(
  stage: Stage,
  change: (scenario: Scenario) => Scenario,
  given: ShowOptions = {},
): Promise<boolean> {
  try {
    const state = stage.getState();
    const scenario = newestScenario(state);
    const changed = withOwnTitles(change(scenario), scenario);
    const owed = owedIn(state);
    // The two are shown as one change, which Back undoes if it would have undone either.
    const options = owed ? { ...owed, ...given, undoable: (owed.undoable ?? true) || given.undoable } : given;
    checkLocks(scenario, changed, options.fields ?? state.fields);
    return await show(stage, changed, options);
  } catch (error) {
    stage.notices.report(error);
    return false;
  }
}

export function setSetting(stage: Stage, path: string, value: unknown, options?: ShowOptions): Promise<boolean> {
  const model = modelOfLog(stage.getState().log?.replay);
  if (model && path === "model" && value === model.name)
    return edit(stage, (old) => withOtherModels({ ...old, model }), options);
  return edit(stage, (scenario) => withControl(scenario, path, value), options);
}

/** Shows another scenario from its first compaction, in place of any log and free of any locks. */
export async function openScenario(stage: Stage, scenario: Scenario, options?: ShowOptions): Promise<boolean> {
  const { colors: _, ...fields } = options?.fields ?? liftLocks(stage.getState().fields);
  return show(stage, scenario, { log: null, focus: 0, fields, stepIn: openingStep, ...options });
}
