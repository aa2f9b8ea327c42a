import { cacheReuse } from "./cache-reuse.tsx";
import { contextSize } from "./context-size.tsx";
import { cost } from "./cost.tsx";
import type { ChartSpec } from "./spec.ts";
import { splitTurns } from "./split-turns.tsx";
import { survival } from "./survival.tsx";

/** Every chart of a run. Importing this fetches those that the first load leaves out. */
const CHARTS: ChartSpec[] = [contextSize, cacheReuse, splitTurns, cost, survival];

export const CHART_TITLES: Record<string, string> = Object.fromEntries(CHARTS.map(({ name, title }) => [name, title]));

export const chartNamed = (name: string | undefined): ChartSpec =>
  CHARTS.find((chart) => chart.name === name) ?? CHARTS[0];
