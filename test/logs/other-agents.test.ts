import { existsSync, readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { Kind } from "../../sim/conversation/conversation.ts";
import { tariffOfLog } from "../../sim/scenario/replay/tariff.ts";
import { expectWellFormed, lines, replayOf } from "./helpers.ts";
import { openCodeMessages } from "./opencode-session.ts";

const costOf = (replay) => tariffOfLog(replay).bill.cost;

describe("OpenCode's export", () => {
  const exported = (created) => JSON.stringify({ info: { time: { created } }, messages: openCodeMessages("a") });

  it("has its own costs, its summary call and its cut", async () => {
    const replay = await replayOf(exported(0));
    expectWellFormed(replay);
    expect(replay.totals).toMatchObject({ format: "opencode", requests: 3, compactions: 1 });
    expect(costOf(replay)).toBeCloseTo(0.1 + 0.2 + 0.4 + 0.8, 9);
    expect(replay.recorded.compactions).toMatchObject([{ reason: "threshold", firstKept: 3, promptAfter: 1500 }]);
    expect(replay.recorded.requests[0].output).toBe(50 + 10);
  });

  it("does not pay for messages that are older than the session", async () => {
    expect(costOf(await replayOf(exported(3500)))).toBeCloseTo(0.2 + 0.4 + 0.8, 9);
  });
});

describe("Gemini CLI", () => {
  const user = (id) => ({ id, type: "user", content: [{ text: "Go on" }] });
  const answer = (id, input, cached) => {
    const tokens = { input, cached, output: 20, thoughts: 30, tool: 0 };
    return { id, type: "gemini", content: "Done", model: "gemini-3-flash-preview", tokens };
  };
  const messages = [user("u1"), answer("a1", 8000, 0), user("u2"), answer("a2", 9000, 6000)];

  it("reads the same as lines, each written twice, and as one document", async () => {
    const asLines = await replayOf(
      lines([{ projectHash: "p" }, ...messages.flatMap((each) => [{ ...each, tokens: null }, each])]),
    );
    expect(asLines.totals).toMatchObject({ requests: 2, usage: { input: 11_000, cacheRead: 6000, output: 100 } });
    expect(costOf(asLines)).toBeCloseTo((11_000 * 0.5 + 6000 * 0.05 + 100 * 3) / 1e6, 9);
    expect((await replayOf(JSON.stringify({ projectHash: "p", messages }, null, 2))).totals).toEqual(asLines.totals);
  });

  it("bills what was rewound, and replays what is left", async () => {
    const { conversation, totals } = await replayOf(lines([{ projectHash: "p" }, ...messages, { $rewindTo: "u2" }]));
    expect([[...conversation.kind], totals.requests]).toEqual([[Kind.Typed, Kind.Answer], 2]);
  });

  it("passes over the removal of an id that is null", async () => {
    const { conversation } = await replayOf(
      lines([{ projectHash: "p" }, { $patch: { removeIds: [null] } }, ...messages]),
    );
    expect(conversation.length).toBe(4);
  });
});

const HARNESS = "../shared/agents-harness/logs";
describe.skipIf(!existsSync(HARNESS))("the real programs' own logs (needs ../shared/agents-harness)", () => {
  // The prompts at which the harness's README says that each compacted.
  it.each([
    ["claude-code.jsonl", 367_000],
    ["codex.jsonl", 450_000],
    ["opencode-export.json", 902_000],
  ])("%s compacts once, at %i tokens", async (name, peakPromptTokens) => {
    const replay = await replayOf(readFileSync(`${HARNESS}/${name}`));
    expectWellFormed(replay);
    expect(replay.totals).toMatchObject({ compactions: 1, peakPromptTokens });
    expect(replay.recorded.compactions).toHaveLength(1);
  });

  it("finds Gemini CLI's compaction in its patch", async () => {
    const { recorded, totals } = await replayOf(readFileSync(`${HARNESS}/gemini-cli.jsonl`));
    expect(totals.peakPromptTokens).toBe(531_934);
    expect(recorded.compactions).toMatchObject([{ promptAfter: 271_681 }]);
  });
});
