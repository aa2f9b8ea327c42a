// A stage as a link, and back.
import { linkFragment, readLink } from "../../sim/scenario/link.ts";
import type { Scenario } from "../../sim/scenario/scenario.ts";
import { loadReplayTools } from "./runs.ts";
import type { ShowOptions } from "./scenario.ts";
import { type Fields, type OpenLog, type State, withFields } from "./stage.ts";
import { indexFrom, openingStep } from "./steps.ts";

/** What follows the # in the link of a stage. Of a log it holds nothing but a trace that was shared. */
export function fragmentFor({ scenario, log, awaitsLog, step, focus, zoom, fields }: State, more: Fields = {}): string {
  return linkFragment(scenario, {
    ...fields,
    ...more,
    ...((!log || log.trace) && { step: String(step + 1) }),
    ...(zoom && (!log || log.trace) && { zoom: zoom.map((end) => Number(end.toFixed(2))).join("-") }),
    ...(focus > 0 && { policy: String(focus + 1) }),
    ...(log?.trace ? { trace: log.trace } : (log || awaitsLog) && { log: log?.mark ?? awaitsLog ?? "" }),
  });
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

/** These say how a page frames a stage, so the stage does not keep them. */
const FRAMING = { present: null, embed: null, controls: null };

/** What a link of any copy of Cutpoint shows. `log` is one that is still open, which the link does not hold. */
export async function readShown(address: string, log?: OpenLog | null): Promise<[Scenario, ShowOptions]> {
  const { scenario, view } = readLink(address);
  const { step, policy, zoom, trace, log: apart, ...fields } = view;
  const options: ShowOptions = {
    fields: withFields(fields, FRAMING),
    zoom: zoomFrom(zoom),
    focus: indexFrom(policy) ?? 0,
    stepIn: (run) => indexFrom(step) ?? openingStep(run),
    awaitsLog: log ? null : (apart ?? null),
    log: log ?? (trace === undefined ? null : await sharedLog(trace)),
  };
  return [scenario, options];
}
