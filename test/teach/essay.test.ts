import { expect, test } from "vitest";
import { isThrashing } from "../../sim/figures/soundness.ts";
import { runScenario } from "../../sim/scenario/run-scenario.ts";
import { findSettings, withSetting } from "../../sim/scenario/settings.ts";
import { ESSAY, scenarioIn } from "../../sim/teach/lessons/essay.ts";
import { fillIn, isTrue } from "../../sim/teach/lessons/expression.ts";
import { stepAtPlace } from "../../sim/teach/lessons/place.ts";

async function outcomeOf(scenario, at = "compaction 1") {
  const runs = await runScenario(scenario);
  return { scenario, runs, step: stepAtPlace(runs[0], at) ?? 0 };
}

const sectionNamed = (name) => ESSAY.sections.find((section) => section.name === name);

for (const section of ESSAY.sections) {
  const { figure, guess } = section;
  test(`the essay's "${section.name}" says what its run does`, async () => {
    const outcome = {
      ...(await outcomeOf(scenarioIn(section), figure.at)),
      before: await outcomeOf(scenarioIn(section, true)),
    };
    if (figure.at) expect(stepAtPlace(outcome.runs[0], figure.at)).not.toBeNull();
    expect(fillIn(figure.caption ?? "", outcome, (name) => `MISSING ${name}`)).not.toContain("MISSING");
    if (figure.shows) expect(isTrue(figure.shows, outcome)).toBe(true);
    for (const { when, right = false } of guess?.choices ?? []) expect(isTrue(when, outcome), when).toBe(right);
    expect(figure.controls?.length ?? 0).toBeLessThanOrEqual(1);
    for (const name of figure.controls ?? [])
      if (name !== "play") expect(findSettings(outcome.scenario, name)).not.toEqual([]);
  });
}

test("the reserve that the essay says to type thrashes, and costs more than half the window does", async () => {
  const section = sectionNamed("bill");
  const [, reserve] = /reserve of ([\d,]+)/.exec(section.after);
  const [[half], [typed]] = await Promise.all(
    [scenarioIn(section), withSetting(scenarioIn(section), "reserve", reserve)].map((each) => runScenario(each)),
  );
  expect([isThrashing(half), isThrashing(typed)]).toEqual([false, true]);
  expect(typed.totals.cost).toBeGreaterThan(half.totals.cost);
  const { cacheReadCost, cacheWriteCost, outputCost, summaryCost } = half.totals;
  expect(cacheReadCost).toBeGreaterThan(Math.max(cacheWriteCost, outputCost, summaryCost));
});

test("most cuts split even short turns, as the essay says", async () => {
  const scenario = withSetting(scenarioIn(sectionNamed("split-turn")), "conversation.spanLength", 0);
  const [{ totals }] = await runScenario(withSetting(scenario, "turns", 2000));
  expect(totals.compactions).toBeGreaterThan(2);
  expect(totals.midSpanCuts).toBeGreaterThan(totals.compactions / 2);
});
