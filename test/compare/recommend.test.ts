import { expect, test } from "vitest";
import { parseSettings } from "../../sim/agents/settings-file.ts";
import { tuneScenario } from "../../sim/compare/advice/advice.ts";
import { fromDefaults, planSearch } from "../../sim/compare/advice/search.ts";
import { isThrashing } from "../../sim/figures/soundness.ts";
import { warningsOf } from "../../sim/figures/warnings/warnings.ts";
import { withAgentSettings } from "../../sim/scenario/agent-settings.ts";
import { withFix } from "../../sim/scenario/difference.ts";
import { thresholdOf } from "../../sim/scenario/fitted.ts";
import { findPreset } from "../../sim/scenario/presets.ts";
import { runScenario } from "../../sim/scenario/run-scenario.ts";
import { settingsOf } from "../../sim/scenario/settings.ts";
import { answer, repeat, scenarioWith, traceOf, user } from "../support.ts";

const tune = (settings, options = {}) =>
  tuneScenario(scenarioWith({ rereads: true, ...settings }), { seeds: 4, ...options });
const valuesIn = ({ policies: [{ trigger, cut }] }) => ({ reserve: trigger.reserve, keep: cut.keep });

test("on a 32k model, the settings to paste stop the thrashing", async () => {
  const { verdict, settingsJson, best, defaults, saving } = await tune({ model: "local-32k" });
  expect([verdict, defaults.status, best.status, saving]).toEqual(["change", "failing", "ok", null]);
  const unseen = scenarioWith({ model: "local-32k", rereads: true, seed: "unseen" });
  const { scenario } = withAgentSettings(unseen, settingsJson, 0, { path: "agent/settings.json" });
  expect(valuesIn(scenario)).toEqual(best.settings);
  const [[before], [after]] = await Promise.all([runScenario(unseen), runScenario(scenario)]);
  expect([isThrashing(before), isThrashing(after), after.totals.failedSpans]).toEqual([true, false, 0]);
});

test("the saving is measured on seeds that the search did not use", async () => {
  const { settings, config, saving } = (await tune({})).choices.at(-1);
  const [settingsJson, best] = [JSON.parse(config.text), { settings }];
  expect(Object.keys(settingsJson.compaction.modelOverrides)).toEqual(["anthropic/claude-opus-4-5"]);
  expect(
    valuesIn(withAgentSettings(scenarioWith(), settingsJson, 0, { path: "agent/settings.json" }).scenario),
  ).toEqual(best.settings);
  const costOf = async (settings) => {
    const runs = repeat(10, (index) =>
      runScenario(scenarioWith({ rereads: true, seed: `1-${index + 5}`, ...settings })),
    );
    return (await Promise.all(runs)).reduce((total, [run]) => total + run.totals.cost, 0);
  };
  expect(saving.mean).toBeCloseTo(1 - (await costOf(best.settings)) / (await costOf({})), 9);
  expect(saving.mean).toBeGreaterThan(saving.margin);
});

test("each limit is met, where the cheapest settings would break it", async () => {
  const free = (await tune({})).choices.at(-1);
  const { best } = await tune({}, { limits: { minKeep: "30k", maxPerHour: 1.5, minFacts: "55%" } });
  const meets = ({ settings, measures }) => [
    settings.keep >= 30_000,
    measures.compactionsPerHour <= 1.5,
    measures.factsKept >= 0.55,
  ];
  expect([meets(free), meets(best)]).toEqual([
    [false, false, false],
    [true, true, true],
  ]);
});

test("never overflow leaves room for a burst that Pi would otherwise recover from", async () => {
  const quiet = repeat(1200, () => [user(40), answer(40)]);
  const logs = [
    traceOf(1000, [...quiet, ...repeat(8, (index) => [user(9000), answer(40), ...quiet.slice(0, 40 + 40 * index)])]),
  ];
  const rejected = async (neverOverflow) => {
    const { verdict, best } = await tune({ model: "local-32k" }, { logs, limits: { neverOverflow } });
    return [verdict, best.totals.rejected > 0];
  };
  expect([await rejected(false), await rejected(true)]).toEqual([
    ["change", true],
    ["change", false],
  ]);
});

test("a paste larger than the window is not held against the settings, unless such failures are the rule", async () => {
  const logsWith = (turns) => [
    traceOf(1000, [...repeat(turns, () => [user(1000), answer(500)]), user(40_000), answer(10)]),
  ];
  const rare = await tune({ model: "local-32k" }, { logs: logsWith(60) });
  expect(rare).toMatchObject({
    verdict: "change",
    best: { totals: { failedSpans: 1 } },
    method: expect.stringContaining("A few turns still fail"),
  });
  expect((await tune({ model: "local-32k" }, { logs: logsWith(1) })).verdict).toBe("none");
});

test("it says when nothing meets the limits", async () => {
  const advice = await tune({ model: "local-32k", turns: 15 }, { limits: { minKeep: "30k" } });
  expect(advice).toMatchObject({
    verdict: "none",
    settingsJson: null,
    headline: expect.stringContaining("No settings"),
  });
});

test("it says when the defaults are as good", async () => {
  const logs = [
    traceOf(
      1000,
      repeat(5, () => [user(100), answer(100)]),
    ),
  ];
  const advice = await tune({}, { logs });
  expect(advice).toMatchObject({ verdict: "defaults", settingsJson: null });
  expect(advice.method).toContain("no others to confirm on");
  await expect(tune({}, { logs, limits: { maxPerHour: 2 } })).rejects.toThrow("no times");
});

test("“Fix it” and Tune give a 32k model the same settings, and Tune says what Pi asks for", async () => {
  const scenario = findPreset("local-32k");
  const [{ fix }] = warningsOf((await runScenario(scenario))[0]);
  const { best, method } = await tuneScenario({ ...scenario, assume: { ...scenario.assume, rereads: true } });
  expect(best.settings).toEqual(valuesIn(withFix(scenario, 0, fix)));
  // 8,192 free, less the 4,096 that Pi holds back.
  expect([best.settings.reserve, method]).toEqual([8192, expect.stringContaining("4,096 at this threshold")]);
});

test("the careful choice keeps nearly as many facts, and each later one is cheaper and keeps fewer", async () => {
  const { choices, defaults } = await tune({}, { seeds: 10 });
  expect(choices.map(({ name }) => name)).toEqual(["careful", "balanced", "cheapest"]);
  expect(defaults.measures.factsKept - choices[0].measures.factsKept).toBeLessThan(0.05);
  for (const figures of [choices.map(({ totals }) => totals.cost), choices.map(({ measures }) => measures.factsKept)])
    expect(figures).toEqual(figures.toSorted((a, b) => b - a));
});

test.each([
  ["claude-code", "claude-opus-5-5", "~/.claude/settings.json"],
  ["codex", "gpt-6.2-sol", "~/.codex/config.toml"],
  ["opencode", "gpt-5.5", "~/.config/opencode/opencode.json"],
  ["opencode", "claude-opus-5-5", "~/.config/opencode/opencode.json"],
  ["gemini-cli", "gemini-3.1-pro-preview", "~/.gemini/settings.json"],
])("%s on %s is advised for %s, and its lines pasted back compact where it said", async (policy, model, file) => {
  const { choices, settingsJson } = await tune({ policy, model }, { seeds: 3 });
  const { config, threshold } = choices.at(-1);
  expect([config.agent, config.file, settingsJson]).toEqual([policy, file, null]);
  const { scenario } = withAgentSettings(scenarioWith({ model }), parseSettings(config.text), 0);
  expect([scenario.policies[0].name, thresholdOf(scenario.policies[0], scenario.model)]).toEqual([policy, threshold]);
  expect(threshold).toBeLessThan(200_000);
});

test("advice is measured against the user's own settings", async () => {
  const own = { policy: "codex", model: "gpt-6.2-sol", "agent.model_auto_compact_token_limit": 60_000 };
  const { verdict, config, defaults } = await tune(own);
  expect([verdict, config, defaults.threshold]).toEqual(["defaults", null, 60_000]);
});

test("of six sessions or more, half choose and the others give the figures", async () => {
  const logs = [400, 300, 250, 200, 150, 100].map((turns) =>
    traceOf(
      1000,
      repeat(turns, () => [user(900), answer(100)]),
    ),
  );
  const { method, defaults } = await tune({}, { logs });
  expect(method).toContain("on 3 sessions; these figures are from 3 other sessions");
  expect(defaults.totals.requests).toBe((300 + 200 + 100) / 3);
});

test("a log with no requests gets no advice", async () => {
  await expect(tune({}, { logs: [traceOf(1000, [user(100)])] })).rejects.toThrow("nothing to tune on");
});

test("careful advice says that it is one step", async () => {
  const { verdict, method } = await tune({
    policy: "codex",
    model: "gpt-6.2-sol",
    "agent.model_context_window": "900k",
  });
  expect([verdict, method]).toEqual(["change", expect.stringContaining("one step from your present settings")]);
});

test.each(["claude-code", "codex", "gemini-cli", "opencode"])("every setting of %s in use can be pasted", (policy) => {
  const usual = scenarioWith({ policy });
  const search = planSearch(usual);
  const changesIn = (scenario) => fromDefaults(search, { changes: {}, scenario }, usual.cache).changes;
  expect(changesIn(usual)).toEqual({});
  for (const { path, param, value, apply } of settingsOf(usual).filter(({ path }) =>
    /agent\.(?!type|version|holdsTo200k|.*scope)/.test(path),
  )) {
    const other = param.kind === "flag" ? !value : param.unit === "share" ? 0.25 : Math.min(param.max, 123_000);
    const scenario = apply(usual, other);
    expect(changesIn(scenario)).toEqual({ [path.replace("policies.0.", "")]: other });
    expect(JSON.stringify(search.dialect.write(changesIn(scenario), scenario, {}).values)).toContain(String(other));
  }
});
