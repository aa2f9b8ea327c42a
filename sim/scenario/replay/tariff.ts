import { Kind } from "../../conversation/conversation.ts";
import { asPricedOn, listedModel, serviceFactor } from "../../engine/provider/listed-models.ts";
import { isPriced, type Model } from "../../engine/provider/model.ts";
import { costAt, type Prices, priceListOf, scaled } from "../../engine/provider/prices.ts";
import { type Call, callsOf, promptOf, type Replay, USAGE_PARTS } from "../../logs/replay.ts";
import { onceEach, Recent } from "../../memo.ts";
import { loggedModel, UNLISTED } from "./logged-model.ts";

/** In USD. A cost is `null` if any of its calls has no price, or no usable count. */
export interface Bill {
  /** Every call that the session paid for: abandoned branches and logged summaries too. */
  cost: number | null;
  subAgents: { requests: number; cost: number | null };
  /** The models that have no price. */
  unpriced: string[];
}

const PRICE_NAMES = [...USAGE_PARTS, "tierAbove"] as const;

/** Prices each of a log's calls: its model on its day, times its service and its region. A logged cost wins. */
class Tariff {
  /** By id, and then by day. */
  private readonly models = new Map<string | null, Map<string | undefined, Model | null>>();
  /** Below 1 where the log states a total that is less than its calls come to. */
  private discount = 1;
  readonly bill: Bill;

  constructor(
    private readonly replay: Replay,
    private readonly own: Model | null,
  ) {
    const { statedCost } = replay.recorded;
    const itemized = statedCost === undefined ? null : this.sum(callsOf(replay.recorded).filter(({ payer }) => !payer));
    if (statedCost !== undefined && itemized) this.discount = Math.min(1, statedCost / itemized);
    this.bill = this.addUp();
  }

  costOf(call: Call): number | null {
    if (call.cost !== null) return call.cost * this.discount;
    const prices = call.junk ? null : this.listPricesOf(call);
    if (!prices) return promptOf(call) + call.output === 0 && !call.junk ? 0 : null;
    return costAt(prices, call) * this.discount;
  }

  /** USD a token, such that the call comes to its cost. Without a list, every token is taken to cost the same. */
  pricesOf(call: Call): Prices {
    const prices = this.listPricesOf(call) ?? { input: 1, cacheRead: 1, cacheWrite: 1, output: 1 };
    return scaled(prices, (this.costOf(call) ?? 0) / (costAt(prices, call) || 1));
  }

  private addUp(): Bill {
    const { recorded, conversation } = this.replay;
    const calls = callsOf(recorded);
    const [own, delegated] = [undefined, "sub-agent"].map((payer) => calls.filter((call) => call.payer === payer));
    const isUnlogged = calls.length === 0 && conversation.kind.includes(Kind.Answer);
    const [cost, delegatedCost] = [this.sum(own), this.sum(delegated)];
    const inDoubt = cost === null || delegatedCost === null ? [...own, ...delegated] : [];
    const unpriced = inDoubt.filter((call) => !call.junk && this.costOf(call) === null);
    return {
      cost: recorded.statedCost ?? (isUnlogged ? null : cost),
      subAgents: { requests: delegated.filter(({ purpose }) => !purpose).length, cost: delegatedCost },
      unpriced: [...new Set(unpriced.map(({ model }) => model ?? "an unnamed model"))],
    };
  }

  private sum(calls: readonly Call[]): number | null {
    let total = 0;
    for (const call of calls) total += this.costOf(call) ?? Number.NaN;
    return Number.isNaN(total) ? null : total;
  }

  listPricesOf(call: Call): Prices | null {
    const { model: id, day } = call;
    const byDay = this.models.get(id) ?? new Map<string | undefined, Model | null>();
    if (!byDay.has(day)) this.models.set(id, byDay.set(day, this.modelOf(id, day)));
    const model = byDay.get(day);
    if (!model) return null;
    const factorOf = (service: string | false | undefined): number =>
      (service && serviceFactor(id ?? "", service)) || 1;
    const factor = factorOf(call.service) * factorOf(call.isRegional && "regional");
    const short = priceListOf(model, "short").at(promptOf(call));
    const long = priceListOf(model, "long").at(promptOf(call));
    const longShare = call.cacheWrite > 0 ? Math.min(1, (call.cacheWrite1h ?? 0) / call.cacheWrite) : 0;
    const prices = scaled(short, factor);
    prices.cacheWrite += longShare * (long.cacheWrite - short.cacheWrite) * factor;
    return prices;
  }

  private modelOf(id: string | null, day: string | undefined): Model | null {
    const { own, replay } = this;
    const listed = id === null ? null : listedModel(id);
    // Prices that the user has typed hold on every day.
    if (listed && listed.name === own?.name && PRICE_NAMES.some((name) => own[name] !== listed[name])) return own;
    const model = listed && listed.name === own?.name ? own : listed;
    if (model) return day ? asPricedOn(model, day) : model;
    return id === replay.model && own?.name === UNLISTED && isPriced(own) ? own : null;
  }

  /** The services that the log used and the list has no price for. They are billed as standard. */
  get unpricedServices(): string[] {
    const calls = callsOf(this.replay.recorded).filter(
      ({ cost, model, service }) => cost === null && service && serviceFactor(model ?? "", service) === null,
    );
    return [...new Set(calls.flatMap(({ service }) => service ?? []))];
  }
}

export type { Tariff };

/** The log's own model, and the one that the user is changing. */
const tariffsOf = onceEach((_replay: Replay) => new Recent<Model | null, Tariff>(2));

/** A log, priced once. `own` is its model as the user has it, which is how an unlisted one gets a price. */
export function tariffOfLog(replay: Replay, own: Model | null = loggedModel(replay)): Tariff {
  const known = tariffsOf(replay);
  return known.get(own) ?? known.keep(own, new Tariff(replay, own));
}
