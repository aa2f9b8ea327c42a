import { FIGURE_NAMES, FIGURES, type FigureName, priceNameOf } from "../../figures/figures.ts";
import { plural } from "../../format.ts";
import type { Scenario } from "../../scenario/scenario.ts";
import { withSetting } from "../../scenario/settings.ts";
import type { Comparison } from "../comparison.ts";
import { ROW_LENGTH } from "../comparison.ts";
import { type Sweep, seedAt } from "./plan.ts";
import { openHere, usualLength } from "./run-sweep.ts";
import type { RunTask } from "./task.ts";

// A comparison keeps no single run, so seeds are run again: enough to come close, and few enough not to keep anyone waiting.
const MOST_SEEDS = 100;
const MOST_MESSAGES = 200_000;

export interface TypicalOptions {
  /** The figure that was shown. Left out, the price. */
  measure?: FigureName;
  /** Stays on the scenario's own seed. */
  keepsSeed?: boolean;
  /** Where the seeds are run. Left out, on this thread. */
  open?(sweep: Sweep): Promise<RunTask>;
}

/** One of a sweep's scenarios on the seed that comes nearest its mean, and a sentence that relates the two figures. */
export async function typicalOf(
  sweep: Sweep,
  scenario: Scenario,
  comparison: Comparison,
  { measure: shown, keepsSeed = false, open = openHere }: TypicalOptions = {},
): Promise<{ scenario: Scenario; sentence: string }> {
  if (comparison.runs === 0) return { scenario, sentence: "The sweep had not reached these settings." };
  const priceName = priceNameOf(scenario);
  // Without prices every seed costs the same, so its length has to make one typical.
  const price = comparison.mean(priceName) > 0 ? priceName : "requests";
  const measure = shown && shown !== priceName && !Number.isNaN(comparison.mean(shown)) ? shown : price;
  const { label, format } = FIGURES[measure];
  // Read now, because a running sweep goes on adding to its comparisons.
  const [runs, mean, meanPrice] = [comparison.runs, comparison.mean(measure), comparison.mean(price)];
  const lead = `${label} for ${scenario.policies[0].title}: `;
  if (sweep.logs.length > 0) {
    const where =
      runs === 1
        ? "on the one log that was run"
        : `as a mean over ${plural(runs, "log")}. Explore shows one conversation, which may differ`;
    return { scenario, sentence: `${lead}${format(mean)} ${where}.` };
  }

  const skippedSeeds = keepsSeed ? 0 : sweep.skippedSeeds;
  const alone: Sweep = { ...sweep, scenario, axes: [], references: [scenario], skippedSeeds };
  const seeds = keepsSeed ? 1 : Math.min(runs, MOST_SEEDS, Math.ceil(MOST_MESSAGES / usualLength(alone)));
  const { rows } = await (await open(alone))({ subjects: [0, 1], seeds: [0, seeds] });
  const at = (index: number, name: FigureName) => rows[index * ROW_LENGTH + FIGURE_NAMES.indexOf(name)];
  const gap = (index: number, name: FigureName, from: number) => Math.abs(at(index, name) - from);
  // Many seeds tie on a count such as compactions, and the price then decides.
  const [nearest] = Array.from({ length: seeds }, (_, index) => index).sort(
    (a, b) => gap(a, measure, mean) - gap(b, measure, mean) || gap(a, price, meanPrice) - gap(b, price, meanPrice),
  );
  const seed = seedAt(scenario.conversation.seed, skippedSeeds + nearest);
  const here = `${lead}${format(at(nearest, measure))} on`;
  const which = keepsSeed ? "this link's conversation" : "this typical conversation";
  return {
    scenario: withSetting(scenario, "seed", seed),
    sentence:
      runs === 1 && !keepsSeed
        ? `${here} the one conversation that was run (seed ${seed}).`
        : `${here} ${which} (seed ${seed}), against a mean of ${format(mean)} over ${plural(runs, "seed")}.`,
  };
}
