// Rewrites the list of prices from the newest release of its two sources. Usage: npm run prices
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Listing } from "../sim/engine/provider/listed-models.ts";
import { modelKeys } from "../sim/engine/provider/model-ids.ts";

const TARGET = new URL("../presets/prices.generated.json", import.meta.url);
const CURRENT = "@earendil-works/pi-ai";
const RETIRED = "@pydantic/genai-prices";
/** Each maker's name in the two sources. Resellers are left out, because an id alone does not say which one was used. */
const MAKERS = {
  anthropic: "anthropic",
  openai: "openai",
  google: "google",
  deepseek: "deepseek",
  xai: "x-ai",
  mistral: "mistral",
  moonshotai: "moonshotai",
  minimax: "minimax",
  zai: "zai",
  xiaomi: "xiaomi",
  meta: "meta",
};

type Rates = Record<"input" | "output" | "cacheRead" | "cacheWrite", number>;
interface CurrentModel {
  id: string;
  type: string;
  contextWindow: number;
  cost: Rates & { tiers?: (Rates & { inputTokensAbove: number })[] };
}
type Rate = number | { base: number; tiers: { start: number; price: number }[] } | undefined;
interface Match {
  equals?: string;
  or?: Match[];
}
interface RetiredModel {
  id: string;
  match: Match;
  context_window?: number;
  prices: Record<string, Rate> | { prices: Record<string, Rate> }[];
  price_variants?: { when: Record<string, string>; prices: Record<string, Rate> }[];
}

const ratio = (price: number, base: number): number => Number((price / base).toPrecision(6));
const baseOf = (rate: Rate): number => (typeof rate === "object" ? rate.base : (rate ?? 0));
const tierOf = (rate: Rate) => (typeof rate === "object" ? rate.tiers[0] : undefined);
const idsIn = ({ equals, or = [] }: Match): string[] => [...(equals ? [equals] : []), ...or.flatMap(idsIn)];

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

function fromRetired({ context_window, prices, price_variants = [] }: RetiredModel): Listing {
  const newest = Array.isArray(prices) ? prices[prices.length - 1].prices : prices;
  const [input, output] = [baseOf(newest.input_mtok), baseOf(newest.output_mtok)];
  const tier = tierOf(newest.input_mtok);
  const services = price_variants.flatMap(({ when, prices: { input_mtok } }) => {
    const [name, ...others] = Object.values(when);
    return input_mtok && others.length === 0 ? [[name, ratio(baseOf(input_mtok), input)]] : [];
  });
  return {
    window: context_window ?? 0,
    input,
    output,
    cacheRead: baseOf(newest.cache_read_mtok),
    cacheWrite: baseOf(newest.cache_write_mtok),
    ...(tier && {
      tierAbove: tier.start,
      tierInput: ratio(tier.price, input),
      tierOutput: ratio(tierOf(newest.output_mtok)?.price ?? output, output),
    }),
    ...(services.length > 0 && { services: Object.fromEntries(services) }),
  };
}

const folder = mkdtempSync(join(tmpdir(), "cutpoint-prices-"));
const readJson = (path: string) => JSON.parse(readFileSync(join(folder, "node_modules", path), "utf8"));
try {
  const packages = [CURRENT, RETIRED].map((name) => `${name}@latest`);
  execFileSync("npm", ["install", "--ignore-scripts", "--loglevel=error", "--prefix", folder, ...packages]);
  const { findProvider } = createRequire(join(folder, "index.js"))(RETIRED);
  const makers = Object.entries(MAKERS).map(([maker, providerId]) => {
    const listings = new Map<string, Listing>();
    const list = (id: string, listing: Listing): void => {
      const [key] = modelKeys(id);
      if (!(listing.input > 0 && listing.output > 0 && listing.window > 0)) return;
      listings.set(key, { ...listing, services: listing.services ?? listings.get(key)?.services });
    };
    for (const model of (findProvider({ providerId })?.models ?? []) as RetiredModel[]) {
      // Google resells other makers' models.
      if (maker === "google" && !model.id.startsWith("gemini")) continue;
      for (const id of [model.id, ...idsIn(model.match)]) list(id, fromRetired(model));
    }
    const byApi: Record<string, Record<string, CurrentModel>> = readJson(
      `${CURRENT}/dist/providers/data/${maker}.json`,
    );
    for (const model of Object.values(byApi).flatMap(Object.values) as CurrentModel[]) {
      if (model.type === "chat") list(model.id, fromCurrent(model));
    }
    for (const [key, listing] of listings) if (!listings.has(modelKeys(key)[1])) list(modelKeys(key)[1], listing);
    // A dated id is listed only where its price is not the undated one's.
    const rows = [...listings]
      .filter(([key, { input }]) => key === modelKeys(key)[1] || listings.get(modelKeys(key)[1])?.input !== input)
      .map(([key, listing]) => `"${key}":${JSON.stringify(listing)}`);
    return `"${maker}":{\n${rows.sort().join(",\n")}}`;
  });
  const source = [CURRENT, RETIRED].map((name) => `${name} ${readJson(`${name}/package.json`).version}`).join(" and ");
  const asOf = new Date().toISOString().slice(0, 10);
  writeFileSync(TARGET, `{"asOf":"${asOf}","source":"${source}","makers":{\n${makers.join(",\n")}}}\n`);
} finally {
  rmSync(folder, { recursive: true });
}
