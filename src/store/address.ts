import { findPreset } from "../../sim/catalog/presets.ts";
import { LOG_APART, linkFields, linkFragment, readLink } from "../../sim/scenario/link.ts";
import { loadReplayTools } from "./runs.ts";
import { openScenario, type ShowOptions, show } from "./scenario.ts";
import { openingStep } from "./steps.ts";
import { getState, type OpenLog, report, type State, useStore } from "./store.ts";

// Safari refuses more than 100 changes of address in 30 seconds.
const WRITE_EVERY_MS = 350;
const IN_ADDRESS = ["scenario", "log", "step", "focus", "fields"] satisfies (keyof State)[];

/** A lesson brings its own scenario, which keeps its link short. */
export const holdsLesson = ({ view, lesson }: State["fields"]): boolean => view === "learn" && lesson !== undefined;

/** The address of what is on screen, at this copy or another. Of a log it holds nothing but a trace that was shared. */
export function addressOf({ scenario, log, awaitsLog, step, focus, fields }: State, base?: string): string {
  const view = {
    ...fields,
    ...((!log || log.trace) && { step: String(step + 1) }),
    ...(focus > 0 && { policy: String(focus + 1) }),
    ...(log?.trace ? { trace: log.trace } : (log || awaitsLog) && LOG_APART),
  };
  const fragment = holdsLesson(fields) ? new URLSearchParams(fields) : linkFragment(scenario, view);
  return `${base || location.href.split("#")[0]}#${fragment}`;
}

async function sharedLog(trace: string): Promise<OpenLog> {
  return { name: "a shared trace", replay: (await loadReplayTools()).readTraceField(trace), trace };
}

/** A field that counts from 1, as an index. */
const indexFrom = (field = ""): number | null => (/^[1-9]\d*$/.test(field) ? Number(field) - 1 : null);

/** Opens a link made by any copy of Cutpoint. Resolves to whether it is shown. */
export async function openLink(address: string, options?: ShowOptions): Promise<boolean> {
  try {
    const given = linkFields(address);
    if (given.view === "learn" && !given.s) return await show(getState().scenario, { fields: given, ...options });
    const { scenario, view } = readLink(address);
    const { step, policy, trace, log: apart, ...fields } = view;
    return await openScenario(scenario, {
      fields,
      focus: indexFrom(policy) ?? 0,
      stepIn: (run) => indexFrom(step) ?? openingStep(run),
      ...options,
      awaitsLog: apart !== undefined && !options?.log,
      log: options?.log ?? (trace === undefined ? null : await sharedLog(trace)),
    });
  } catch (error) {
    report(error);
    return false;
  }
}

/** Opens what the address holds, and from then on keeps the two in step. */
export function followAddress(): void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  let owesEntry = false;
  // History entries name the log by a number, so that Back can return to it while this tab lives.
  let lastLog: { id: number; log: OpenLog } | null = null;

  const forgetWrite = () => {
    clearTimeout(timer);
    timer = undefined;
    owesEntry = false;
  };
  const write = (state: State) => {
    const method = owesEntry ? "pushState" : "replaceState";
    forgetWrite();
    if (state.log && state.log !== lastLog?.log) lastLog = { id: Date.now(), log: state.log };
    try {
      history[method]({ log: state.log && lastLog?.id }, "", addressOf(state));
    } catch {
      // A scenario too large for a link still runs, and Share says why it has none.
    }
  };
  const read = async () => {
    forgetWrite();
    const log = lastLog && history.state?.log === lastLog.id ? lastLog.log : null;
    const hasLink = location.hash.length > 1;
    if (hasLink && (await openLink(location.hash, { log, undoable: false }))) return;
    const { runs, notice } = getState();
    if (hasLink && runs.length > 0) write(getState());
    else openScenario(findPreset(), { undoable: false, fields: {}, notice: hasLink ? notice : null });
  };

  useStore.subscribe((state, before) => {
    if (state.revision !== before.revision) {
      if (timer !== undefined) write(before);
      owesEntry = true;
      timer = setTimeout(() => write(getState()));
    } else if (IN_ADDRESS.some((key) => state[key] !== before[key])) {
      timer ??= setTimeout(() => write(getState()), WRITE_EVERY_MS);
    }
  });
  addEventListener("popstate", read);
  read();
}
