import type { Conversation } from "../../../sim/conversation/conversation.ts";
import { isResult, isUser } from "../../../sim/conversation/conversation.ts";
import type { Note } from "../../../sim/engine/context.ts";
import type { Request } from "../../../sim/engine/steps.ts";
import { readTrace } from "../../../sim/logs/trace.ts";
import { liveAt, type Run, simulate } from "../../../sim/policy/run.ts";
import { withSetting } from "../../../sim/scenario/settings.ts";
import { setupOf } from "../../../sim/scenario/setup.ts";
import { type Case, scenarioFor } from "./cases.ts";
import type { Seen } from "./mock.ts";
import { callsOf, commandFor, countTokens, LINE_CHARS, type Script, SUMMARY_TOKENS, textOf } from "./script.ts";

export const TOLERANCE = 0.03;

/** A request for one of the script's answers. `holds` is a list of ranges, as in "0-3 9". */
export type Row = [message: number, tokens: number, accepted: boolean, afterSummary: boolean, holds: string];

/** What the mock's empty project and plain count leave of the presets' assumptions. */
const CONDITIONS = {
  "model.scale": 1,
  "model.userFraming": 0,
  "assume.rereads": false,
  "summarizer.size": SUMMARY_TOKENS,
};
/** With no files or skills to add back, only the words around the summary are left. */
const ADDED_BACK = { "claude-code": 260, codex: 0, opencode: 0, "gemini-cli": 0 };
/** The words that each agent puts around a call and around its result, which a model's framing stands for. */
const FRAMING = { "claude-code": [9, 0], codex: [8, 20], opencode: [9, 0], "gemini-cli": [4, 28] };
/** On older models, Claude Code adds a line to each result. */
const REMINDER_TOKENS = 22;

function rangesOf(messages: readonly number[], { lines }: Script): string {
  const spoken = lines.flatMap(({ role }, message) => (role === "toolResult" ? [] : message));
  const isHeld = (place: number): boolean => messages.includes(spoken[place]);
  const ends = spoken.map((message, place) => {
    const [opens, closes] = [!isHeld(place - 1), !isHeld(place + 1)];
    if (!isHeld(place) || (!opens && !closes)) return "";
    return opens ? ` ${message}` : `-${message}`;
  });
  return ends.join("").trim();
}

export function realRows(seen: readonly Seen[], script: Script): Row[] {
  let afterSummary = false;
  return seen.flatMap(({ asks, tokens, accepted, holds }): Row[] => {
    afterSummary ||= asks === "summary" && accepted;
    if (typeof asks !== "number") return [];
    const row: Row = [asks, tokens, accepted, afterSummary, rangesOf(holds, script)];
    afterSummary = false;
    return [row];
  });
}

/** The script as a conversation that, like a generated one, takes the agent's own system prompt. */
function conversationOf({ lines, density }: Script): Conversation {
  const commandsOf = (answer: number): string[] =>
    lines[answer].role === "assistant" ? callsOf(lines, answer).map(({ chars }) => commandFor(chars)) : [];
  const messages = lines.map(({ role, chars }, message) => {
    const commands = commandsOf(message);
    const text = textOf(message, chars) + commands.join("");
    const calls = role === "toolResult" ? { tool: "bash" } : commands.length > 0 ? { toolCalls: commands.length } : {};
    return { role, chars: text.length, tokens: countTokens(text, density), ...calls };
  });
  const conversation = readTrace({ format: "cutpoint-trace", version: 1, system: { chars: 0, tokens: 0 }, messages });
  lines.forEach(({ chars }, message) => {
    conversation.lines[message] = Math.ceil(chars / LINE_CHARS);
    conversation.argumentChars[message] = commandsOf(message).join("").length;
  });
  return { ...conversation, recorded: false };
}

function heldBy(run: Run, request: Request): number[] {
  const live = liveAt(run, request);
  const indexes = Array.from({ length: live.count }, (_, index) => index).filter(
    (index) => !isResult(live.kind(index)),
  );
  const { chars, kind } = run.setup.conversation;
  const original = (note: Note): number =>
    chars.findLastIndex((size, message) => message < request.at && size === note.chars && isUser(kind[message]));
  const repeated = live.notes.filter((note) => note.kind === "repeated").map(original);
  return [...indexes.flatMap((index) => live.session.messageAt(live.position(index)) ?? []), ...repeated];
}

export function ourRows({ agent, model, settings, script }: Case): Row[] {
  const [callFraming, resultFraming] = FRAMING[agent];
  const reminder = agent === "claude-code" && /-4-[56]$/.test(model) ? REMINDER_TOKENS : 0;
  const scenario = Object.entries({
    ...CONDITIONS,
    "model.callFraming": callFraming,
    "model.resultFraming": resultFraming + reminder,
    "model.limit": script.limit,
    "layout.reinjected": ADDED_BACK[agent],
  }).reduce((changed, [name, value]) => withSetting(changed, name, value), scenarioFor(agent, model, settings));
  const run = simulate(setupOf(scenario, scenario.policies[0], conversationOf(script)));
  let afterSummary = false;
  const rows = run.steps.flatMap((step): Row[] => {
    afterSummary ||= step.type === "compaction" || (step.type === "skip" && step.calls.length > 0);
    if (step.type !== "request" || step.kind !== null) return [];
    const row: Row = [step.at, step.promptTokens, step.accepted, afterSummary, rangesOf(heldBy(run, step), script)];
    afterSummary = false;
    return [row];
  });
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
