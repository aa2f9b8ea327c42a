import type { Live } from "../../engine/live.ts";
import { lookbackLength } from "../../engine/measures.ts";
import { Provider } from "../../engine/provider/provider.ts";
import type { Request } from "../../engine/steps.ts";
import {
  atOnce,
  type Compactor,
  planSummary,
  splitTurnStart,
  summaryModel,
  summaryOf,
} from "../../policy/compaction.ts";
import { layOut } from "../../policy/layout.ts";
import { liveAt, type Run, type Setup, simulate } from "../../policy/run.ts";
import { createBlocks } from "../../policy/spec.ts";
import { type ScheduledCheck, withTrigger } from "./scope.ts";

interface Chance extends ScheduledCheck {
  /** How many requests come before it. */
  requests: number;
  /** The stored position at which a compaction here would cut. */
  firstKeptAt: number;
}

/** The context that a cut leaves. It is shared by all the lines whose last compaction cut there. */
interface Tail {
  live: Live;
  firstKeptAt: number;
  /** What its prompts are shorter by than those of the session that never compacts. */
  savedTokens: number;
  /** The price of the summary for the latest next cut asked about. */
  nextKeptAt: number | null;
  summaryPrice: number;
}

interface Chain {
  check: ScheduledCheck;
  earlier: Chain | null;
}

/** The cheapest way to a compaction at one check point, carried on from there with no other. */
interface Line {
  price: number;
  tail: Tail;
  provider: Provider;
  compactions: Chain | null;
}

export type Found = { price: number; schedule: ScheduledCheck[] } | { overflowsAt: number };

/**
 * Finds the cheapest schedule by dynamic programming. Pi's cut falls in the same place whatever was cut before, unless
 * that leaves nothing to cut, and a compaction leaves only the system prompt in the cache. So of all the ways to compact
 * at a check point, only the cheapest need go on. The setup must be within `scope.ts`.
 */
export function cheapestSchedule(setup: Setup): Found {
  return new Search(setup).run();
}

class Search {
  private readonly compactor: Compactor;
  /** Never sent a request: it holds the limit and the prices. */
  private readonly provider: Provider;
  /** The run that never compacts, on a model with no limit. Every line's prompts are tails of its prompts. */
  private readonly uncut: Run;
  private readonly whole: Live;
  private readonly chances: Chance[] = [];
  private lines: Line[];
  private newestTail: Tail;

  constructor(private readonly setup: Setup) {
    const surroundings = { findModel: setup.findModel, summaryTokens: setup.assume.summaryTokens, explains: false };
    this.compactor = { ...surroundings, blocks: createBlocks(setup.policy) };
    this.provider = new Provider(setup.model, setup.cache, 0, "first");
    const unlimited = { ...setup, model: { ...setup.model, limit: Number.POSITIVE_INFINITY } };
    const { cut } = this.compactor.blocks;
    this.uncut = simulate(
      withTrigger(unlimited, {
        fires: ({ at, point, requests, live, window, tokens }) => {
          const { firstKept } = atOnce(
            cut.find({ live, reason: "threshold", window, tokens, head: 0, midTurn: true, excess: 0 }),
          );
          this.chances.push({ at, point, requests, firstKeptAt: firstKept });
          return false;
        },
      }),
    );
    this.whole = liveAt(this.uncut, { context: this.uncut.context, stored: this.uncut.ledger.session.length });
    this.newestTail = { live: this.whole, firstKeptAt: 0, savedTokens: 0, nextKeptAt: null, summaryPrice: 0 };
    this.lines = [{ price: 0, tail: this.newestTail, provider: this.providerAfter(0), compactions: null }];
  }

  run(): Found {
    let next = 0;
    for (const [index, request] of this.uncut.requests.entries()) {
      while (this.chances[next]?.requests === index) this.compactAt(this.chances[next++]);
      this.send(request);
      if (this.lines.length === 0) return { overflowsAt: request.at };
    }
    const best = this.lines.reduce((cheapest, line) => (line.price < cheapest.price ? line : cheapest));
    const schedule: ScheduledCheck[] = [];
    for (let link = best.compactions; link; link = link.earlier) schedule.push(link.check);
    return { price: best.price, schedule: schedule.reverse() };
  }

  private send({ promptTokens, stored, time, output }: Request): void {
    const { lines } = this;
    const { prefillRate } = this.setup.model;
    const { inputLimit, prices } = this.provider;
    // A cache looks only at differences between positions, so every line can use the uncut session's.
    const positions = lookbackLength(this.whole, stored);
    let kept = 0;
    for (const line of lines) {
      const tokens = promptTokens - line.tail.savedTokens;
      if (tokens > inputLimit) continue;
      const receipt = line.provider.request(tokens, positions, time, output);
      line.price += prefillRate > 0 ? (tokens - receipt.cacheRead) / prefillRate : prices.cost(receipt);
      lines[kept++] = line;
    }
    lines.length = kept;
  }

  private compactAt({ at, point, requests, firstKeptAt }: Chance): void {
    let best: Line | null = null;
    let price = Number.POSITIVE_INFINITY;
    // Newest first: those are the likelier winners, and a line that is dearer before its summary needs no pricing.
    for (let index = this.lines.length - 1; index >= 0; index--) {
      const line = this.lines[index];
      if (line.price >= price || line.tail.firstKeptAt >= firstKeptAt) continue;
      const total = line.price + this.summaryPrice(line.tail, firstKeptAt);
      if (total >= price) continue;
      best = line;
      price = total;
    }
    if (!best) return;
    if (this.newestTail.firstKeptAt !== firstKeptAt) this.newestTail = this.tailFrom(firstKeptAt);
    const compactions = { check: { at, point }, earlier: best.compactions };
    this.lines.push({ price, tail: this.newestTail, provider: this.providerAfter(requests), compactions });
  }

  private summaryPrice(tail: Tail, firstKeptAt: number): number {
    if (tail.nextKeptAt === firstKeptAt) return tail.summaryPrice;
    const { compactor, setup } = this;
    const model = summaryModel(compactor, setup);
    const { live } = tail;
    const firstKept = firstKeptAt - tail.firstKeptAt;
    const turnStart = splitTurnStart(live, 0, firstKept, true);
    const plan = atOnce(planSummary(compactor, setup, { live, from: 0, firstKept, turnStart }));
    tail.nextKeptAt = firstKeptAt;
    tail.summaryPrice = 0;
    for (const call of this.provider.price(plan && "calls" in plan ? plan.calls : [], model, 0, 0)) {
      if (this.setup.model.prefillRate === 0) tail.summaryPrice += call.cost;
      else if (model.prefillRate > 0) tail.summaryPrice += call.input / model.prefillRate;
    }
    return tail.summaryPrice;
  }

  private tailFrom(firstKeptAt: number): Tail {
    const { whole, compactor } = this;
    const preparation = { live: whole, from: 0, turnStart: null, firstKept: firstKeptAt };
    const summary = summaryOf(compactor, preparation, { tokens: this.setup.assume.summaryTokens });
    const live = whole.with(layOut(compactor.blocks.layout, preparation, [], [summary], true));
    return {
      live,
      firstKeptAt,
      savedTokens: whole.promptTokens - live.promptTokens,
      nextKeptAt: null,
      summaryPrice: 0,
    };
  }

  /** The cache after so many requests and then a compaction: the system prompt, as of the last request. */
  private providerAfter(requests: number): Provider {
    const { tokens } = this.uncut.system;
    const provider = new Provider(this.setup.model, this.setup.cache, tokens, "first");
    if (requests === 0) return provider;
    provider.request(tokens + 1, 0, this.uncut.requests[requests - 1].time, 0);
    provider.changePrefix(tokens, "compaction");
    return provider;
  }
}
