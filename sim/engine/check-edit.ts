import { quote } from "../settings/names.ts";
import type { Segment } from "./context.ts";
import { isNote, OPEN } from "./context.ts";
import type { Live } from "./live.ts";
import type { Edit } from "./policy.ts";
import { PolicyError } from "./policy.ts";

const isSize = (value: unknown): boolean => typeof value === "number" && value >= 0 && value < Number.POSITIVE_INFINITY;

const isWithin = (place: number, least: number, most: number): boolean =>
  Number.isInteger(place) && place >= least && place <= most;

function insist(holds: boolean, rule: string): void {
  if (!holds) throw new PolicyError(`The policy's edit is impossible: ${rule}.`);
}

/** Refuses an edit that no agent could make. One that a provider would refuse is let through, and rejected there. */
export function checkEdit(edit: Edit, live: Live): void {
  if (edit?.type === "replace" || edit?.type === "fork") checkSegments(edit.with, live.session.length);
  switch (edit?.type) {
    case "replace": {
      const { system, cut } = edit;
      insist(!system || (isSize(system.tokens) && isSize(system.chars)), "a system prompt needs tokens and chars");
      const turnStart = cut?.turnStart ?? cut?.from ?? 0;
      const inOrder =
        !cut ||
        (isWithin(cut.from, 0, turnStart) &&
          isWithin(turnStart, 0, cut.firstKept) &&
          isWithin(cut.firstKept, 0, live.count));
      insist(inOrder, "a cut's from, turnStart and firstKept must be live messages, in that order");
      return;
    }
    case "call":
      insist(
        Array.isArray(edit.calls) && edit.calls.every(({ input, output }) => isSize(input) && isSize(output)),
        "each call needs an input and an output of 0 tokens or more",
      );
      insist(
        edit.model === undefined || isSize(edit.model?.input),
        "a call's model must be one of MODELS, not its name",
      );
      return;
    case "request":
      insist(isSize(edit.output), "a request needs an output of 0 tokens or more");
      return;
    case "fork":
    case "join":
      insist((edit.type === "join") === (live.context.parent !== null), "forks and joins must take turns");
      return;
    case "billed":
    case "skip":
    case "store-attempt":
    case "retry":
    case "fail-turn":
      return;
    default:
      insist(false, `its type is ${quote((edit as Edit | undefined)?.type)}`);
  }
}

/** A form's sizes are known only once it has been asked for them. */
export function checkSize(promptTokens: number): void {
  insist(isSize(promptTokens), "a form must give a size of 0 or more for every message");
}

function checkSegments(segments: readonly Segment[], stored: number): void {
  insist(Array.isArray(segments), "`with` must be a list of segments");
  let end = 0;
  for (const segment of segments) {
    insist(typeof segment === "object" && segment !== null, "a segment must be a range or a note");
    if (isNote(segment)) {
      insist(isSize(segment.tokens) && isSize(segment.chars), "a note needs tokens and chars of 0 or more");
      continue;
    }
    const { from, to, form } = segment;
    insist(!form || typeof form.chars === "function", "a form needs a name and a function `chars`");
    const isStored = Number.isInteger(from) && Number.isInteger(to) && from <= to && (to <= stored || to === OPEN);
    insist(isStored && from >= end, "ranges must hold stored messages, each once and in the order stored");
    end = to;
  }
}
