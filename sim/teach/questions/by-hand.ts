import type { RoleName } from "../../conversation/conversation.ts";
import type { PolicySpec } from "../../policy/spec.ts";

// Where a learner would put a cut, with nothing but its rule and the rows on screen. A question is asked only if that
// is where it fell, since a real agent's cut has exceptions that no learner could know of.

export interface Row {
  role: RoleName;
  /** The estimate of this message and of every later one, and their number. */
  keeps: number;
  count: number;
}

export interface CutByHand {
  /** What the rule that a compaction states leaves unsaid. */
  also: string;
  /** An index into `rows`; their length if no recent message is kept, and -1 if they do not tell. */
  find(rows: readonly Row[], total: number): number;
}

const forwardTo = (rows: readonly Row[], from: number, isPlace: (row: Row) => boolean): number =>
  from < 0 ? -1 : rows.findIndex((row, index) => index >= from && isPlace(row));
const isStep = ({ role }: Row): boolean => role !== "toolResult";
const isNewest = (rows: readonly Row[]): boolean => rows.at(-1)?.count === 1;
const lastAnswer = (rows: readonly Row[]): number =>
  isNewest(rows) ? rows.findLastIndex(({ role }) => role === "assistant") : -1;

/** The first row from which what is kept fits a budget, if the one before it is there to show that. */
function firstWithin(rows: readonly Row[], budget: number): number {
  const first = rows.findIndex(({ keeps }) => keeps <= budget);
  return first > 0 ? first : -1;
}

const FORWARD = "A cut that lands on a tool result moves forward.";

/** `null` for a cut that goes by more than the sizes and roles of the messages. */
export function cutByHand({ cut }: PolicySpec, rule: string): CutByHand | null {
  const stated = Number(/\d[\d,]*/.exec(rule)?.[0].replaceAll(",", ""));
  const isForward = cut.boundary === "step" && cut.snap === "forward";
  switch (cut.type) {
    case "recent-tokens":
      return {
        also: "A cut that lands on a tool result moves forward, or back if only results follow.",
        find(rows) {
          const reached = rows.findLastIndex(({ keeps }) => keeps >= stated);
          if (reached < 0 || (reached === rows.length - 1 && !isNewest(rows))) return -1;
          const next = forwardTo(rows, reached, isStep);
          return next < 0 ? lastAnswer(rows) : next;
        },
      };
    case "fit-tokens":
      return isForward ? { also: FORWARD, find: (rows) => forwardTo(rows, firstWithin(rows, stated), isStep) } : null;
    case "last-messages":
      return {
        also: `A cut that lands on a tool result moves ${isForward ? "forward" : "back"}.`,
        find(rows) {
          const reached = rows.findIndex(({ count }) => count === stated);
          return isForward ? forwardTo(rows, reached, isStep) : rows.slice(0, reached + 1).findLastIndex(isStep);
        },
      };
    case "size-share":
      return {
        also: "That is the first user's message from which no more than that share is left.",
        find: (rows, total) =>
          forwardTo(rows, firstWithin(rows, (stated / 100) * total), ({ role }) => role === "user"),
      };
    case "last-step":
      return { also: "A step starts at an assistant's message.", find: lastAnswer };
    case "no-tail":
      return {
        also: "Only a user's message that has no answer yet stays.",
        find: (rows) => (!isNewest(rows) ? -1 : rows.length - Number(rows.at(-1)?.role === "user")),
      };
    default:
      return null;
  }
}
