// Every model that its maker lists a price for. The page loads this only with a log.
import prices from "../../../presets/prices.generated.json" with { type: "json" };
import { findModel } from "./catalog.ts";
import type { Model } from "./model.ts";
import { matchModel, modelKeys } from "./model-ids.ts";

export type Rates = Pick<Model, "input" | "output" | "cacheRead" | "cacheWrite"> &
  Partial<Pick<Model, "tierAbove" | "tierInput" | "tierOutput">>;

/** Its own rates are those of the list's day, which is the day that generated conversations are priced on. */
export interface Listing extends Rates {
  window?: number;
  /** What "priority", "flex" and the like multiply its prices by. */
  services?: Record<string, number>;
  /** Where its price has changed or is due to: each price with the day on which it began, oldest first. */
  history?: (Rates & { from: string })[];
}

export const PRICE_LIST = { asOf: prices.asOf, source: prices.source };

const LISTINGS = new Map(
  Object.entries(prices.makers as Record<string, Record<string, Listing>>).flatMap(([maker, listings]) =>
    Object.entries(listings).map(([key, listing]) => [key, { key, maker, listing }] as const),
  ),
);

/** The list has no tokenizers and no cache rules, so a model is assumed to share those of a preset of its family. */
const FAMILIES = [
  [/^claude-(haiku-[5-9]|opus-4-[7-9]|(opus|sonnet)-[5-9]|fable|mythos)/, "claude-sonnet-5-5"],
  [/^claude/, "claude-sonnet-4-5"],
  [/^gemini/, "gemini-3.1-pro-preview"],
  [/^deepseek/, "deepseek-v4-pro"],
] as const;

/** For a model whose window no source gives. A log that outgrows it corrects it. */
const USUAL_WINDOW = 200_000;
const NO_TIER = { tierAbove: 0, tierInput: 1, tierOutput: 1 };

const figuresOf = ({ input, output, cacheRead, cacheWrite, tierAbove, tierInput, tierOutput }: Rates) => ({
  input,
  output,
  cacheRead: cacheRead || input,
  cacheWrite,
  ...(tierAbove ? { tierAbove, tierInput: tierInput ?? 1, tierOutput: tierOutput ?? 1 } : NO_TIER),
});

/** A model with these prices, or with none, and the rules that its family or its price for writes suggests. */
export function modelWith(name: string, listing: Listing, family = name): Model {
  const { window = USUAL_WINDOW, cacheWrite } = listing;
  const [, sibling = cacheWrite > 0 ? "gpt-6.2-sol" : "gpt-5.5"] = FAMILIES.find(([ids]) => ids.test(family)) ?? [];
  const sizes = { window, limit: window, listedWindow: listing.window ?? 0, overflow: "input" } as const;
  return { ...findModel(sibling), ...figuresOf(listing), ...sizes, name };
}

const entryOf = (id: string) =>
  modelKeys(id)
    .map((key) => LISTINGS.get(key))
    .find(Boolean);

/** The model with exactly this id, but for a provider's prefix and a date. A preset keeps its own figures. */
export function listedModel(id: string): Model | null {
  const [preset, found] = [matchModel(id), entryOf(id)];
  if (preset || !found) return preset;
  const { key, maker, listing } = found;
  // Only Anthropic writes its versions with dashes.
  const name = maker === "anthropic" ? key : key.replace(/(?<!\d\d)(?<=\d)-(?=\d(?!\d))/, ".");
  return modelWith(name, listing);
}

/** The price that a model had on a day, such as "2026-07-20"; `undefined` if it has only ever had one. */
export const priceOn = (id: string, day: string) => entryOf(id)?.listing.history?.findLast(({ from }) => from <= day);

/** A listed model at its price of that day. */
export function asPricedOn(model: Model, day: string): Model {
  const price = priceOn(model.name, day);
  return price && price !== priceOn(model.name, PRICE_LIST.asOf) ? { ...model, ...figuresOf(price) } : model;
}

/** `null` if the list has no price for that service. */
export function serviceFactor(id: string, service: string): number | null {
  const services = entryOf(id)?.listing.services ?? {};
  return Object.hasOwn(services, service) ? services[service] : null;
}
