import type { Scenario } from "../../sim/scenario/scenario.ts";
import { attempt } from "../stage/attempt.ts";
import { isSame } from "../stage/is-same.ts";
import type { OpenLog, State } from "../stage/stage.ts";
import { addressOf, OUTSIDE_LEARN, openLink } from "./address.ts";
import { type AppState, isEmbed, notices, openDialog, openFirst, setLearn, useApp, work } from "./app.ts";
import { kept } from "./kept.ts";

// Safari refuses more than 100 changes of address in 30 seconds.
const WRITE_EVERY_MS = 350;
/** A write while a reload is on its way is lost, and the entry's state with it. No event says that one was called off. */
const RELOAD_MS = 10_000;
/** Each may take a hundred megabytes. Going back further asks for the file again. */
const MOST_LOGS_KEPT = 8;
const IN_ADDRESS = ["scenario", "log", "step", "focus", "zoom", "fields"] satisfies (keyof State)[];
const PLACE_IN_ADDRESS = ["learn", "playhead", "isPresenting"] satisfies (keyof AppState)[];

const TOO_LARGE = "This scenario is too large for a link, so the address does not hold it. Use Save to keep it.";

type Method = "pushState" | "replaceState";

let typed: ((scenario: Scenario) => Scenario) | null = null;

/** Notes an edit that is typed but has not run yet, so that Back, Forward and a reload do not lose it. */
export function setUnsentEdit(change: typeof typed): void {
  typed = change;
}

const addressIfAny: (...screen: Parameters<typeof addressOf>) => string | null = (state, place) =>
  attempt(() => addressOf(state, place)).value ?? null;

/** An entry can no longer be written once Back or a reload has left it, so its last address waits here for a return. */
const unwritten = kept("cutpoint-unwritten", (json) => [...new Map(json as [number, string][])], [], "sessionStorage");

function setUnwritten(entry: number, address: string | null): void {
  const others = unwritten.get().filter(([each]) => each !== entry);
  unwritten.set(address === null ? others : [...others, [entry, address]]);
}

function record(method: Method, held: object, address = location.href): void {
  try {
    history[method](held, "", address);
  } catch {
    // A browser may refuse a long address, or any in a sandboxed frame. Share still gives the link.
  }
}

/** The number of the entry in the address bar. One that was typed or followed gets its own now, for a reload to find. */
function currentEntry(): number {
  const entry: number = history.state?.entry ?? Math.random();
  if (!history.state) record("replaceState", { entry });
  return entry;
}

/** Opens what the address holds, and from then on keeps the two in step. */
export function followAddress(): void {
  let timer: ReturnType<typeof setTimeout> | undefined;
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
  let entry = currentEntry();
  /** While an address is opening, the screen is still another entry's, and must not be taken for this one's. */
  let opening = 0;

  const forgetWrite = () => {
    clearTimeout(timer);
    timer = undefined;
  };
  const write = (method: Method = "replaceState", state = work.getState(), place = useApp.getState()) => {
    forgetWrite();
    const address = addressIfAny(state, place);
    if (address === null && !wasTooLarge) notices.setState({ notice: { tone: "error", text: TOO_LARGE } });
    wasTooLarge = address === null;
    if (address === null) return;
    if (method === "pushState") entry = Math.random();
    else setUnwritten(entry, null);
    // Learn's address holds none of the user's own work, so its entry does, for after a reload.
    const own = place.learn && addressIfAny(state, OUTSIDE_LEARN);
    const held = { entry, work: own, log: state.log && idOf(state.log) };
    // A write that changes nothing is still a navigation, which would race with a Back or Forward that is on its way.
    if (address !== location.href || !isSame(held, history.state)) record(method, held, address);
  };
  const keepUnwritten = () => {
    if (timer === undefined && !typed) return;
    const state = work.getState();
    const scenario = typed?.(state.scenario) ?? state.scenario;
    setUnwritten(entry, addressIfAny({ ...state, scenario }, useApp.getState()));
  };
  const writeSoon = (wait = WRITE_EVERY_MS) => {
    if (opening === 0 && work.getState().runs.length > 0) timer ??= setTimeout(() => write(), wait);
  };
  const open = async () => {
    const log = logs.get(history.state?.log) ?? null;
    const hasLink = location.hash.length > 1;
    const address = new Map(unwritten.get()).get(entry) ?? location.hash;
    // An embed is a page of its own, with none of this in it.
    if (isEmbed(location.hash)) return location.reload();
    if (history.state?.work && work.getState().runs.length === 0)
      await openLink(history.state.work, { undoable: false });
    if (hasLink && (await openLink(address, { log, undoable: false }))) return;
    const { runs, waiting } = work.getState();
    // Another scenario has taken the link's place, and will write its own address.
    if (hasLink && waiting) return;
    // A cut link may have lost its `embed` field, and a reader would take any other figures for the author's.
    if (hasLink && self !== top && runs.length === 0) return;
    if (hasLink && runs.length > 0) return write();
    await openFirst(hasLink ? notices.getState().notice : null);
    setLearn(null, false);
  };
  const read = async () => {
    const [{ fields }, { learn }] = [work.getState(), useApp.getState()];
    opening++;
    await open().finally(() => opening--);
    if (work.getState().fields !== fields || useApp.getState().learn !== learn) writeSoon();
  };
  /** What was still to be written belongs to the entry that is being left. */
  const addEntry = (stateBefore: State, placeBefore: AppState) => {
    if (timer !== undefined) write("replaceState", stateBefore, placeBefore);
    write("pushState");
  };
  const goToEntry = () => {
    keepUnwritten();
    typed = null;
    forgetWrite();
    openDialog(null);
    entry = currentEntry();
    read();
  };

  work.subscribe((state, before) => {
    if (state.runs.length === 0) return;
    if (state.revision !== before.revision) addEntry(before, useApp.getState());
    else if (IN_ADDRESS.some((key) => state[key] !== before[key])) writeSoon();
  });
  useApp.subscribe((place, before) => {
    if (place.revision !== before.revision) addEntry(work.getState(), before);
    else if (PLACE_IN_ADDRESS.some((key) => place[key] !== before[key])) writeSoon();
  });
  addEventListener("popstate", goToEntry);
  addEventListener("beforeunload", () => {
    forgetWrite();
    writeSoon(RELOAD_MS);
  });
  addEventListener("pagehide", keepUnwritten);
  // A first visit is drawn, and may have been changed, before this file is fetched.
  const isChanged = work.getState().revision + useApp.getState().revision > 0;
  if (location.hash.length <= 1 && work.getState().runs.length > 0) write(isChanged ? "pushState" : "replaceState");
  else read();
}
