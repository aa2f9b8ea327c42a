import { expect, test } from "vitest";
import { fourQuestions } from "../../sim/figures/four-questions.ts";
import { handoffAt } from "../../sim/figures/handoff.ts";
import { survivalAt } from "../../sim/figures/survival.ts";
import { runScenario } from "../../sim/scenario/run-scenario.ts";
import { findLesson } from "../../sim/teach/lessons/catalog.ts";
import { scenarioWith } from "../../sim/teach/lessons/scene.ts";

// The first compaction replaces messages 0 to 4: a goal, a rule, and two lines of a log, one of them past 2,000 characters.
const story = async (fade) =>
  (await runScenario(scenarioWith(findLesson("handoff"), [{ set: { "assume.fade": fade } }])))[0];

test("exact losses stay the same whatever fading is assumed", async () => {
  const [none, all] = [await story(0), await story(1)];
  const same = { pinned: 1, verbatim: 1, lost: 1, said: 6 };
  expect(survivalAt(none, none.compactions[0])).toEqual({ ...same, summarized: 3, faded: 0, known: 5 });
  expect(survivalAt(all, all.compactions[0])).toEqual({ ...same, summarized: 0, faded: 3, known: 2 });
});

test("the handoff files the survivors under six headings, and lists what its compaction lost", async () => {
  const run = await story(0);
  expect(handoffAt(run, run.steps[0])).toBeNull();
  const { sections, missing } = handoffAt(run, run.compactions[0]);
  expect(sections.map(({ facts }) => facts.length)).toEqual([1, 1, 0, 0, 0, 1]);
  expect(missing.map(({ fact }) => fact.text)).toEqual(["The timeouts began right after deploy 4711."]);
  expect(handoffAt(run, run.compactions[1]).missing).toEqual([]);
});

test("the four questions carry the compaction's numbers", async () => {
  const run = await story(0);
  const [intact, kept, readable, timing] = fourQuestions(run, run.compactions[0]).map(({ answer }) => answer);
  expect(intact).toMatch(/^1 message, word for word.*splits a turn/);
  expect(kept).toMatch(/^3 of the 4 facts.* 1 never reached the summarizer \(exact\), and 0 faded \(assumed\)/);
  expect(readable).toMatch(/^Yes/);
  expect(timing).toMatch(/^The user asked.*the next comes 3 requests later/);
});

test("they say when a compaction came late, or left nothing to read", async () => {
  const answers = async (name, index, changes = (step) => [step]) => {
    const lesson = findLesson(name);
    const [run] = await runScenario(scenarioWith(lesson, changes(lesson.steps[index])));
    return fourQuestions(run, run.compactions[0]).map(({ answer }) => answer);
  };
  expect((await answers("trigger", 3))[3]).toMatch(/^Late/);
  expect((await answers("split-turn", 1))[2]).toMatch(/summary is empty/);
  expect((await answers("overflow", 1)).slice(0, 2).join(" ")).toMatch(/^None.*There is no summary: 7 facts/);
});
