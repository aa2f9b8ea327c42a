import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { refuseManyFiles } from "../../sim/agents/session-files.ts";
import * as cutpoint from "../../sim/index.ts";
import { chunksOf, expectWellFormed, lines, recordsOf } from "../logs/helpers.ts";
import { openCodeMessages } from "../logs/opencode-session.ts";
import { damaged, round, unlessRefused } from "./damage.ts";

const stored = (name) => readFileSync(`test/fixtures/${name}`);
const read = async (content) => (await unlessRefused(() => cutpoint.readInput(chunksOf(content))))?.replay;

const user = (id) => ({ id, type: "user", timestamp: "2026-01-01T00:00:00Z", content: [{ text: "Go on" }] });
const answer = (id, input) => ({
  id,
  type: "gemini",
  content: "Done",
  model: "gemini-3-flash-preview",
  tokens: { input, cached: 100, output: 20, thoughts: 30, tool: 0 },
  toolCalls: [
    { id: `${id}c`, name: "read_file", args: { path: "a" }, result: [{ functionResponse: { response: {} } }] },
  ],
});
const chat = [user("u1"), answer("a1", 8000), user("u2"), answer("a2", 9000)];
const compaction = [user("s"), answer("thanks", 0), user("copy"), { $patch: { removeIds: ["u1", "a1", "u2", "a2"] } }];

const DOCUMENTS = {
  "OpenCode's export": { info: { time: { created: 0 } }, messages: openCodeMessages("m") },
  "Gemini CLI's document": { projectHash: "p", messages: chat },
  "Gemini CLI's lines": [{ projectHash: "p" }, ...chat, ...compaction, answer("a3", 3000), { $rewindTo: "a3" }],
  ATIF: JSON.parse(stored("cases/atif-trajectory-with-step-metrics.json")),
  "SWE-agent": JSON.parse(stored("cases/swe-agent-observations-as-user.traj")),
  "mini-SWE-agent": JSON.parse(stored("cases/mini-swe-agent-observations-as-user.traj.json")),
  "a trace with its bill": JSON.parse(stored("formats/2/trace.json")),
};

test.each(Object.entries(DOCUMENTS))(
  "%s with odd values is refused, or replays and can be shared",
  async (_, whole) => {
    const scenario = cutpoint.readScenario({});
    let replayed = 0;
    const property = fc.asyncProperty(damaged(whole), async (document) => {
      const replay = await read(Array.isArray(document) ? lines(document) : JSON.stringify(document));
      if (!replay) return;
      expectWellFormed(replay);
      const shared = await cutpoint.readInput(chunksOf(JSON.stringify(cutpoint.replayToTrace(replay))));
      expectWellFormed(shared.replay);
      const [{ totals }] = await cutpoint.runScenario(scenario, { replay });
      // This one is a credit where the log leaves out its summary calls.
      const { otherCost: _, ...counted } = totals;
      expect(Object.entries(counted).filter(([, value]) => !(Number.isFinite(value) && value >= 0))).toEqual([]);
      replayed++;
    });
    await fc.assert(property, round(200));
    expect(replayed).toBeGreaterThan(5);
  },
);

const compressed = stored("cases/codex-rollout-compressed.jsonl.zst");

test("a compressed log that is changed or cut anywhere is refused, or well formed", async () => {
  const place = fc.oneof(fc.nat(12), fc.nat(compressed.length - 1));
  const property = fc.asyncProperty(place, fc.nat(255), fc.boolean(), async (at, byte, isCut) => {
    const replay = await read(isCut ? compressed.subarray(0, at) : compressed.with(at, byte));
    if (replay) expectWellFormed(replay);
  });
  await fc.assert(property, round(200));
});

test.each([
  ["a window of 256 MB", [0x00, 18 << 3]],
  ["one segment of 256 MB", [0xa0, 0, 0, 0, 0x10]],
])("a compressed log with %s is refused by its header", async (_, header) => {
  const bytes = Buffer.from([...compressed.subarray(0, 4), ...header]);
  await expect(cutpoint.readInput(chunksOf(bytes))).rejects.toThrow("more than 128 MB");
});

test("a small compressed log is held to the limits by what it unpacks to", async () => {
  // Each block repeats the letter "a" for 128 KB, so these 4 kB would be 131 MB.
  const blocks = Array(1000).fill([0x02, 0x00, 0x10, 0x61]).flat();
  const bytes = Buffer.from([...compressed.subarray(0, 4), 0x00, 7 << 3, ...blocks]);
  await expect(cutpoint.readInput(chunksOf(bytes))).rejects.toThrow("longer than 64 MB");
});

test("a folder of too many files is refused before any is read", () => {
  expect(() => refuseManyFiles(100_001)).toThrow("more than 100,000 files");
  expect(() => refuseManyFiles(100_000)).not.toThrow();
});

test("work fitted to a log with odd values is refused, or is a scenario that a link can hold", async () => {
  let fitted = 0;
  const property = fc.asyncProperty(damaged(recordsOf("claude-code.jsonl")), async (records) => {
    const replay = await read(lines(records));
    const fit = replay && (await unlessRefused(() => cutpoint.fitWorkload([replay])));
    if (!fit) return;
    const scenario = cutpoint.withFit(cutpoint.findPreset(), fit);
    expect(scenario.note).not.toMatch(/NaN|Infinity|∞/);
    expect(cutpoint.readLink(cutpoint.linkFragment(scenario)).scenario).toEqual(scenario);
    fitted++;
  });
  await fc.assert(property, round(4));
  expect(fitted).toBeGreaterThan(1);
}, 120_000);
