// Rewrites the tables and links in docs/findings.md. Usage: npx tsx scripts/findings.ts

import { readFileSync, writeFileSync } from "node:fs";
import { range } from "d3";
import type { Trial } from "../sim/compare/advice/merit.ts";
import { recommend } from "../sim/compare/advice/recommend.ts";
import { planSearch, settingOf } from "../sim/compare/advice/search.ts";
import { compareAll } from "../sim/compare/comparison.ts";
import { contestsOf, type Variant, variantsOf } from "../sim/compare/reversals.ts";
import { planSweep } from "../sim/compare/sweep/plan.ts";
import { runSweep } from "../sim/compare/sweep/run-sweep.ts";
import type { FigureName } from "../sim/figures/figures.ts";
import { FIGURES, priceNameOf } from "../sim/figures/figures.ts";
import { formatCount } from "../sim/format.ts";
import type { Run, Setup } from "../sim/policy/run.ts";
import { simulate } from "../sim/policy/run.ts";
import { findPolicy } from "../sim/scenario/policies.ts";
import { findPreset } from "../sim/scenario/presets.ts";
import { conversationOf } from "../sim/scenario/run-scenario.ts";
import type { Scenario } from "../sim/scenario/scenario.ts";
import { withSetting } from "../sim/scenario/settings.ts";
import { setupOf } from "../sim/scenario/setup.ts";

const PAGE = new URL("../docs/findings.md", import.meta.url);
const WINDOWS = { "32k": "local-32k", "200k": "claude-opus-4-5", "1M": "claude-opus-5-5" };
const STRATEGIES = [
  "pi",
  "offload",
  "rolling-summary",
  "hierarchical",
  "background",
  "sub-agents",
  "drop-thinking",
  "break-even",
  "when-cache-cold",
];
/** Pi's defaults do not fit the small window, and would fail every strategy that is built on them. */
const SMALL_WINDOW = { reserve: 4096, keep: 4000 };
const SEEDS = 50;
/** Each differs from the default conversation in one way. */
const WORKLOADS = {
  "No breaks": ["conversation.idle", 0],
  "Four times the log output": ["conversation.logVolume", 4],
  "Turns a quarter as long": ["conversation.spanLength", 0.25],
  "A session of 15 turns": ["turns", 15],
} as const;

const baseOf = (model: string): Scenario => withSetting(findPreset(), "model", model);

function withStrategy(scenario: Scenario, name: string): Scenario {
  const policy = findPolicy(name);
  if (scenario.model.window > 50_000) return { ...scenario, policies: [policy] };
  const fitted = (block: typeof policy.cut, setting: keyof typeof SMALL_WINDOW) =>
    setting in block ? { ...block, [setting]: SMALL_WINDOW[setting] } : block;
  const { trigger, secondTrigger, cut } = policy;
  const blocks = {
    trigger: fitted(trigger, "reserve"),
    secondTrigger: fitted(secondTrigger, "reserve"),
    cut: fitted(cut, "keep"),
  };
  return { ...scenario, policies: [{ ...policy, ...blocks }] };
}

/** By strategy, its runs on every conversation. */
const runsOf = (setups: Setup[][], variant?: Variant): Run[][] =>
  setups.map((seeds) => seeds.map((setup) => simulate(variant?.of(setup) ?? setup, { record: false })));

/** The strategies that no other beats by a figure. With `keepsFacts`, among those that keep as many as the first. */
function leadersBy(name: FigureName, keepsFacts: boolean, runs: Run[][]): number[] {
  const verdict = (one: number, other: number, by: FigureName) => compareAll(runs[one], runs[other]).verdict(by);
  const field = range(runs.length).filter((each) => !keepsFacts || verdict(each, 0, "factsKept") !== "worse");
  return field.filter((each) => field.every((other) => verdict(each, other, name) !== "worse"));
}

async function rank(base: Scenario): Promise<{ cells: string[]; winners: string[] }> {
  const scenarios = STRATEGIES.map((name) => withStrategy(base, name));
  const sweeps = await Promise.all(scenarios.map((scenario) => runSweep(planSweep(scenario, { seeds: SEEDS }))));
  const comparisons = sweeps.map(({ points }) => points[0]);
  const cells = comparisons.map((comparison) => {
    const figures = ([priceNameOf(base), "factsKept", "waitSeconds"] as const).map((name) =>
      FIGURES[name].format(comparison.mean(name)),
    );
    return comparison.status === "ok" ? figures.join(" · ") : comparison.status;
  });

  const sound = scenarios.filter((_, index) => comparisons[index].status === "ok");
  const { seed } = base.conversation;
  const conversations = range(SEEDS).map((index) =>
    conversationOf(withSetting(base, "seed", index === 0 ? seed : `${seed}-${index + 1}`)),
  );
  const setups = sound.map((scenario) => conversations.map((each) => setupOf(scenario, scenario.policies[0], each)));
  const given = runsOf(setups);
  const price = priceNameOf(base);
  const contests = [...contestsOf(price), price].map((name, index) => ({ name, keepsFacts: index === 3 }));
  const variants = variantsOf(setups[0][0]).map((variant) => {
    const runs = runsOf(setups, variant);
    return { words: variant.words, leaders: contests.map(({ name, keepsFacts }) => leadersBy(name, keepsFacts, runs)) };
  });
  const namesOf = (leaders: number[]): string =>
    leaders.map((index) => `\`${sound[index].policies[0].name}\``).join(", ");
  const winners = contests.map(({ name, keepsFacts }, contest) => {
    const leaders = leadersBy(name, keepsFacts, given);
    const reversal = variants.find((variant) => variant.leaders[contest].every((each) => !leaders.includes(each)));
    return namesOf(leaders) + (reversal ? `; ${namesOf(reversal.leaders[contest])} if ${reversal.words}` : "");
  });
  return { cells, winners };
}

async function recommendation(window: string, model: string): Promise<string[][]> {
  const { choices, present, price } = await recommend(planSearch(baseOf(model)));
  const row = (name: string, { scenario, comparison }: Trial): string[] => [
    window,
    name,
    ...["reserve", "keep"].map((setting) => formatCount(Number(settingOf(scenario, setting)))),
    comparison.finishes ? FIGURES[price].format(comparison.mean(price)) : comparison.status,
    ...(["factsKept", "waitSeconds"] as const).map((measure) => FIGURES[measure].format(comparison.mean(measure))),
  ];
  return [row("Pi's defaults", present), ...choices.map((choice) => row(choice.name, choice))];
}

const table = (heads: string[], rows: string[][]): string =>
  [heads, heads.map(() => "---"), ...rows].map((row) => `| ${row.join(" | ")} |`).join("\n");

const rankings = await Promise.all(Object.values(WINDOWS).map(baseOf).map(rank));
const byWorkload = Object.entries(WORKLOADS).map(async ([words, [name, value]]) => {
  const { winners } = await rank(withSetting(baseOf(WINDOWS["200k"]), name, value));
  return [words, ...winners];
});
const CONTESTS = ["Cheapest", "Keeps the most facts", "Waits least", "Cheapest that forgets no more than `pi`"];
const parts: Record<string, string> = {
  winners: table(
    ["Window", ...CONTESTS],
    Object.entries(WINDOWS).map(([window, model], index) => [`${window}, \`${model}\``, ...rankings[index].winners]),
  ),
  workloads: table(["Work, at 200k", ...CONTESTS], await Promise.all(byWorkload)),
  strategies: table(
    ["Price · facts kept · waiting", ...Object.keys(WINDOWS)],
    STRATEGIES.map((name, index) => [`\`${name}\``, ...rankings.map(({ cells }) => cells[index])]),
  ),
  recommended: table(
    ["Window", "Choice", "Reserve", "Keep", "Price", "Facts kept", "Waiting"],
    (await Promise.all(Object.entries(WINDOWS).map(([window, model]) => recommendation(window, model)))).flat(),
  ),
};
writeFileSync(
  PAGE,
  readFileSync(PAGE, "utf8").replace(
    /<!-- (\w+) -->.*?<!-- end -->/gs,
    (_, name) => `<!-- ${name} -->\n\n${parts[name]}\n\n<!-- end -->`,
  ),
);
