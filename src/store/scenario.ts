import type { Run } from "../../sim/engine/run.ts";
import { withOwnTitles } from "../../sim/scenario/policy-names.ts";
import { findPreset } from "../../sim/scenario/presets.ts";
import type { Scenario } from "../../sim/scenario/scenario.ts";
import { withControl } from "../../sim/scenario/settings.ts";
import { checkLocks, withoutLocks } from "./locks.ts";
import { canRunNow, prepareToRun, recordedRunsOf, runsOf } from "./runs.ts";
import { clampStep, matchingStep, openingStep } from "./steps.ts";
import { currentStep, focusedRun, getState, report, type State, setState } from "./store.ts";

export interface ShowOptions extends Partial<Pick<State, "log" | "awaitsLog" | "focus" | "fields" | "notice">> {
  /** Puts the playhead, and starts its animation. Left out, the playhead keeps its place in the conversation. */
  stepIn?(run: Run): number;
  /** False adds no entry to the browser's history. */
  undoable?: boolean;
}

let newest: Scenario | null = null;

/**
 * Runs a scenario and shows it, at once unless the tokenizer or the sandbox must load.
 * If it cannot run, the screen stays as it was, with one message. Resolves to whether it is shown.
 */
export async function show(scenario: Scenario, options: ShowOptions = {}): Promise<boolean> {
  newest = scenario;
  try {
    const replay = { ...getState(), ...options }.log?.replay;
    if (!canRunNow(scenario, replay)) {
      setState({ task: { label: "Loading what this scenario needs" } });
      await prepareToRun(scenario, replay).finally(() => setState({ task: null }));
      if (newest !== scenario) return false;
    }
    setState(shown(getState(), scenario, options));
    return true;
  } catch (error) {
    report(error);
    return false;
  }
}

function shown(old: State, scenario: Scenario, { stepIn, undoable = true, ...given }: ShowOptions): Partial<State> {
  const { log, fields, focus: wanted } = { ...old, ...given };
  const recorded = fields.recorded === "off" ? [] : recordedRunsOf(scenario, log?.replay);
  const runs = [...runsOf(scenario, log?.replay, old.runs), ...recorded];
  const focus = Math.min(wanted, runs.length - 1);
  const run = runs[focus];
  const was = currentStep(old);
  const step = stepIn ? stepIn(run) : was ? matchingStep(focusedRun(old), was, run) : openingStep(run);
  const sameConversation = run.setup.conversation === old.runs.at(0)?.setup.conversation;
  return {
    notice: null,
    awaitsLog: given.log === undefined ? old.awaitsLog : null,
    ...given,
    scenario,
    runs,
    before: old.runs[old.focus] ?? null, // TEMP
    focus,
    step: clampStep(run, step),
    moves: old.moves + (stepIn ? 1 : 0),
    playing: old.playing && !stepIn,
    revision: old.revision + Number(undoable),
    zoom: sameConversation ? old.zoom : null,
    inspected: null,
  };
}

/** Shows a changed copy of the scenario. A change that throws or breaks a lock is reported, and nothing else happens. */
export async function edit(change: (scenario: Scenario) => Scenario, options?: ShowOptions): Promise<boolean> {
  try {
    const { scenario, fields } = getState();
    const changed = withOwnTitles(change(scenario), scenario);
    checkLocks(scenario, changed, options?.fields ?? fields);
    return await show(changed, options);
  } catch (error) {
    report(error);
    return false;
  }
}

export function setSetting(path: string, value: unknown, options?: ShowOptions): Promise<boolean> {
  return edit((scenario) => withControl(scenario, path, value), options);
}

/** Shows another scenario from its first compaction, in place of any log and free of any locks. */
export function openScenario(scenario: Scenario, options?: ShowOptions): Promise<boolean> {
  const { colors: _, ...fields } = withoutLocks(getState().fields);
  return show(scenario, {
    log: null,
    focus: 0,
    fields,
    stepIn: openingStep,
    ...options,
  });
}

export const openPreset = (name: string) => openScenario(findPreset(name));
