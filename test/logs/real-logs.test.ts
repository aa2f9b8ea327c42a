import { existsSync, readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { digestOf } from "../../sim/figures/digest.ts";
import { promptOf } from "../../sim/logs/replay.ts";
import { replayToTrace, traceToReplay } from "../../sim/logs/trace.ts";
import { POLICIES } from "../../sim/scenario/policies.ts";
import { runScenario } from "../../sim/scenario/run-scenario.ts";
import { scenarioWith } from "../support.ts";
import { expectWellFormed, replayOf } from "./helpers.ts";

const folder = new URL("../../../shared/logs/", import.meta.url);
const present = existsSync(folder);
if (!present) console.warn("Skipped the tests on real logs: ../shared/logs is absent.");

const real = (name) => replayOf(readFileSync(new URL(name, folder)));
const sum = ({ tokens }, from, to) => tokens.subarray(from, to).reduce((total, count) => total + count, 0);

describe.skipIf(!present)("real logs", () => {
  it.each([
    ["pi-v1-two-compactions", 471, 3689, 54693675, 1685320, 187895, 184915, 2],
    ["pi-v3-linear", 184, 491787, 14469120, 0, 34299, 128639, 0],
    ["pi-v3-broken-line", 253, 1389949, 54076160, 0, 193601, 374182, 1],
    ["claude-code-three-compactions", 225, 13818, 24013662, 1618146, 70618, 155023, 3],
    ["claude-code-microcompact", 131, 9420, 13942651, 485489, 391, 154505, 1],
    ["claude-code-sidechains", 9, 373, 161313, 6672, 2636, 21552, 0],
    ["codex-two-compactions", 180, 432870, 10637312, 0, 71829, 96092, 2],
    ["codex-forked", 32, 1224555, 2249472, 0, 13539, 231960, 1],
    ["codex-repeated-usage", 21, 33995, 181760, 0, 14976, 18733, 0],
  ])("%s", async (name, requests, input, cacheRead, cacheWrite, output, peakPromptTokens, compactions) => {
    const replay = await real(`${name}.jsonl`);
    const usage = { input, cacheRead, cacheWrite, output };
    expect(replay.totals).toMatchObject({ requests, usage, peakPromptTokens, compactions });
    expect(replay.skipped.map(({ line }) => line)).toEqual(name === "pi-v3-broken-line" ? [31] : []);
    expectWellFormed(replay);

    const { conversation, recorded } = replay;
    expect(recorded.requests.filter(({ payer }) => !payer)).toHaveLength(requests);
    let before = { message: 0, prompt: conversation.system.tokens };
    for (const request of recorded.requests) {
      const prompt = promptOf(request);
      if (prompt >= before.prompt)
        expect(before.prompt + sum(conversation, before.message, request.message)).toBe(prompt);
      before = { message: request.message, prompt };
    }
  });

  it("holds what is needed to predict the prompt after each of Pi's compactions within 3%", async () => {
    const { conversation, recorded } = await real("pi-v1-two-compactions.jsonl");
    expect(recorded.compactions.map(({ promptAfter }) => promptAfter)).toEqual([25_739, 28_617]);
    for (const { after, firstKept, summaryTokens, promptAfter } of recorded.compactions) {
      const next = recorded.requests.find(({ message }) => message > after);
      const predicted = conversation.system.tokens + summaryTokens + sum(conversation, firstKept, next.message);
      expect(Math.abs(predicted / promptAfter - 1)).toBeLessThan(0.03);
    }
  });

  it.each(["pi-v1-two-compactions", "claude-code-three-compactions", "codex-forked"])(
    "the trace of %s gives what the log gives, under every policy",
    async (name) => {
      const replay = await real(`${name}.jsonl`);
      const traced = traceToReplay(replayToTrace(replay));
      for (const policy of POLICIES) {
        const scenario = scenarioWith({ window: 90_000 }, { policies: [policy.name] });
        const [fromLog, fromTrace] = [
          await runScenario(scenario, { replay }),
          await runScenario(scenario, { replay: traced }),
        ];
        expect(digestOf(fromTrace), policy.name).toBe(digestOf(fromLog));
      }
    },
  );

  it("reads the branched Pi log, the fork and the message arrays", async () => {
    const branched = await real("pi-v3-recovery-and-branch.jsonl");
    expect([branched.totals.compactions, branched.recorded.compactions.length]).toEqual([4, 0]);
    expect((await real("codex-forked.jsonl")).notes.join()).toContain("92 calls copied");
    expect((await real("messages-anthropic.json")).totals).toMatchObject({ format: "anthropic", requests: 16 });
    expect((await real("messages-openai-array.json")).totals).toMatchObject({ format: "openai", requests: 13 });
    expect((await real("messages-openai-request.json")).totals.peakPromptTokens).toBe(6729);
  });
});
