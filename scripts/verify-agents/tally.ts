import { isDeepStrictEqual } from "node:util";
import { formatCount } from "../../sim/format.ts";

const SHOWN_MISSES = 5;

export interface Comparison {
  name: string;
  real: unknown;
  ours: unknown;
}

/** Prints how many agree. A miss fails the command, unless the policy is known to simplify what is compared. */
export function tally(what: string, comparisons: Comparison[], { exact = true } = {}): void {
  const misses = comparisons.filter(({ real, ours }) => !isDeepStrictEqual(real, ours));
  const agreed = `${formatCount(comparisons.length - misses.length)} of ${formatCount(comparisons.length)} agree`;
  console.log(`  ${what}: ${agreed}${exact ? "" : " (simplified, so some may differ)"}`);
  if (!exact || misses.length === 0) return;
  process.exitCode = 1;
  for (const { name } of misses.slice(0, SHOWN_MISSES)) console.log(`    differs: ${name}`);
}
