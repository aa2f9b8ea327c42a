import type { Conversation } from "../../../sim/conversation/conversation.ts";
import { isResult, isUser } from "../../../sim/conversation/conversation.ts";
import type { Note } from "../../../sim/engine/context.ts";
import type { Request } from "../../../sim/engine/steps.ts";
import { liveAt, type Run, simulate } from "../../../sim/policy/run.ts";
import { fitted } from "../../../sim/scenario/fitted.ts";
import type { Scenario } from "../../../sim/scenario/scenario.ts";
import { withSetting } from "../../../sim/scenario/settings.ts";
import { setupOf } from "../../../sim/scenario/setup.ts";
import { type Case, scenarioFor } from "./cases.ts";
import { conversationOfScript, labelsIn, SUMMARY_TOKENS } from "./script.ts";

export const TOLERANCE = 0.03;

/** A request for one of the script's answers. `holds` is a list of ranges, as in "0-3 9". */
export type Row = [message: number, tokens: number, accepted: boolean, afterSummary: boolean, holds: string];

/** What an empty project and a plain count leave of the presets' assumptions. */
const CONDITIONS = {
  "model.scale": 1,
  "model.userFraming": 0,
  "model.callFraming": 0,
  "assume.rereads": false,
  "assume.bearings": 0,
};
/** With no files or skills to add back, only the words around the summary are left. */
const ADDED_BACK = { "claude-code": 700, codex: 0, opencode: 0, "gemini-cli": 0 };
/** The words that each agent puts around a result, which a model's framing stands for. */
const FRAMING = { "claude-code": 0, codex: 24, opencode: 0, "gemini-cli": 30 };
/** On older models, Claude Code adds a line to each result. */
const REMINDER_TOKENS = 27;

function rangesOf(messages: readonly number[], { kind }: Conversation): string {
  const spoken = [...kind.keys()].filter((message) => !isResult(kind[message]));
  const isHeld = (place: number): boolean => messages.includes(spoken[place]);
  const ends = spoken.map((message, place) => {
    const [opens, closes] = [!isHeld(place - 1), !isHeld(place + 1)];
    if (!isHeld(place) || (!opens && !closes)) return "";
    return opens ? ` ${message}` : `-${message}`;
  });
  return ends.join("").trim();
}

function heldBy(run: Run, request: Request): number[] {
  const live = liveAt(run, request);
  const indexes = Array.from({ length: live.count }, (_, index) => index).filter(
    (index) => !isResult(live.kind(index)),
  );
  const { chars, kind } = run.setup.conversation;
  const original = (note: Note): number =>
    chars.findLastIndex((size, message) => message < request.at && size === note.chars && isUser(kind[message]));
  const repeated = live.notes.flatMap((note) =>
    note.kind === "repeated" ? original(note) : labelsIn(note.text ?? ""),
  );
  return [...indexes.flatMap((index) => live.session.messageAt(live.position(index)) ?? []), ...repeated];
}

export function rowsOf(run: Run): Row[] {
  let afterSummary = false;
  return run.steps.flatMap((step): Row[] => {
    afterSummary ||= step.type === "compaction" || (step.type === "skip" && step.calls.length > 0);
    if (step.type !== "request" || step.kind !== null) return [];
    const holds = rangesOf(heldBy(run, step), run.setup.conversation);
    const row: Row = [step.at, step.promptTokens, step.accepted, afterSummary, holds];
    afterSummary = false;
    return [row];
  });
}

const withSettings = ({ agent, model, settings, script }: Case, more: object): Scenario =>
  Object.entries({ ...CONDITIONS, "model.limit": script.limit, ...more }).reduce(
    (changed, [name, value]) => withSetting(changed, name, value),
    scenarioFor(agent, model, settings),
  );

/** What the provider is given. It counts an agent's own words around a result as they come. */
export function providerFor(each: Case): Scenario {
  const scenario = withSettings(each, { "model.resultFraming": 0, "summary-tokens": SUMMARY_TOKENS });
  return { ...scenario, model: { ...fitted(scenario.policies[0], scenario.model).model, leastSystem: 0 } };
}

/** The size of the agent's system prompt is taken from its first real request, and nothing else is. */
export function ourRows(each: Case, [[, firstPrompt]]: readonly Row[]): Row[] {
  const { agent, model, script } = each;
  const reminder = agent === "claude-code" && /-4-[56]$/.test(model) ? REMINDER_TOKENS : 0;
  const scenario = withSettings(each, {
    "summarizer.size": SUMMARY_TOKENS,
    "model.resultFraming": FRAMING[agent] + reminder,
    "layout.reinjected": ADDED_BACK[agent],
  });
  const system = firstPrompt - conversationOfScript(script).tokens[0];
  const rows = rowsOf(simulate(setupOf(scenario, scenario.policies[0], conversationOfScript(script, system))));
  // Without a terminal, a rejection ends Gemini CLI's process.
  const rejected = agent === "gemini-cli" ? rows.findIndex(([, , accepted]) => !accepted) : -1;
  return rejected < 0 ? rows : rows.slice(0, rejected + 1);
}

export interface Agreement {
  /** The index of the first request that differs; `null` if none does. */
  differsAt: number | null;
  /** The largest share by which a prompt before that differs. */
  worst: number;
}

export function agreementOf(real: readonly Row[], ours: readonly Row[]): Agreement {
  let worst = 0;
  for (const [index, [message, tokens, ...rest]] of real.entries()) {
    const [ourMessage, ourTokens = 0, ...ourRest] = ours[index] ?? [];
    const error = Math.abs(ourTokens / tokens - 1);
    if (message !== ourMessage || rest.join() !== ourRest.join() || error > TOLERANCE)
      return { differsAt: index, worst };
    worst = Math.max(worst, error);
  }
  return { differsAt: ours.length > real.length ? real.length : null, worst };
}
