import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { expect, test } from "vitest";
import { cutpoint, json } from "./command.ts";

const FOLDER = "test/fixtures/cases";
const cases = JSON.parse(readFileSync(resolve(FOLDER, "cases.json"), "utf8"));

// Each case's values are worked out by hand beside it.
test.each(cases)("$file", async ({ file, right }) => {
  const path = resolve(FOLDER, file);
  const { userTurns, replayWithin, maxReserve, warns, ...figures } = right;
  const { stdout, stderr } = await cutpoint(["inspect", path, "--json"]);
  const { usage, ...inspected } = JSON.parse(stdout);
  const expected = "cost" in figures ? { ...figures, cost: expect.closeTo(figures.cost, 6) } : figures;
  expect({ ...inspected, ...usage }).toMatchObject(expected);

  if (warns) expect([stderr, inspected.cost]).toEqual([expect.stringContaining("output"), null]);
  if ("cost" in figures) {
    const policy = ["codex", "claude-code"].includes(inspected.format) ? inspected.format : "pi";
    const { recorded, runs } = await json(["run", "--input", path, "--policy", policy]);
    expect(recorded).toMatchObject(expected);
    if (replayWithin) expect(Math.abs(runs[0].totals.cost / figures.cost - 1)).toBeLessThan(replayWithin);
  }
  if (userTurns) {
    const { messages } = JSON.parse((await cutpoint(["inspect", path, "--trace"])).stdout);
    expect(messages.filter(({ role }) => role === "user")).toHaveLength(userTurns);
  }
  if (maxReserve) {
    const tuned = await cutpoint(["tune", "--input", path]);
    expect([tuned.status, tuned.stderr]).toEqual([2, expect.stringContaining("--window")]);
  }
});
