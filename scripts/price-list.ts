// Makes one list of prices out of two sources, which must agree.
import type { Listing, Rates } from "../sim/engine/provider/listed-models.ts";
import { modelKeys } from "../sim/engine/provider/model-ids.ts";

type PlainRates = Record<"input" | "output" | "cacheRead" | "cacheWrite", number>;

/** As @earendil-works/pi-ai has it: today's price alone. */
export interface CurrentModel {
  id: string;
  type: string;
  contextWindow: number;
  cost: PlainRates & { tiers?: (PlainRates & { inputTokensAbove: number })[] };
}

type Rate = number | { base: number; tiers: { start: number; price: number }[] } | undefined;
type Prices = Record<string, Rate>;
interface Match {
  equals?: string;
  or?: Match[];
}

/** As @pydantic/genai-prices has it, with the days on which its price changed. */
export interface DatedModel {
  id: string;
  match: Match;
  context_window?: number;
  prices: Prices | { prices: Prices; constraint?: { start_date?: string } }[];
  price_variants?: { when: Record<string, string>; prices: Prices }[];
}

/** Which source is taken where they disagree, and why. */
export type Reasons = Record<string, [source: "current" | "dated", why: string]>;

/** What Anthropic's pricing page gives and neither source has. A region is inference_geo, or an id such as "us.". */
const UNLISTED_SERVICES: [RegExp, Record<string, number>][] = [
  [/^claude-opus-4-[67]/, { fast: 6 }],
  [/^claude-opus-(4-8|5)/, { fast: 2 }],
  [/^claude-[a-z]+-(4-[5-9]|[5-9])(?!\d)/, { regional: 1.1 }],
];

const EARLIEST_DAY = "2020-01-01";
const ROUNDING = 0.01;

const ratio = (price: number, base: number): number => Number((price / base).toPrecision(6));
const baseOf = (rate: Rate): number => (typeof rate === "object" ? rate.base : (rate ?? 0));
const tierOf = (rate: Rate) => (typeof rate === "object" ? rate.tiers[0] : undefined);
const idsIn = ({ equals, or = [] }: Match): string[] => [...(equals ? [equals] : []), ...or.flatMap(idsIn)];
const hasPrice = ({ input, output }: Rates): boolean => input > 0 && output > 0;

function fromCurrent({ contextWindow, cost: { tiers, ...rates } }: CurrentModel): Listing {
  const tier = tiers?.[0];
  return {
    window: contextWindow,
    ...rates,
    ...(tier && {
      tierAbove: tier.inputTokensAbove,
      tierInput: ratio(tier.input, rates.input),
      tierOutput: ratio(tier.output, rates.output),
    }),
  };
}

function ratesOf(prices: Prices): Rates {
  const [input, output] = [baseOf(prices.input_mtok), baseOf(prices.output_mtok)];
  const tier = tierOf(prices.input_mtok);
  return {
    input,
    output,
    cacheRead: baseOf(prices.cache_read_mtok),
    cacheWrite: baseOf(prices.cache_write_mtok),
    ...(tier && {
      tierAbove: tier.start,
      tierInput: ratio(tier.price, input),
      tierOutput: ratio(tierOf(prices.output_mtok)?.price ?? output, output),
    }),
  };
}

/** Prices by the hour of the day are left out. */
function fromDated({ context_window, prices, price_variants = [] }: DatedModel, today: string): Listing {
  const history = (Array.isArray(prices) ? prices : [{ prices }])
    .filter(({ constraint }) => !constraint || constraint.start_date)
    .map((each) => ({ from: each.constraint?.start_date ?? EARLIEST_DAY, ...ratesOf(each.prices) }))
    .filter((each, index, all) => JSON.stringify({ ...all[index - 1], from: each.from }) !== JSON.stringify(each));
  const { from: _, ...rates } = history.findLast(({ from }) => from <= today) ?? history[0];
  const services = price_variants.flatMap(({ when, prices: { input_mtok } }) => {
    const [name, ...others] = Object.values(when);
    return input_mtok && others.length === 0 ? [[name, ratio(baseOf(input_mtok), rates.input)]] : [];
  });
  return {
    window: context_window,
    ...rates,
    ...(services.length > 0 && { services: Object.fromEntries(services) }),
    ...(history.length > 1 && { history }),
  };
}

/** A price that only one source has is no disagreement. */
const disagree = (one: Rates, other: Rates): boolean =>
  (["input", "output", "cacheRead", "cacheWrite"] as const).some(
    (part) => one[part] * other[part] > 0 && Math.abs(one[part] / other[part] - 1) > ROUNDING,
  );

const inWords = ({ input, output, cacheRead, cacheWrite }: Rates): string =>
  [input, output, cacheRead, cacheWrite].join("/");

/** One maker's models by their keys, and each disagreement that has no reason. */
export function listOf(
  dated: readonly DatedModel[],
  current: readonly CurrentModel[],
  today: string,
  reasons: Reasons,
): { listings: Map<string, Listing>; unexplained: string[] } {
  const listings = new Map<string, Listing>();
  const unexplained: string[] = [];
  for (const model of dated) {
    const listing = fromDated(model, today);
    if (hasPrice(listing)) for (const id of [model.id, ...idsIn(model.match)]) listings.set(modelKeys(id)[0], listing);
  }
  for (const model of current.filter(({ type }) => type === "chat")) {
    const [key, undated] = modelKeys(model.id);
    const [theirs, ours] = [fromCurrent(model), listings.get(key) ?? listings.get(undated)];
    if (!hasPrice(theirs)) continue;
    const differs = ours !== undefined && disagree(ours, theirs);
    if (differs && !reasons[key]) unexplained.push(`${key}: ${inWords(ours)} dated, ${inWords(theirs)} current`);
    const isOverruled = differs && reasons[key]?.[0] === "dated";
    listings.set(key, isOverruled ? { ...ours, window: theirs.window } : { ...ours, ...theirs });
  }
  for (const [key, listing] of listings) if (!listings.has(modelKeys(key)[1])) listings.set(modelKeys(key)[1], listing);
  for (const [key, listing] of listings) {
    const undated = modelKeys(key)[1];
    const added = UNLISTED_SERVICES.filter(([ids]) => ids.test(key)).map(([, services]) => services);
    // A dated id is listed only where its price is not the undated one's.
    if (key !== undated && listings.get(undated)?.input === listing.input) listings.delete(key);
    else if (added.length > 0)
      listings.set(key, { ...listing, services: Object.assign({}, ...added, listing.services) });
  }
  return { listings, unexplained };
}
