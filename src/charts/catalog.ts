import { cacheReuse, idealCacheReuse } from "./cache-reuse.tsx";
import { contextSize } from "./context-size.tsx";
import { cost } from "./cost.tsx";
import type { ChartSpec } from "./spec.ts";
import { splitTurns } from "./split-turns.tsx";
import { survival } from "./survival.tsx";

/** Every chart of a run. Importing this fetches those that the first load leaves out. */
const CHARTS: ChartSpec[] = [contextSize, cacheReuse, splitTurns, cost, survival];

export const CHART_TITLES: Record<string, string> = Object.fromEntries(CHARTS.map(({ name, title }) => [name, title]));

/** `reuse` is a link's field of that name. */
export function chartNamed(name: string | undefined, reuse?: string): ChartSpec {
  const chart = CHARTS.find((each) => each.name === name) ?? CHARTS[0];
  return chart === cacheReuse && reuse === "ideal" ? idealCacheReuse : chart;
}
