import { isUser, Kind } from "../../conversation/conversation.ts";
import type { Live } from "../../engine/live.ts";
import { TURNS } from "../../engine/measures.ts";
import { choice, flag, type ValuesOf } from "../../settings/param.ts";
import type { Guarantee } from "../block.ts";
import type { CutRequest } from "../parts.ts";

/** The first place at or after `index` that is not a result; `live.count` if there is none. */
export function stepAtOrAfter(live: Live, index: number): number {
  let found = index;
  while (live.isResult(found)) found++;
  return found;
}

export function stepAtOrBefore(live: Live, index: number): number {
  let found = index;
  while (found > 0 && live.isResult(found)) found--;
  return found;
}

export function answerAtOrBefore(live: Live, index: number): number {
  let found = index;
  while (found > 0 && live.kind(found) !== Kind.Answer) found--;
  return found;
}

/** The first typed message at or after `index`. */
export function turnAtOrAfter(live: Live, index: number): number | null {
  const turns = live.sum(TURNS, index);
  return turns === 0 ? null : live.reachBack(TURNS, turns);
}

export function turnAtOrBefore(live: Live, index: number): number | null {
  return live.reachBack(TURNS, 1, Math.min(live.count, index + 1));
}

/** The latest place that splits no turn: the end if the last turn is over, or else that turn's start. */
export function lastTurnBoundary({ live, midTurn }: CutRequest): number {
  return midTurn ? (turnAtOrBefore(live, live.count) ?? 0) : live.count;
}

/** Where the message or the batch of results that awaits an answer begins; `live.count` between turns. */
export function pendingFrom({ live, midTurn }: Pick<CutRequest, "live" | "midTurn">): number {
  if (!midTurn || live.count === 0) return live.count;
  const last = live.count - 1;
  if (live.isResult(last)) return Math.min(last, stepAtOrBefore(live, last) + 1);
  return isUser(live.kind(last)) ? last : live.count;
}

export const boundaryParams = {
  boundary: choice(
    "Cut between",
    "step",
    { step: "Steps", turn: "Turns", message: "Any two messages" },
    "Cutting between any two messages can part a result from its call.",
  ),
  snap: choice(
    "Move the cut",
    "forward",
    { forward: "Forward, keeping less", back: "Back, keeping more" },
    "The way to the nearest legal place.",
  ),
  wholeLatestTurn: flag("Keep the latest turn whole", false, "Unless it is the only one."),
};
type Boundary = ValuesOf<typeof boundaryParams>;

export function snapToBoundary(
  request: CutRequest,
  index: number,
  { boundary, snap, wholeLatestTurn }: Boundary,
): number {
  const { live } = request;
  const latestTurn = wholeLatestTurn ? turnAtOrBefore(live, live.count) : null;
  if (latestTurn && latestTurn < index) return latestTurn;
  if (boundary === "message" || index === 0) return index;
  if (boundary === "step") return snap === "forward" ? stepAtOrAfter(live, index) : stepAtOrBefore(live, index);
  if (snap === "back" && index < live.count) return turnAtOrBefore(live, index) ?? 0;
  return turnAtOrAfter(live, index) ?? lastTurnBoundary(request);
}

export function boundaryGuarantees({ boundary }: Boundary): Guarantee[] {
  if (boundary === "message") return [];
  return boundary === "turn" ? ["pairs-intact", "whole-turns"] : ["pairs-intact"];
}
