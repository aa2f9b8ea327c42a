import { expect, test } from "vitest";
import { factFates, factsKept } from "../../sim/figures/facts.ts";
import { conversationOf } from "../../sim/scenario/run-scenario.ts";
import { answer, call, repeat, result, runOn, scenarioWith, traceOf, user } from "../support.ts";

const fact = (text, message, end, category = "context") => ({ text, message, end, category });
const turn = (compactAfter = false) => [user(100), call(100), result(2000), answer(100, { compactAfter })];
const story = (...turns) => ({
  ...traceOf(100, turns.flat()),
  facts: [
    fact("pinned", null, 6),
    fact("asked", 0, 5, "goal"),
    fact("early", 2, 2000),
    fact("late", 2, 2001),
    fact("second", 4, 6),
  ],
});
const words = (fates) => fates.map((fate) => fate.cause ?? (fate.times ? `summarized ${fate.times}` : fate.state));
const exact = { keep: 2300, "assume.fade": 0 };
const thrice = story(turn(), turn(true), turn(true));

test("a fact is unsaid, verbatim, then summarized again and again, unless it lay past the result cut", () => {
  const run = runOn(thrice, exact);
  expect(words(factFates(run, run.requests[0]))).toEqual(["pinned", "verbatim", "unsaid", "unsaid", "unsaid"]);
  expect(words(factFates(run, run.compactions[0]))).toEqual([
    "pinned",
    "summarized 1",
    "summarized 1",
    "beyond-result-cut",
    "verbatim",
  ]);
  expect(words(factFates(run))).toEqual([
    "pinned",
    "summarized 2",
    "summarized 2",
    "beyond-result-cut",
    "summarized 1",
  ]);
  expect(factsKept(run)).toBe(0.8);
});

test("each exact way of losing a fact has its own cause", () => {
  const atEnd = (settings, fields, plugins) =>
    words(factFates(runOn(thrice, { ...exact, ...settings }, fields, plugins))).slice(1, 4);
  expect(atEnd({ "summarizer.type": "none" })).toEqual(["dropped", "dropped", "dropped"]);
  expect(atEnd({ "summarizer.lastTokens": 600 })).toEqual(["not-shown", "not-shown", "beyond-result-cut"]);
  expect(atEnd({ "summarizer.type": "live-prefix" })).toEqual(["summarized 2", "summarized 2", "summarized 2"]);
  expect(atEnd({ "mask.type": "old-results", "mask.protect": 1, keep: 0 }).slice(1)).toEqual(["masked", "masked"]);
  expect(atEnd({ "cap.recorded": true, "cap.size": 2000, "cap.tailTools": "", keep: 20_000 })).toEqual([
    "verbatim",
    "verbatim",
    "capped",
  ]);
  expect(atEnd({ "cap.recorded": true, "cap.size": 6004, keep: 20_000 })).toEqual(["verbatim", "capped", "verbatim"]);
  expect(atEnd({}, {}, { beforeCompact: () => ({ summary: "it was late" }) })).toEqual([
    "left-out-by-hook",
    "left-out-by-hook",
    "summarized 2",
  ]);
  expect(
    atEnd({ keep: 100 }, { events: [{ type: "compact", after: 3 }] }, { beforeCompact: () => ({ summary: "-" }) })[0],
  ).toBe("ignored-turn-prefix");
});

test("going back restores what a summary lost, and leaves what came after", () => {
  const run = runOn(thrice, exact, { events: [{ type: "branch", after: 11, to: 3 }] });
  expect(words(factFates(run))).toEqual(["pinned", "verbatim", "verbatim", "verbatim", "abandoned"]);
});

test("instructions protect their category from fading", () => {
  const events = [{ type: "compact", after: 7, instructions: "Keep the goal" }];
  expect(
    words(factFates(runOn(story(turn(), turn()), { keep: 2300, "assume.fade": 1 }, { events }))).slice(1, 3),
  ).toEqual(["summarized 1", "faded"]);
});

test("facts fade at the stated rate, with the same draws for every policy", () => {
  const trace = traceOf(0, [user(100), ...repeat(1, () => [answer(0), user(100), answer(0, { compactAfter: true })])]);
  trace.facts = Array.from({ length: 2000 }, (_, index) => fact(`fact ${index}`, 0, 10));
  const fates = (settings) => words(factFates(runOn(trace, { keep: 100, "assume.fade": 0.3, ...settings })));
  expect(fates({}).filter((word) => word === "faded").length / 2000).toBeCloseTo(0.3, 1);
  expect(fates({ "summarizer.type": "live-prefix", "cut.type": "no-tail" })).toEqual(fates({}));
});

test("the default conversation loses facts both ways", () => {
  const causes = words(factFates(runOn(conversationOf(scenarioWith()))));
  expect(causes).toEqual(expect.arrayContaining(["pinned", "verbatim", "summarized 1", "faded", "beyond-result-cut"]));
});
