import { assumptionParams } from "../../engine/assumptions.ts";
import type { Replay } from "../../logs/replay.ts";
import { promptOf } from "../../logs/replay.ts";
import type { PolicySpec } from "../../policy/spec.ts";
import { followCompactions } from "../../scenario/replay/misses.ts";
import { sum, sumOf } from "../../sum.ts";
import { estimateFrom } from "../comparison.ts";

// What an agent read after its real compactions, as the prompt's growth after each less its growth before.

const REQUESTS = 20;
/** With fewer, one burst of reading would decide. */
const LEAST_COMPACTIONS = 10;

/** For each compaction that has enough requests on both sides, and no other among them. */
export function extraGrowth(replay: Replay): number[] {
  const { requests } = replay.recorded;
  const follows = followCompactions(replay);
  const grown = (from: number): number => promptOf(requests[from + REQUESTS]) - promptOf(requests[from]);
  return follows.flatMap((isFirst, at) => {
    if (!isFirst || at <= REQUESTS || at + REQUESTS >= requests.length || requests[at].payer) return [];
    const isAlone = follows.slice(at - REQUESTS, at + REQUESTS + 1).filter(Boolean).length === 1;
    return isAlone ? grown(at) - grown(at - REQUESTS - 1) : [];
  });
}

/** The `bearings` that some logs show, if they have enough compactions and clearly show another than the usual. */
export function bearingsShown(replays: readonly Replay[], { layout }: PolicySpec): number | null {
  const extra = replays.flatMap(extraGrowth);
  if (extra.length < LEAST_COMPACTIONS) return null;
  const squares = sumOf(extra, (each) => each * each);
  const { mean, margin } = estimateFrom(extra.length, sum(extra), squares);
  const shown = Math.max(0, Math.round((mean + Number(layout.reinjected)) / 1000) * 1000);
  return Math.abs(shown - assumptionParams.bearings.default) > (margin ?? 0) ? shown : null;
}
