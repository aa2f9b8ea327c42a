import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { hasCorpus, openCorpus } from "../corpus.ts";
import { growingLog } from "../logs/growing-log.ts";
import { piLog } from "../logs/pi-log.ts";
import { cutpoint, file, inTurn, json, scratch } from "./command.ts";

function logsIn(folder, names) {
  mkdirSync(join(scratch, folder), { recursive: true });
  return names.map((name) => file(`${folder}/${name}.jsonl`, growingLog().replaceAll("msg_", `msg_${name}_`)));
}

async function replayed(paths, { text, file: name }) {
  const settings = file(name.endsWith(".toml") ? "config.toml" : "settings.json", text);
  const runs = await inTurn(
    paths,
    async (path) => (await json(["run", "--input", path, "--policy", settings])).runs[0],
  );
  expect(runs.flatMap(({ warnings }) => warnings.map(({ code }) => code))).not.toContain("thrashing");
  return runs.reduce((sum, { totals }) => sum + totals.cost, 0);
}

test("report and tune give one advice, and replaying the sessions under it gives its total", async () => {
  const paths = logsIn("mine", ["a", "b"]);
  const { advice, totals } = await json(["report", "mine"]);
  const tuned = await json(["tune", "--input", "mine"]);
  expect(tuned.advice).toEqual(advice);
  expect(advice).toMatchObject([{ agent: "claude-code", sessions: 2, cost: totals.cost }]);
  expect(advice[0].costWithAdvice).toBeLessThan(totals.cost);
  for (const { config, cost } of tuned.choices.filter((choice) => choice.config))
    expect(await replayed(paths, config)).toBeCloseTo(cost, 6);
  expect((await cutpoint(["report", "mine"])).stdout).toContain("It takes 6 sessions to confirm");
});

test("updating is advised only where a newer agent, and not a /compact less, is what saves", async () => {
  const [grown] = logsIn("old", ["a"]);
  expect((await cutpoint(["tune", "--input", grown])).stdout).toContain("less: update it first");
  const { stdout } = await cutpoint(["tune", "--input", file("by-hand.jsonl", piLog())]);
  expect(stdout).toMatch(/and no \/compact, it would have cost .*? less\. Change nothing/);
});

test("limits that save nothing, or that nothing meets, are told as that", async () => {
  const [grown] = logsIn("limited", ["a"]);
  expect((await cutpoint(["tune", "--input", grown, "--max-per-hour", "1"])).stdout).toContain(
    "With the lines below, it would have cost $43.80, as was paid.",
  );
  expect((await cutpoint(["tune", "--input", file("short.jsonl", piLog()), "--min-keep", "5M"])).stdout).toContain(
    "keep only 20,000 tokens. No setting that was tried does better by your limits.",
  );
});

test("a folder given twice, or copied, counts once", async () => {
  logsIn("first", ["a", "b"]);
  logsIn("second", ["a", "b"]);
  const { advice } = await json(["report", "first"]);
  expect((await json(["report", "first", "second", "first"])).advice).toEqual(advice);
  expect((await json(["tune", "--input", "second", "--input", "first"])).advice).toEqual(advice);
});

test("a period chooses sessions by the day on which they began, both ends included", async () => {
  logsIn("dated", ["a"]);
  const day = new Date((await json(["report", "dated"])).sessions[0].startedAt).toISOString().slice(0, 10);
  const count = async (...period) => (await json(["report", "dated", ...period])).totals.sessions;
  expect([await count("--since", day, "--until", day), await count("--since", "2099-01-01")]).toEqual([1, 0]);
  expect(await cutpoint(["report", "dated", "--until", "2026-02-30"])).toMatchObject({ status: 2 });
});

describe.skipIf(!hasCorpus)("on the corpus", () => {
  test("the report ends in the lines, which replay to its figure and cut no output shorter", async () => {
    const { home, remove } = await openCorpus();
    try {
      const logs = join(home, ".pi");
      const { advice, sessions } = await json(["report", logs]);
      const paths = sessions.map((session) => session.file);
      expect(await replayed(paths, advice[0].config)).toBeCloseTo(advice[0].costWithAdvice, 6);
      const { stdout } = await cutpoint(["report", join(home, ".codex")]);
      expect(stdout).toMatch(/\n\nmodel_auto_compact_token_limit = \d+\n$/);
    } finally {
      remove();
    }
  });
});
