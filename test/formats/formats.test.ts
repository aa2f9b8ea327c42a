import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { MODELS } from "../../sim/engine/provider/catalog.ts";
import * as library from "../../sim/index.ts";
import { readTrace, traceToReplay } from "../../sim/logs/trace.ts";
import { readLink } from "../../sim/scenario/link.ts";
import { POLICIES } from "../../sim/scenario/policies.ts";
import { PRESETS } from "../../sim/scenario/presets.ts";
import { readScenario } from "../../sim/scenario/scenario.ts";
import { LESSONS } from "../../sim/teach/lessons/catalog.ts";
import { readLesson } from "../../sim/teach/lessons/read-lesson.ts";
import { readExercise } from "../../sim/teach/questions/exercise.ts";
import { capstoneOf, practiceOf, resultOf } from "./results.ts";

const ROOT = "test/fixtures/formats";

// These results were recorded from Cutpoint itself. They guard against change; other tests say what is right.
describe.each(["1", "2", "3"])("what version %s stored", (version) => {
  const read = (name) => readFileSync(join(ROOT, version, name), "utf8");
  const results = JSON.parse(read("results.json"));

  test.each(Object.keys(results))("%s shows what it showed then", async (name) => {
    expect(await resultOf(join(ROOT, version, name))).toEqual(results[name]);
  });

  test("every name that it offered is still there", () => {
    const names = (entries) => entries.map(({ name }) => name);
    const offered = {
      exports: Object.keys(library),
      presets: names(PRESETS),
      policies: names(POLICIES),
      models: names(MODELS),
      lessons: names(LESSONS),
    };
    for (const [kind, old] of Object.entries(JSON.parse(read("names.json"))))
      expect(offered[kind]).toEqual(expect.arrayContaining(old));
  });
});

describe("a link that is only a seed sets the problems that it set in version 2", () => {
  const { practice, capstone } = JSON.parse(readFileSync(join(ROOT, "2", "seeds.json"), "utf8"));

  test.each(practice)("practice $seed, level $level", async ({ seed, level, problems }) => {
    expect(await practiceOf(seed, level)).toEqual(problems);
  });

  // Its set-ups now have decoys. Each problem keeps its cause, so that stored answers still hold.
  test.each(capstone)("capstone $seed", ({ seed, problems }) => {
    const kept = (problem) => problem.split(" in ")[0];
    expect(capstoneOf(seed).map(kept)).toEqual(problems.map(kept));
  });
});

test("version 1's trace costs what it did then", async () => {
  const replay = traceToReplay(JSON.parse(readFileSync(join(ROOT, "1", "trace.json"), "utf8")));
  const [{ totals }] = await library.runScenario(readScenario({}), { replay });
  expect(totals.cost).toBeCloseTo(1.0129, 4);
});

test("whatever comes from a newer version is refused with a message that says so", () => {
  const stored = (name) => readFileSync(join(ROOT, "1", name), "utf8");
  const newer = (name, field = "version") => ({ ...JSON.parse(stored(name)), [field]: 99, unheardOf: true });
  for (const open of [
    () => readLink(stored("default.link").replace("#s=1.", "#s=99.")),
    () => readScenario(newer("scenario.json")),
    () => readScenario(newer("scenario.json", "generator")),
    () => readTrace(newer("trace.json")),
    () => readLesson(newer("lesson.json")),
    () => readExercise({ format: "cutpoint-exercise", version: 99, unheardOf: true }),
  ])
    expect(open).toThrow(/needs a newer Cutpoint.*99/);
});
