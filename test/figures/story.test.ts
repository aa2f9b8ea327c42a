import { expect, test } from "vitest";
import GALLERY from "../../presets/gallery.json" with { type: "json" };
import { effectOfChange, whyOf } from "../../sim/compare/words.ts";
import { FIGURES } from "../../sim/figures/figures.ts";
import { storyOf } from "../../sim/figures/story.ts";
import { describeEdit } from "../../sim/scenario/difference.ts";
import { POLICIES } from "../../sim/scenario/policies.ts";
import { PRESETS } from "../../sim/scenario/presets.ts";
import { conversationOf, runScenario } from "../../sim/scenario/run-scenario.ts";
import { readScenario } from "../../sim/scenario/scenario.ts";
import { answer, repeat, runOn, scenarioWith, traceOf, user } from "../support.ts";

// Each turn adds 2,000 tokens to a system prompt of 1,000, so the fifth answer brings the context to 11,000.
const talk = traceOf(
  1000,
  repeat(7, () => [user(1000), answer(1000)]),
);
const run = (settings = {}, fields = {}) =>
  runOn(talk, { window: 12_000, reserve: 1500, keep: 2000, ...settings }, fields);

test("a compaction is told in six stages, with its own numbers", () => {
  const told = run();
  const beats = storyOf(told, told.compactions[0]);
  expect(beats.map(({ name }) => name)).toEqual(["fill", "trigger", "walk", "cut", "summary", "cache"]);
  const [fill, trigger, walk, cut, summary, cache] = beats;
  expect(fill).toMatchObject({ from: 0, to: 4, text: expect.stringMatching(/5 requests .* 2,000 to 10,000 tokens/) });
  expect(trigger.text).toMatch(/passes 10,500, and it now counts 11,000/);
  expect(walk.text).toContain("2,000");
  expect(cut.text).toMatch(/The 2 messages after the cut .* between two turns/);
  expect(summary.text).toMatch(/replaces 8 older messages/);
  expect([trigger.to, cache.to]).toEqual([5, 6]);
});

test("a story names a /compact as its trigger, and has no last stage if no request follows", () => {
  const told = run({ window: 100_000 }, { events: [{ type: "compact", after: 13 }] });
  const beats = storyOf(told, told.compactions[0]);
  expect(beats[1].text).toBe("The context holds 15,000 tokens, and the user types /compact.");
  expect(beats.at(-1).name).toBe("summary");
});

test("an edit is named by its control, without the settings that it brings", () => {
  const base = scenarioWith();
  expect(describeEdit(base, scenarioWith({ keep: 40_000 }))).toBe("Keep recent 20,000 → 40,000");
  expect(describeEdit(base, scenarioWith({ model: "local-32k" }))).toMatch(/^Model Claude Opus 4.5 → [^→]+$/);
  expect(describeEdit(base, scenarioWith({}, { events: [{ type: "compact", after: 3 }] }))).toBe("Event added");
  expect(describeEdit(base, { ...base, title: "Another" })).toBe("");
});

test("a change is said by what it moved, and by nothing else", () => {
  const wide = { window: 100_000 };
  // The seven answers come to 7,000 tokens, so $80 more a million is $0.56.
  const [cheap, dear] = [10, 90].map((price) => run({ ...wide, "model.output": price }));
  expect(effectOfChange(cheap, dear)).toBe("costs $0.56 more");
  expect(effectOfChange(dear, cheap)).toBe("costs $0.56 less");
  expect(effectOfChange(cheap, cheap)).toBe("costs, compacts, waits and remembers the same");
  expect(effectOfChange(run(wide), run())).toContain("makes 1 compaction instead of 0");
});

test("counts of none and of one are said in plain English", () => {
  expect(FIGURES.rereads.moved("0", "18", 0)).toBe("re-reads 0 times instead of 18");
  // The newest message alone fills a budget of 1,000.
  const told = run({ keep: 1000 });
  expect(storyOf(told, told.compactions[0])[3].text).toMatch(/^The 1 message after the cut stays word for word/);
});

test("a lead that whole minutes would hide is given in tenths", () => {
  const waiting = (waitSeconds) => {
    const each = run();
    return Object.create(each, { totals: { value: { ...each.totals, waitSeconds } } });
  };
  // Both are 5 minutes when rounded.
  expect(whyOf([waiting(324), waiting(276)])).toContain("waits least, 4.6 min against 5.4 min");
});

test("the gallery has every preset once", () => {
  const shown = GALLERY.flatMap(({ questions }) => questions.map(([name]) => name));
  expect(shown.sort()).toEqual(PRESETS.map(({ name }) => name).sort());
});

test("a story says that the whole conversation is sent only while it is", () => {
  const told = run({ window: 8000 });
  const [first, second] = told.compactions.map((compaction) => storyOf(told, compaction)[0].text);
  expect(first).toContain("the whole conversation");
  expect(second).toContain("what Pi has left of the conversation");
});

test("a trimmer's story has no trigger, and does not call a rewritten message word for word", () => {
  const trimmer = ([system, ...rest]) =>
    rest.length < 5 ? [system, ...rest] : [system, { ...rest[2], content: "short" }, ...rest.slice(3)];
  const told = runOn(talk, { policy: "none" }, {}, { trimmer });
  const [, called, cut] = storyOf(told, told.compactions[0]);
  expect(called).toMatchObject({
    title: "The function trims",
    text: expect.stringContaining("returns 4 of 6 messages"),
  });
  expect(cut.text).toContain("Of the 3 messages after the cut, some are changed");
});

test.each(POLICIES)("the story of $name never says that a count below its threshold passed it", ({ name }) => {
  const told = runOn(conversationOf(scenarioWith({ turns: 14 })), { policy: name, window: 100_000 });
  for (const compaction of told.compactions.slice(0, 5)) {
    const text = storyOf(told, compaction).find((beat) => beat.name === "trigger").text;
    const [, threshold, count] = (/passes ([\d,]+), and it now counts ([\d,]+)/.exec(text) ?? []).map((figure) =>
      Number(figure.replaceAll(",", "")),
    );
    if (threshold) expect(count).toBeGreaterThanOrEqual(threshold);
    else expect(text).toMatch(/Its reason: \w|rejects|\/compact/);
  }
});

test("the comparison names who waits least", async () => {
  const runs = await runScenario(readScenario({ policies: ["pi", "background"] }));
  expect(whyOf(runs)).toContain(`${runs[1].setup.policy.title} waits least`);
});
