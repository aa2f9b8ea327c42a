import type { Conversation } from "../../../sim/conversation/conversation.ts";
import { estimateCharsOfTokens } from "../../../sim/conversation/estimate.ts";
import { readTrace } from "../../../sim/logs/trace.ts";
import { randomStream } from "../../../sim/random.ts";

/** One message of a scripted conversation. An answer's calls are for the results that follow it. */
export interface Line {
  role: "user" | "assistant" | "toolResult";
  chars: number;
}

/** What the provider plays, and how it counts. */
export interface Script {
  lines: Line[];
  /** The tokens in four characters of filler. Above 1, the provider's count and an agent's estimate part. */
  density: number;
  /** A larger request is rejected. */
  limit: number;
}

export const LINE_CHARS = 200;
export const SUMMARY_TOKENS = 1500;
const STEPS = 60;
const STEPS_TO_FILL = 22;
const LARGEST_RESULT = 120_000;

/** Names a message wherever an agent sends it again. */
export const labelOf = (message: number): string => `[m${message}]`;
export const labelsIn = (text: string): number[] => [...text.matchAll(/\[m(\d+)\]/g)].map(([, n]) => Number(n));

/** Filler is long lines of digits, which no agent's own words have. */
export function textOf(message: number, chars: number): string {
  const line = (index: number): string => String(1000 * message + index).padStart(LINE_CHARS - 1, "0");
  const lines = Array.from({ length: Math.ceil(chars / LINE_CHARS) }, (_, index) => line(index));
  return `${labelOf(message)} ${lines.join("\n")}`.slice(0, chars);
}

/** About the command that reads a result's file. */
const CALL = { chars: 48, tokens: 12 };

function callsOf(lines: readonly Line[], answer: number): number {
  const end = lines.findIndex(({ role }, index) => index > answer && role !== "toolResult");
  return lines[answer].role === "assistant" ? (end < 0 ? lines.length : end) - answer - 1 : 0;
}

/** Like a generated conversation, it takes the model's framing. `system` is the agent's own, in tokens. */
export function conversationOfScript({ lines, density }: Script, system = 0): Conversation {
  const messages = lines.map(({ role, chars }, message) => {
    const calls = callsOf(lines, message);
    const size = { chars: chars + calls * CALL.chars, tokens: Math.ceil((density * chars) / 4) + calls * CALL.tokens };
    const more = role === "toolResult" ? { tool: "bash" } : { toolCalls: calls, argumentChars: calls * CALL.chars };
    return { role, ...size, ...more, lines: Math.ceil(chars / LINE_CHARS) };
  });
  const head = { chars: estimateCharsOfTokens(system), tokens: system };
  const texts = lines.map(({ chars }, message) => ({ text: textOf(message, chars), thinking: "", calls: [] }));
  const conversation = readTrace({ format: "cutpoint-trace", version: 1, system: head, messages });
  return { ...conversation, recorded: false, text: { type: "stored", system: null, messages: texts } };
}

/** A conversation that fills `tokens` two or three times. Recorded answers depend on it: after a change, record again. */
export function randomScript(seed: string, tokens: number, limit: number, resultShare: number): Script {
  const random = randomStream(seed, "script");
  const perStep = tokens / STEPS_TO_FILL;
  const density = Math.max(1, Math.min(4, Math.round(perStep / 2500 + random())));
  const stepChars = (4 * perStep) / density;
  const around = (mean: number): number => 20 + Math.floor(3 * mean * random() * random() + mean / 4);
  const lines: Line[] = [];
  for (let steps = 0; steps < STEPS; ) {
    lines.push({ role: "user", chars: random() < 0.3 ? around(Math.min(25_000, 2 * stepChars)) : around(300) });
    for (let left = Math.floor(random() * 16); left > 0; left--, steps++) {
      lines.push({ role: "assistant", chars: around((1 - resultShare) * stepChars) });
      for (let calls = random() < 0.15 ? 2 : 1; calls > 0; calls--) {
        const chars = random() < 0.06 ? Math.ceil(LARGEST_RESULT * random()) : around(resultShare * stepChars);
        lines.push({ role: "toolResult", chars });
      }
    }
    lines.push({ role: "assistant", chars: around(800) });
  }
  return { lines, density, limit };
}
