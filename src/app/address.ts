import { fragmentOf, linkFields } from "../../sim/scenario/link.ts";
import { fragmentFor, readShown } from "../stage/link.ts";
import { openScenario, type ShowOptions } from "../stage/scenario.ts";
import { type State, withFields } from "../stage/stage.ts";
import { type AppState, notices, openFirst, report, setLearn, useApp, work } from "./app.ts";
import { activityOf } from "./learn.ts";
import { beforeFiles } from "./opening-order.ts";

export type Place = Pick<AppState, "learn" | "playhead" | "isPresenting">;

export const OUTSIDE_LEARN: Place = { learn: null, playhead: {}, isPresenting: false };

/** The address of what is on screen, at this copy or another. */
export function addressOf(state: State, { learn, playhead, isPresenting }: Place, base?: string): string {
  const present = withFields({}, { present: isPresenting ? "1" : null });
  // An activity brings its own scenario, which keeps its link short.
  const fragment = learn
    ? fragmentOf({ view: "learn", ...learn, ...present, ...playhead })
    : fragmentFor(state, present);
  return `${base || location.href.split("#")[0]}#${fragment}`;
}

let newestLink = 0;

/**
 * Opens a link made by any copy of Cutpoint. Resolves to whether it is shown, or has given way to a later link before
 * it was read.
 */
export async function openLink(address: string, { log, undoable }: ShowOptions = {}): Promise<boolean> {
  const ticket = ++newestLink;
  const { revision } = useApp.getState();
  try {
    const { view, present, ...given } = linkFields(address);
    if (view === "learn" && !given.s) {
      if (work.getState().runs.length === 0) await openFirst();
      notices.setState({ notice: null });
      setLearn(given, undoable);
    } else {
      const [scenario, { fields = {}, ...options }] = await beforeFiles(readShown(address, log));
      if (ticket !== newestLink) return true;
      // A version 1 link into Learn holds a scenario. Its other fields are the activity's, or else that scenario's.
      const rest = withFields(fields, { view: null });
      const [learn, own] = view !== "learn" ? [null, fields] : activityOf(rest) ? [rest, {}] : [{}, rest];
      if (!(await openScenario(work, scenario, { ...options, fields: own, undoable }))) return false;
      // Whoever has gone elsewhere in the meantime stays there.
      if (ticket !== newestLink || useApp.getState().revision !== revision) return true;
      setLearn(learn, false);
    }
    useApp.setState({ isPresenting: Boolean(present) });
    return true;
  } catch (error) {
    report(error);
    return false;
  }
}
