import type { ScriptedMessage } from "../../conversation/settings.ts";
import { estimateOf } from "../../engine/measures.ts";
import type { Run } from "../../policy/run.ts";
import type { Random } from "../../random.ts";
import type { Change } from "../lessons/lesson.ts";
import type { Kind } from "./ask.ts";
import { type Dice, diceOf } from "./question.ts";

const WORDS = {
  u: ["The build fails.", "Why is search slow?", "Fix it, please.", "Now add a test."],
  p: ["Here is the error.", "See this log."],
  c: ["I'll take a look.", "Let me check.", "One more file.", "Reading on."],
  a: ["That is the cause.", "Done.", "It passes now.", "Here is what I found."],
};
const FILES = ["build.log", "src/queue.ts", "src/search.ts", "server.log", "src/types.ts"];
const FACTS = ["The pool holds 12 connections", "Port 8443 is taken", "Never touch the orders table"];
/** A user's message, a call, its result, a final answer; "p" is a paste. */
const TURNS = ["ua", "ucra", "ucra", "ucrcra"];
/** In estimated tokens. A user's message that is any longer is named a paste. */
const SIZES: Record<string, [least: number, most: number]> = { u: [100, 300], p: [800, 2000], r: [1500, 6000] };
const LOG_LINE = "INFO request served, status 200, in 12 ms\n";

/** A small conversation, and the step of its run to ask about. */
export interface Draft extends Change {
  stepIn(run: Run): number;
}

/** Words carry an estimate of their tokens, so that a problem opens without the tokenizer. */
const saying = (text: string) => ({ text, textTokens: estimateOf(text.length) });

function script({ between, pick }: Dice, shape: string): ScriptedMessage[] {
  return [...shape].map((letter, place) => {
    const [least, most] = SIZES[letter] ?? [200, 1800];
    const chars = 4 * between(least, most, 100);
    const file = FILES[place % FILES.length];
    if (letter === "r") return { role: "toolResult", file, callTextTokens: 16, ...saying(`// ${file}`), chars };
    const words = saying(pick(WORDS[letter as keyof typeof WORDS]));
    return { role: "up".includes(letter) ? "user" : "assistant", ...words, chars, seconds: 5 };
  });
}

const turns = ({ pick }: Dice, count: number): string => Array.from({ length: count }, () => pick(TURNS)).join("");

const scenarioOf = (messages: ScriptedMessage[], events: unknown[] = [], more = {}) => ({
  conversation: { turns: 0, systemTokens: 5000, messages, ...more },
  events,
  policies: ["pi"],
  model: "claude-opus-4-5",
});

const lastRequest = ({ steps }: Run): number => steps.findLastIndex(({ type }) => type === "request");

/** Level 1 is far from the threshold and 2 near it. At 3 a user's message may cross it, and at 4 the checks vary. */
function trigger(dice: Dice, level: number, run: (change: Change) => Run): Draft {
  const { between, pick } = dice;
  const endsTurn = level >= 3 && pick([true, true, false]);
  const messages = script(dice, `${turns(dice, 2)}ucr${endsTurn ? "apa" : "a"}`);
  const scenario = scenarioOf(messages);
  const { requests } = run({ scenario });
  const [last, next] = requests.slice(-2);
  const count = next.meterTokens ?? 0;
  const margin = level === 1 ? between(1000, 1400) : between(20, 300);
  const threshold = 100 * Math.round(pick([count - margin, count + margin, next.promptTokens + margin]) / 100);
  const reserve = between(8000, 16_000, 1000);
  const checks = level >= 4 && { "timing.afterStep": pick([true, false]), "timing.beforeRequest": between(1, 3) === 1 };
  return {
    scenario,
    set: { window: threshold + reserve, reserve, keep: 3000, ...checks },
    stepIn: ({ steps, compactions }) =>
      compactions[0]?.at < last.at ? -1 : steps.findIndex(({ type, at }) => type === "request" && at === last.at),
  };
}

/** At level 1 the budget runs out in a plain message, and at 2 perhaps in a result. At 3 it is close, and at 4 results come in pairs. */
function cut(dice: Dice, level: number, edit = (_: ScriptedMessage[]) => ({})): Draft {
  const { pick } = dice;
  const last = pick(level >= 4 ? ["ucrr", "ucrra"] : ["ucra", "ua"]);
  const messages = script(dice, `${pick(["ua", "ucra"])}${turns(dice, 1)}${last}`);
  const sizes = messages.map(({ chars = 0 }) => chars / 4);
  const stop = pick(
    [...messages.keys()].filter((row) => row > 0 && (level > 1 || messages[row].role !== "toolResult")),
  );
  const sum = sizes.slice(stop).reduce((total, size) => total + size);
  const keep = sum - (level >= 3 ? pick([0, 50, sizes[stop] - 50]) : 100 * Math.floor(sizes[stop] / 200));
  const more = edit(messages);
  return {
    scenario: scenarioOf(messages, [{ type: "compact", after: messages.length - 1 }], more),
    set: { keep },
    stepIn: ({ steps }) => steps.findIndex(({ type }) => type === "compaction"),
  };
}

/** Level 2 adds a wait, 3 one close to the cache's lifetime, and 4 a change of model. */
function cache(dice: Dice, level: number): Draft {
  const { between, pick } = dice;
  const messages = script(dice, `ucra${turns(dice, 2)}ua`);
  const after = messages.length - 3;
  const wait = level === 2 ? pick([60, 120, 900, 1800]) : between(200, 360, 10);
  const events = [
    ...pick([[], [{ type: "compact", after }]]),
    ...(level >= 2 ? [{ type: "pause", after, seconds: wait }] : []),
    ...(level >= 4 && between(1, 4) === 1 ? [{ type: "model", after, model: "claude-sonnet-4-5" }] : []),
  ];
  return { scenario: scenarioOf(messages, events), set: { keep: 3000 }, stepIn: lastRequest };
}

/** From level 2 the fact may lie deep in a result, and from 3 close to what the summarizer is shown, or in the rules. */
function fact(dice: Dice, level: number): Draft {
  const { between, pick } = dice;
  const text = pick(FACTS);
  return cut(dice, level, (messages) => {
    if (level >= 3 && between(1, 8) === 1) return { rules: [saying(text)] };
    const message = pick(messages.filter(({ role }) => role === "user" || (level >= 2 && role === "toolResult")));
    const lines = message.role === "user" ? 0 : level >= 3 ? between(40, 54) : pick([between(2, 20), between(80, 120)]);
    const words = saying(`${message.text}\n${LOG_LINE.repeat(lines)}${text}`);
    Object.assign(message, words, { facts: [{ category: "context", text }] });
    return { rules: [] };
  });
}

const DRAFTS = { trigger, cut: (dice: Dice, level: number) => cut(dice, level), cache, fact };

export const draftOf = (kind: Kind, level: number, random: Random, run: (change: Change) => Run): Draft =>
  DRAFTS[kind === "split" ? "cut" : kind](diceOf(random), level, run);
