// Compacts early when a turn has just ended, and inside a turn only when
// it must.
import type { OwnTrigger } from "cutpoint";

const limit = (point: string, window: number) => Math.round(window * (point === "turnEnd" ? 0.6 : 0.9));

export const trigger: OwnTrigger = {
  fires: ({ point, tokens, window }) => tokens > limit(point, window),
  // These two are optional. They give the explanation, and the line on the chart.
  explain: ({ point, tokens, window }) => `${tokens} > ${limit(point, window)} at ${point}`,
  threshold: (window) => limit("turnEnd", window),
};
