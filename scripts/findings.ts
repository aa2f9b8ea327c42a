// Rewrites the tables and links in docs/findings.md. Usage: npx tsx scripts/findings.ts
import { readFileSync, writeFileSync } from "node:fs";
import { minIndex, range, sum } from "d3";
import type { Trial } from "../sim/compare/advice/merit.ts";
import { recommend } from "../sim/compare/advice/recommend.ts";
import { planSearch, settingOf } from "../sim/compare/advice/search.ts";
import { SAME_FACTS } from "../sim/compare/comparison.ts";
import { CONTESTS, type Variant, variantsOf } from "../sim/compare/reversals.ts";
import { MEASURES, priceNameOf } from "../sim/compare/sweep/measures.ts";
import { planSweep } from "../sim/compare/sweep/plan.ts";
import { runSweep } from "../sim/compare/sweep/run-sweep.ts";
import { formatCount } from "../sim/format.ts";
import type { Setup } from "../sim/policy/run.ts";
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

const baseOf = (model: string): Scenario => withSetting(withSetting(findPreset(), "model", model), "rereads", true);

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

/** By strategy, its mean score in each contest. The last is its price, if it keeps as many facts as the first strategy. */
function meansOf(setups: Setup[][], variant?: Variant): number[][] {
  const means = setups.map((seeds) => {
    const runs = seeds.map((setup) => simulate(variant?.of(setup) ?? setup, { record: false }));
    return CONTESTS.map(({ score }) => sum(runs, score) / runs.length);
  });
  return means.map(([price, loss, waiting]) => [
    price,
    loss,
    waiting,
    loss <= means[0][1] + SAME_FACTS ? price : Number.MAX_VALUE,
  ]);
}

async function rank(model: string): Promise<{ cells: string[]; winners: string[] }> {
  const base = baseOf(model);
  const scenarios = STRATEGIES.map((name) => withStrategy(base, name));
  const sweeps = await Promise.all(scenarios.map((scenario) => runSweep(planSweep(scenario, { seeds: SEEDS }))));
  const tallies = sweeps.map(({ points }) => points[0]);
  const cells = tallies.map((tally) => {
    const figures = ([priceNameOf(base), "factsKept", "waitSeconds"] as const).map((name) =>
      MEASURES[name].format(tally.mean(name)),
    );
    return tally.status === "ok" ? figures.join(" · ") : tally.status;
  });

  const sound = scenarios.filter((_, index) => tallies[index].status === "ok");
  const { seed } = base.conversation;
  const conversations = range(SEEDS).map((index) =>
    conversationOf(withSetting(base, "seed", index === 0 ? seed : `${seed}-${index + 1}`)),
  );
  const setups = sound.map((scenario) => conversations.map((each) => setupOf(scenario, scenario.policies[0], each)));
  const given = meansOf(setups);
  const variants = variantsOf(setups[0][0]).map((variant) => ({ ...variant, means: meansOf(setups, variant) }));
  const nameOf = (index: number): string => `\`${sound[index].policies[0].name}\``;
  const winners = [...CONTESTS, CONTESTS[0]].map(({ tie }, contest) => {
    const bestIn = (means: number[][]): number => minIndex(means, (row) => row[contest]);
    const beats = (means: number[][], one: number, other: number): boolean =>
      means[other][contest] - means[one][contest] > tie(means[one][contest]);
    const winner = bestIn(given);
    const level = range(sound.length).filter((other) => !beats(given, winner, other));
    const reversal = variants.find(({ means }) => level.every((each) => beats(means, bestIn(means), each)));
    const names = level.map(nameOf).join(", ");
    return reversal ? `${names}; ${nameOf(bestIn(reversal.means))} if ${reversal.words}` : names;
  });
  return { cells, winners };
}

async function recommendation(window: string, model: string): Promise<string[][]> {
  const { choices, present, price } = await recommend(planSearch(baseOf(model)));
  const row = (name: string, { scenario, tally }: Trial): string[] => [
    window,
    name,
    ...["reserve", "keep"].map((setting) => formatCount(Number(settingOf(scenario, setting)))),
    tally.finishes ? MEASURES[price].format(tally.mean(price)) : tally.status,
    ...(["factsKept", "waitSeconds"] as const).map((measure) => MEASURES[measure].format(tally.mean(measure))),
  ];
  return [row("Pi's defaults", present), ...choices.map((choice) => row(choice.name, choice))];
}

const table = (heads: string[], rows: string[][]): string =>
  [heads, heads.map(() => "---"), ...rows].map((row) => `| ${row.join(" | ")} |`).join("\n");

const rankings = await Promise.all(Object.values(WINDOWS).map(rank));
const parts: Record<string, string> = {
  winners: table(
    ["Window", "Cheapest", "Keeps the most facts", "Waits least", "Cheapest that forgets no more than `pi`"],
    Object.entries(WINDOWS).map(([window, model], index) => [`${window}, \`${model}\``, ...rankings[index].winners]),
  ),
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
