import { fragmentOf, linkFields, linkFragment, readLink } from "../../sim/scenario/link.ts";
import { learnFields } from "./activity.ts";
import { loadReplayTools } from "./runs.ts";
import { openFirst, openScenario, type ShowOptions } from "./scenario.ts";
import { isLearning } from "./stage.ts";
import { indexFrom, openingStep } from "./steps.ts";
import { getState, type OpenLog, report, type State, setState } from "./store.ts";

/** The address of what is on screen, at this copy or another. Of a log it holds nothing but a trace that was shared. */
export function addressOf(state: State, base?: string): string {
  const { scenario, log, awaitsLog, step, focus, zoom, fields } = state;
  const view = {
    ...fields,
    ...((!log || log.trace) && { step: String(step + 1) }),
    ...(zoom && (!log || log.trace) && { zoom: zoom.map((end) => Number(end.toFixed(2))).join("-") }),
    ...(focus > 0 && { policy: String(focus + 1) }),
    ...(log?.trace ? { trace: log.trace } : (log || awaitsLog) && { log: log?.mark ?? awaitsLog ?? "" }),
  };
  // An activity brings its own scenario, which keeps its link short.
  const fragment = isLearning(fields) ? fragmentOf(learnFields(state)) : linkFragment(scenario, view);
  return `${base || location.href.split("#")[0]}#${fragment}`;
}

async function sharedLog(trace: string): Promise<OpenLog> {
  const { readTraceField, markOf } = await loadReplayTools();
  const replay = readTraceField(trace);
  return { name: "a shared trace", replay, mark: markOf(replay), trace };
}

function zoomFrom(field = ""): State["zoom"] {
  const [, from, to] = /^(-?[\d.]+)-([\d.]+)$/.exec(field)?.map(Number) ?? [];
  return from < to ? [from, to] : null;
}

/** Opens a link made by any copy of Cutpoint. Resolves to whether it is shown. */
export async function openLink(address: string, options?: ShowOptions): Promise<boolean> {
  try {
    const given = linkFields(address);
    if (isLearning(given) && !given.s) {
      if (getState().runs.length === 0) await openFirst();
      setState({ fields: given, notice: null, revision: getState().revision + Number(options?.undoable ?? true) });
      return true;
    }
    const { scenario, view } = readLink(address);
    const { step, policy, zoom, trace, log: apart, ...fields } = view;
    return await openScenario(scenario, {
      fields,
      zoom: zoomFrom(zoom),
      focus: indexFrom(policy) ?? 0,
      stepIn: (run) => indexFrom(step) ?? openingStep(run),
      ...options,
      awaitsLog: options?.log ? null : (apart ?? null),
      log: options?.log ?? (trace === undefined ? null : await sharedLog(trace)),
    });
  } catch (error) {
    report(error);
    return false;
  }
}
