// Every model that its maker lists a price for. The page loads this only with a log.
import prices from "../../../presets/prices.generated.json" with { type: "json" };
import { findModel } from "./catalog.ts";
import type { Model } from "./model.ts";
import { matchModel, modelKeys } from "./model-ids.ts";

export interface Listing
  extends Pick<Model, "window" | "input" | "output" | "cacheRead" | "cacheWrite">,
    Partial<Pick<Model, "tierAbove" | "tierInput" | "tierOutput">> {
  /** What "priority", "flex" and the like multiply its prices by. */
  services?: Record<string, number>;
}

export const PRICE_LIST = { asOf: prices.asOf, source: prices.source };

const LISTINGS = new Map(
  Object.entries(prices.makers as Record<string, Record<string, Listing>>).flatMap(([maker, listings]) =>
    Object.entries(listings).map(([key, listing]) => [key, { key, maker, ...listing }] as const),
  ),
);

/** The list has no cache rules, so a model is assumed to share those of a preset by the same maker. */
const RULES_BY_MAKER: Record<string, string> = {
  anthropic: "claude-sonnet-4-5",
  google: "gemini-3.1-pro-preview",
  deepseek: "deepseek-v4-pro",
};

/** A model with these prices, or with none, and the cache that its maker or its price for writes suggests. */
export function modelWith(name: string, listing: Listing, maker = ""): Model {
  const { services: _, ...figures } = listing;
  const rules = findModel(RULES_BY_MAKER[maker] ?? (figures.cacheWrite > 0 ? "gpt-6.2-sol" : "gpt-5.5"));
  const plain = { tierAbove: 0, tierInput: 1, tierOutput: 1, overflow: "input", warmable: "never" } as const;
  const cacheRead = figures.cacheRead || figures.input;
  return { ...rules, ...plain, ...figures, cacheRead, limit: figures.window, listedWindow: figures.window, name };
}

const listingOf = (id: string) =>
  modelKeys(id)
    .map((key) => LISTINGS.get(key))
    .find(Boolean);

/** The model with exactly this id, but for a provider's prefix and a date. A preset keeps its own figures. */
export function listedModel(id: string): Model | null {
  const [preset, found] = [matchModel(id), listingOf(id)];
  if (preset || !found) return preset;
  const { key, maker, ...listing } = found;
  // Only Anthropic writes its versions with dashes.
  const name = maker === "anthropic" ? key : key.replace(/(?<!\d\d)(?<=\d)-(?=\d(?!\d))/, ".");
  return modelWith(name, listing, maker);
}

/** `null` if the list has no price for that service. */
export function serviceFactor(id: string, service: string): number | null {
  const services = listingOf(id)?.services ?? {};
  return Object.hasOwn(services, service) ? services[service] : null;
}
