import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { dialectOf, parseSettings, whoseSettings } from "../../sim/agents/settings-file.ts";
import { findPreset, linkFragment, readLink, readScenario, runScenario, withSetting } from "../../sim/index.ts";
import { withAgentSettings } from "../../sim/scenario/agent-settings.ts";
import { lessonOf, readExercise } from "../../sim/teach/questions/exercise.ts";
import { cutpoint, file } from "../cli/command.ts";
import { damaged, odd, round, unlessRefused } from "./damage.ts";

const stored = (name) => JSON.parse(readFileSync(`test/fixtures/formats/2/${name}`, "utf8"));
const short = withSetting(findPreset(), "turns", 2);

async function expectSound(scenario) {
  expect(readLink(linkFragment(scenario)).scenario).toEqual(scenario);
  for (const { totals } of (await unlessRefused(() => runScenario(scenario))) ?? [])
    expect(Object.entries(totals).filter(([, value]) => !(Number.isFinite(value) && value >= 0))).toEqual([]);
}

/** A file with values under some of the keys that an agent reads, or in place of their sections. */
function settingsWith(keys) {
  const value = fc.oneof(odd, fc.integer({ min: 1, max: 300_000 }));
  const entry = fc.tuple(fc.constantFrom(...keys), fc.constantFrom(9, 9, 9, 1, 2, 3), value);
  return fc.array(entry, { maxLength: 3 }).map((entries) => {
    const nested = ([key, depth, value]) =>
      key
        .split(".")
        .slice(0, depth)
        .reduceRight((inner, step) => ({ [step === "*" ? "claude-opus-4-5" : step]: inner }), value);
    return Object.assign({}, ...entries.map(nested));
  });
}

const DIALECTS = ["pi", "claude-code", "codex", "opencode", "gemini-cli"].map((agent) => dialectOf(agent));

test.each(DIALECTS)("$agent's settings with odd values are refused, or make a scenario that runs", async (dialect) => {
  let applied = 0;
  const property = fc.asyncProperty(settingsWith([...dialect.reads, "$schema"]), async (settings) => {
    const json = parseSettings(JSON.stringify(settings), dialect.file);
    whoseSettings(json);
    const outcome = await unlessRefused(() => withAgentSettings(short, json, 0, { path: dialect.file }));
    if (!outcome) return;
    expect(outcome.notes.join()).not.toMatch(/NaN|undefined|\[object/);
    await expectSound(outcome.scenario);
    applied++;
  });
  await fc.assert(property, round(150));
  expect(applied).toBeGreaterThan(15);
});

test("any text is refused as settings, or read", async () => {
  // biome-ignore format: a list
  const pieces = fc.constantFrom(
    "{", "}", "[", "]", '"', ",", ":", " = ", "\n", "//", "#", ".", "\uFEFF", "1", "nan", "inf", "1e999", "1979-05-27",
    "99999999999999999999", '"__proto__"', "model", "\nmodel_context_window = ", '{"compaction":', "null",
  );
  const property = fc.asyncProperty(fc.string({ unit: pieces, maxLength: 6 }), async (text) => {
    const outcome = await unlessRefused(() => withAgentSettings(short, parseSettings(text), 0));
    if (outcome) expect(readScenario(outcome.scenario)).toEqual(outcome.scenario);
  });
  await fc.assert(property, round(1000));
});

test("settings and trimmers of more than 2 MB are refused, and so are settings nested without end", async () => {
  const large = `{"model":"gpt-5.5"}${" ".repeat(2 << 20)}`;
  expect(() => parseSettings(large)).toThrow("larger than 2 MB");
  expect((await cutpoint(["run", "--policy", file("opencode.json", large)])).stderr).toContain("larger than 2 MB");
  expect((await cutpoint(["run", "--trimmer", file("large.js", large)])).stderr).toContain("larger than 2 MB");
  for (const text of ['{"a":'.repeat(100_000), `a = ${"[".repeat(100_000)}`])
    expect(() => parseSettings(text)).toThrow(/JSON/);
});

test("pauses with odd values are refused, or run", async () => {
  const events = [3, 3, 9].map((after) => ({ type: "pause", after, seconds: 400 }));
  const property = fc.asyncProperty(
    damaged(events),
    fc.constantFrom("pi", "when-cache-cold"),
    async (events, policy) => {
      const scenario = await unlessRefused(() => readScenario({ ...short, events, policies: [policy] }));
      if (scenario) await expectSound(scenario);
    },
  );
  await fc.assert(property, round(200));
  expect(() => readScenario({ events: [{ ...events[0], seconds: 1e12 }] })).toThrow("seconds");
});

test("an exercise with odd values is refused, or asks its questions", async () => {
  const { questions, ...rest } = stored("exercise.json");
  const asked = questions.map(({ scenario: _, ...question }) => question);
  const anyStep = fc.tuple(fc.constantFrom(...asked), fc.nat(90)).map(([each, step]) => [{ ...each, step }]);
  const exercises = fc.oneof(
    damaged({ ...rest, questions: asked.slice(-2) }),
    anyStep.map((questions) => ({ ...rest, questions })),
  );
  let opened = 0;
  const property = fc.asyncProperty(exercises, async (exercise) => {
    if (Array.isArray(exercise.questions))
      for (const each of exercise.questions) if (each?.kind) each.scenario = questions[0].scenario;
    const lesson = await unlessRefused(() => lessonOf(readExercise(exercise), runScenario));
    if (!lesson) return;
    expect(JSON.stringify(lesson.steps)).not.toMatch(/NaN|undefined/);
    opened++;
  });
  await fc.assert(property, round(200));
  expect(opened).toBeGreaterThan(20);
});

test("whatever a trimmer returns, its run is a result, with an error at worst", async () => {
  const messages = [
    { role: "user", content: [{ type: "text", text: "Hi" }] },
    {
      role: "assistant",
      content: "",
      tool_calls: [{ id: "c", type: "function", function: { name: "ls", arguments: "{}" } }],
    },
    { role: "tool", content: "a", tool_call_id: "c" },
  ];
  const property = fc.asyncProperty(fc.oneof(odd, damaged(messages)), fc.boolean(), async (returned, isAdded) => {
    const trimmer = (given) => (isAdded ? given.concat(returned) : returned);
    const [{ totals, error }] = await runScenario(short, { plugins: () => ({ trimmer }) });
    expect(error ?? "").not.toMatch(/Cannot (read|convert)|is not (a function|iterable)/);
    expect(Number.isFinite(totals.cost)).toBe(true);
  });
  await fc.assert(property, round(200));
});

test.each(["practice", "capstone"])("a link's %s seed has at most 100 characters", (field) => {
  const linkWith = (length) => linkFragment(short, { [field]: "a".repeat(length) });
  expect(readLink(linkWith(100)).view[field]).toHaveLength(100);
  expect(() => readLink(linkWith(101))).toThrow("seed is longer than 100 characters");
});
