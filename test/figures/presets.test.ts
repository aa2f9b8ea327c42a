import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { MODELS } from "../../sim/engine/provider/catalog.ts";
import { factsKept } from "../../sim/figures/facts.ts";
import { warningsOf } from "../../sim/figures/warnings/warnings.ts";
import { withFix } from "../../sim/scenario/difference.ts";
import { POLICIES } from "../../sim/scenario/policies.ts";
import { findPreset, PRESETS } from "../../sim/scenario/presets.ts";
import { runScenario } from "../../sim/scenario/run-scenario.ts";
import { withSetting } from "../../sim/scenario/settings.ts";
import { scenarioWith } from "../support.ts";

const codes = (run) => warningsOf(run).map(({ code }) => code);
const cost = (run) => run.totals.cost;
const causes = (run, cause) => run.requests.filter(({ miss }) => miss === cause).length;
const [standard] = await runScenario(findPreset());

/** What each preset's title and note claim. */
const CLAIMS = {
  "pi-defaults": ([pi]) => pi.totals.requests >= 600 && pi.totals.compactions >= 4 && codes(pi).length === 0,
  "checkout-502": ([pi]) =>
    pi.totals.compactions / pi.totals.requests > standard.totals.compactions / standard.totals.requests,
  "one-long-span": ([pi]) => pi.totals.splitTurns === 1 && pi.totals.midSpanCuts >= 3,
  "big-pastes": ([pi]) => codes(pi).includes("overflow-before-trigger") && pi.totals.failedSpans === 0,
  "local-32k": ([pi]) => codes(pi).includes("thrashing"),
  "million-window": ([pi]) => pi.totals.compactions <= 1 && cost(pi) > cost(standard),
  "cjk-text": ([pi]) => codes(pi).includes("estimate-gap"),
  "coffee-breaks": ([pi]) => causes(pi, "expiry") > 1.5 * causes(standard, "expiry"),
  "agents-compared": (runs) => runs.every((run) => run.totals.compactions > 0 && run.totals.failedSpans === 0),
  "no-check-in-the-loop": ([today, older]) =>
    today.totals.peakPromptTokens < 272_000 && older.totals.peakPromptTokens > 272_000,
  "one-reserve-two-windows": ([pi]) => codes(pi).includes("threshold-not-positive"),
  "masking-and-the-cache": ([pi, always, batched]) =>
    cost(always) > cost(pi) && cost(batched) < cost(pi) && always.totals.failedSpans === 0,
  "orphaned-results": ([naive, pi]) => codes(naive).includes("orphaned-tool-result") && pi.totals.rejected === 0,
  "growing-summary": ([pi]) => codes(pi).includes("growing-summary"),
  "compact-while-idle": ([pi, fresh, cached]) => cost(cached) < cost(fresh) && cost(fresh) < cost(pi),
  "retained-messages": ([codex, less]) => codex.totals.compactions > 1.5 * less.totals.compactions,
  "forget-and-reread": ([eager]) => eager.totals.rereads > eager.totals.compactions,
  "bigger-window": ([tied, capped]) => cost(tied) > 2 * cost(capped),
  "pruning-every-step": ([always, batched]) =>
    cost(always) > cost(batched) && always.totals.peakPromptTokens < batched.totals.peakPromptTokens,
  "summary-call-cache": ([fresh, live]) => fresh.totals.summaryCost > 2 * live.totals.summaryCost,
  offloading: ([pi, batches, often]) => cost(batches) < cost(pi) && cost(pi) < cost(often),
  "rolling-summary": async ([pi, rolling], scenario) => {
    const [cachedPi, cached] = await runScenario(withSetting(scenario, "model.cache", "entry"));
    return cost(rolling) < 0.8 * cost(pi) && cost(cached) > 0.95 * cost(cachedPi) && factsKept(rolling) < factsKept(pi);
  },
  "layered-summaries": ([pi, layered, never]) => factsKept(layered) > 2 * factsKept(pi) && never.totals.failedSpans > 0,
  "background-summary": ([pi, early, late]) =>
    early.totals.waitSeconds < 0.1 * pi.totals.waitSeconds && late.totals.waitSeconds > 0.5 * pi.totals.waitSeconds,
  "sub-agents": ([pi, long, short]) => cost(long) < cost(pi) && cost(pi) < cost(short),
  "own-or-providers": ([own, provider]) =>
    provider.totals.summaryCost < own.totals.summaryCost && provider.totals.rereads > own.totals.rereads,
  "old-thinking": async ([pi, dropping], scenario) => {
    const [plainPi, plain] = await runScenario(withSetting(scenario, "model.cache", "none"));
    return cost(dropping) > cost(pi) && cost(plain) < cost(plainPi);
  },
};

test.each(PRESETS)("$name shows what it says", async ({ name, title }) => {
  expect(title).toMatch(/\?$/);
  expect(await CLAIMS[name](await runScenario(findPreset(name)), findPreset(name))).toBe(true);
});

test.each([
  ["scenarios", PRESETS],
  ["policies", POLICIES],
  ["models", MODELS],
])("every file in presets/%s is listed", (folder, entries) => {
  const files = readdirSync(new URL(`../../presets/${folder}`, import.meta.url));
  expect(entries.map(({ name }) => `${name}.json`).sort()).toEqual(files.sort());
});

test.each(["local-32k", "big-pastes", "cjk-text", "orphaned-results", "growing-summary"])(
  "the fix offered for %s works",
  async (name) => {
    const scenario = findPreset(name);
    const { code, fix } = warningsOf((await runScenario(scenario))[0]).find((warning) => warning.fix);
    const [fixed] = await runScenario(withFix(scenario, 0, fix));
    expect(codes(fixed)).not.toContain(code);
  },
);

test("sound settings get no warnings", async () => {
  for (const model of ["claude-opus-4-5", "claude-opus-5-5", "gpt-6.2-sol"]) {
    const claudeCode = {
      extends: "claude-code",
      agent: { autoCompactWindow: model === "claude-opus-4-5" ? 200_000 : 0 },
    };
    for (const seed of [1, 2, 3, 4, 5]) {
      const runs = await runScenario(
        scenarioWith({ seed, model }, { policies: ["pi", "codex", claudeCode, "break-even", "when-cache-cold"] }),
      );
      expect(runs.flatMap(warningsOf)).toEqual([]);
    }
  }
});

test("Claude Code waits for a rejection on Opus 4.5, and the fix gives it a threshold", async () => {
  const scenario = scenarioWith({ policy: "claude-code" });
  const [warning] = warningsOf((await runScenario(scenario))[0]);
  expect(warning.message).toContain("only a rejection makes it compact");
  const [fixed] = await runScenario(withFix(scenario, 0, warning.fix));
  expect([fixed.compactions[0].threshold, fixed.totals.rejected]).toEqual([167_000, 0]);
});
