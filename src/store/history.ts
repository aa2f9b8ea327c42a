import type { Scenario } from "../../sim/scenario/scenario.ts";
import { addressOf, openLink } from "./address.ts";
import { attempt } from "./attempt.ts";
import { openFirst } from "./scenario.ts";
import { isLearning, ownWork } from "./stage.ts";
import { getState, type OpenLog, openDialog, type State, setState, useStore } from "./store.ts";
import { useWanted } from "./wanted.ts";

// Safari refuses more than 100 changes of address in 30 seconds.
const WRITE_EVERY_MS = 350;
/** Each may take a hundred megabytes. Going back further asks for the file again. */
const MOST_LOGS_KEPT = 8;
const IN_ADDRESS = ["scenario", "log", "step", "focus", "fields"] satisfies (keyof State)[];
const UNWRITTEN = "cutpoint-unwritten";
const TOO_LARGE = "This scenario is too large for a link, so the address does not hold it. Use Save to keep it.";

let typed: ((scenario: Scenario) => Scenario) | null = null;

/** Notes an edit that is typed but has not run yet, so that Back, Forward and a reload do not lose it. */
export function setUnsentEdit(change: typeof typed): void {
  typed = change;
}

const addressIfAny = (state: State): string | null => attempt(() => addressOf(state)).value ?? null;

/** Addresses, by the history entry that should have held them. */
type Unwritten = Map<number | undefined, string | null>;

function loadUnwritten(): Unwritten {
  try {
    return new Map(JSON.parse(sessionStorage.getItem(UNWRITTEN) ?? "[]"));
  } catch {
    // A sandboxed frame has no storage.
    return new Map();
  }
}

function saveUnwritten(unwritten: Unwritten): void {
  try {
    sessionStorage.setItem(UNWRITTEN, JSON.stringify([...unwritten]));
  } catch {
    // Without storage, a reload opens what the address holds.
  }
}

/** Opens what the address holds, and from then on keeps the two in step. */
export function followAddress(): void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  let owesEntry = false;
  let wasTooLarge = false;
  // History entries name the log by a number, so that Back can return to it while this tab lives.
  const logs = new Map<number, OpenLog>();
  const idOf = (log: OpenLog): number => {
    const id = [...logs].find(([, each]) => each === log)?.[0] ?? Math.random();
    logs.delete(id);
    logs.set(id, log);
    if (logs.size > MOST_LOGS_KEPT) logs.delete([...logs.keys()][0]);
    return id;
  };
  // An entry can no longer be written once Back or a reload has left it, so its last changes wait here for a return.
  const unwritten = loadUnwritten();
  let entry: number | undefined;

  const forgetWrite = () => {
    clearTimeout(timer);
    timer = undefined;
    owesEntry = false;
  };
  const write = (state: State) => {
    const method = owesEntry ? "pushState" : "replaceState";
    forgetWrite();
    const address = addressIfAny(state);
    if (address === null && !wasTooLarge) setState({ notice: { tone: "error", text: TOO_LARGE } });
    wasTooLarge = address === null;
    if (address === null) return;
    if (method === "replaceState") unwritten.delete(entry);
    entry = Math.random();
    try {
      // Learn's address holds none of the user's own work, so its entry does, for after a reload.
      const work = isLearning(state.fields) ? addressIfAny(ownWork(state)) : null;
      history[method]({ entry, work, log: state.log && idOf(state.log) }, "", address);
    } catch {
      // A browser may refuse a long address, or any in a sandboxed frame. Share still gives the link.
    }
  };
  const keepUnwritten = () => {
    const state = getState();
    if (entry !== undefined && (timer !== undefined || typed))
      unwritten.set(entry, addressIfAny({ ...state, scenario: typed?.(state.scenario) ?? state.scenario }));
  };
  const leave = () => {
    keepUnwritten();
    typed = null;
    forgetWrite();
    openDialog(null);
  };
  const read = async () => {
    leave();
    entry = history.state?.entry;
    const log = logs.get(history.state?.log) ?? null;
    const hasLink = location.hash.length > 1;
    const address = unwritten.get(entry) ?? location.hash;
    if (history.state?.work && getState().runs.length === 0) await openLink(history.state.work, { undoable: false });
    if (hasLink && (await openLink(address, { log, undoable: false }))) return;
    // Another scenario has taken the link's place, and will write its own address.
    if (hasLink && useWanted.getState().scenario) return;
    const { runs, notice } = getState();
    if (hasLink && runs.length > 0) write(getState());
    else openFirst(hasLink ? notice : null);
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
  addEventListener("pagehide", () => {
    keepUnwritten();
    saveUnwritten(unwritten);
  });
  // A first visit is drawn before this file is fetched.
  if (location.hash.length <= 1 && getState().runs.length > 0) write(getState());
  else read();
}
