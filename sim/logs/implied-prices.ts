import { sumOf } from "../sum.ts";
import { type Call, USAGE_PARTS, type Usage } from "./replay.ts";

const TOLERANCE = 0.01;
/** Below this share of its own size, a column says nothing that the others do not. */
const DEPENDENT = 1e-9;

/** The prices, in USD a million tokens, that explain a model's logged costs; `null` if no one set of prices does. */
export function impliedPrices(all: readonly Call[]): Usage | null {
  const calls = all.flatMap((call) => (call.cost === null || call.junk ? [] : { ...call, cost: call.cost * 1e6 }));
  if (calls.length === 0) return null;
  const parts = USAGE_PARTS.filter((part) => calls.some((call) => call[part] > 0));
  const dot = (a: keyof Usage, b: keyof Usage | "cost"): number => sumOf(calls, (call) => call[a] * call[b]);

  // Least squares, by eliminating each part in turn from the normal equations.
  const rows = parts.map((part) => [...parts, "cost" as const].map((other) => dot(part, other)));
  for (const [pivot, row] of rows.entries()) {
    if (row[pivot] <= DEPENDENT * dot(parts[pivot], parts[pivot])) return null;
    for (const other of rows) {
      const times = other === row ? 0 : other[pivot] / row[pivot];
      for (const [column, value] of row.entries()) other[column] -= times * value;
    }
  }
  const prices = { input: 0, cacheRead: 0, cacheWrite: 0, output: 0 };
  for (const [index, part] of parts.entries())
    prices[part] = Math.max(0, Number((rows[index][parts.length] / rows[index][index]).toFixed(4)));
  const explains = (call: Usage & { cost: number }): boolean =>
    Math.abs(sumOf(parts, (part) => call[part] * prices[part]) - call.cost) <= TOLERANCE * call.cost;
  return calls.every(explains) ? prices : null;
}
