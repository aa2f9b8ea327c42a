import { csvParse } from "d3-dsv";
import { expect, test } from "vitest";
import { planSweep } from "../../sim/compare/sweep/plan.ts";
import { ownNames, requestsCsv } from "../../sim/figures/csv.ts";
import { linkFragment, readLink } from "../../sim/scenario/link.ts";
import { runScenario } from "../../sim/scenario/run-scenario.ts";
import { readScenario } from "../../sim/scenario/scenario.ts";
import { withControl, withSetting } from "../../sim/scenario/settings.ts";
import { loadScenario } from "../../src/cli/scenario-options.ts";

const comparing = (...policies) => readScenario({ policies, conversation: { turns: 1 } });
const titles = ({ policies }) => policies.map(({ title }) => title);
const titled = (title) => ({ extends: "pi", title });

test("a title that is taken gets the first free number, in a file, a link and on the command line", async () => {
  expect(titles(comparing("pi", "pi", titled("Pi 2")))).toEqual(["Pi", "Pi 3", "Pi 2"]);
  expect(titles(comparing(titled("Pi (own code)"), titled("Pi (own code)")))[1]).toBe("Pi 2 (own code)");
  const one = comparing("pi");
  const link = linkFragment({ ...one, policies: [...one.policies, ...one.policies] });
  expect(titles(readLink(link).scenario)).toEqual(["Pi", "Pi 2"]);
  for (const options of [{ policy: ["pi", "pi"] }, { policy: ["pi", "codex"], set: ["policy=pi"] }])
    expect(titles((await loadScenario(undefined, options)).scenario)).toEqual(["Pi", "Pi 2"]);
});

test("the longest title still fits with its number", () => {
  const long = comparing(titled("x".repeat(100)), titled("x".repeat(100)));
  expect(titles(readLink(linkFragment(long)).scenario)[1]).toBe(`${"x".repeat(98)} 2`);
});

test("the policy that changed takes the number, in its title and in the CSV", async () => {
  const scenario = withSetting(comparing("codex", "pi"), "policies.0", "pi");
  expect(titles(scenario)).toEqual(["Pi 2", "Pi"]);
  const rows = csvParse(requestsCsv(await runScenario(scenario)));
  expect([...new Set(rows.map(({ policy }) => policy))]).toEqual(["pi-2", "pi"]);
  expect(planSweep(scenario).axes[0].values).toEqual(["pi-2", "pi"]);
  expect(ownNames(comparing(titled("Early"), titled("Late"), "codex").policies)).toEqual(["pi", "pi-2", "codex"]);
});

test("a mistake names a control by its label, and a setting by its path", () => {
  const scenario = comparing("pi");
  expect(() => withSetting(scenario, "policies.0.cut.keep", "x")).toThrow(/^policies.0.cut.keep must be/);
  expect(() => withControl(scenario, "policies.0.cut.keep", "x")).toThrow(/^Keep recent must be/);
  expect(() => withControl(scenario, "policies.0.summarizer.model", "x")).toThrow(/^Written by: There is no model/);
  expect(() => withControl(scenario, "cache.resetShare", "150%")).toThrow('from 0% to 100%, not "150%"');
  expect(() => planSweep(scenario, { vary: [["cut.keep", "x"]], byLabel: true })).toThrow(/^Keep recent must be/);
});
