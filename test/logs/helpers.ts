import { readFileSync } from "node:fs";
import { expect } from "vitest";
import { readInput } from "../../sim/agents/read-log.ts";
import { Kind, Role, roleOf } from "../../sim/conversation/conversation.ts";

export const LINE_LOGS = ["pi.jsonl", "claude-code.jsonl", "codex.jsonl"];
export const LOGS = [...LINE_LOGS, "openai.json", "anthropic.json"];

export const fixture = (name) => readFileSync(new URL(`../fixtures/logs/${name}`, import.meta.url), "utf8");
export const recordsOf = (name) => JSON.parse(`[${fixture(name).trim().replaceAll("\n", ",")}]`);
export const lines = (records) => records.map((record) => JSON.stringify(record)).join("\n");

export async function* chunksOf(content, size = 65_536) {
  const bytes = Buffer.from(content);
  for (let start = 0; start < bytes.length; start += size) yield bytes.subarray(start, start + size);
}

export async function replayOf(content, chunkSize?) {
  const input = await readInput(chunksOf(content, chunkSize));
  if (input.type !== "replay") throw new Error("Not read as a log");
  return input.replay;
}

/** What the engine relies on. */
export function expectWellFormed({ conversation: c, recorded, totals }) {
  const faults = [];
  let owed = 0;
  for (let index = 0; index < c.length; index++) {
    const isResult = roleOf(c.kind[index]) === Role.ToolResult;
    if (isResult !== owed > 0) faults.push(`order at ${index}`);
    owed = isResult ? owed - 1 : c.toolCalls[index];
    if (!(c.seconds[index] >= 0 && c.tokens[index] >= c.thinkingTokens[index] + c.argumentTokens[index])) {
      faults.push(`size at ${index}`);
    }
  }
  expect({ faults, owed }).toEqual({ faults: [], owed: 0 });
  expect(c.system.tokens).toBeGreaterThanOrEqual(0);
  expect(recorded.requests.filter(({ message }) => c.kind[message] !== Kind.Answer)).toEqual([]);
  JSON.stringify([recorded, totals, c.system], (key, value) => {
    if (typeof value === "number" && !(Number.isFinite(value) && value >= 0)) throw new Error(`${key} is ${value}`);
    return value;
  });
}
