import { inputLimit } from "../../sim/engine/provider/provider.ts";
import type { Moment, Step } from "../../sim/engine/steps.ts";
import { CONTENT_LABELS, CONTENTS, compositionOf } from "../../sim/figures/composition.ts";
import { formatCount, formatPercent, formatTokens, plural } from "../../sim/format.ts";
import { liveAt, peakOf } from "../../sim/policy/run.ts";
import { withGhost } from "./ghost.tsx";
import { Line, type Point, policyLines, Shapes, Stack, stackLabels, yScale } from "./marks.tsx";
import { policyLabel } from "./policy-style.ts";
import type { ChartSpec, Frame, Label, Scale } from "./spec.ts";
import { columnsOf, heldToEnd, stepsWhere, type Timeline } from "./timeline.ts";

const COLORS = CONTENTS.map((content) => `var(--${content})`);
/** A window this many times the peak is named but not drawn, or the run would be a sliver. */
const FAR_ABOVE = 3;

interface Sample {
  x: number;
  tokens: number;
  moment: Pick<Moment, "context" | "stored">;
}

/** The largest and smallest prompt of each column, so that no peak or cut is lost however long the run. */
function samplesOf(timeline: Timeline, frame: Frame): Sample[] {
  const { x } = frame;
  const { run, xs } = timeline;
  const samples: Sample[] = [];
  for (const { from, to } of columnsOf(timeline, x, 3)) {
    const seen: Sample[] = [];
    let low = 0;
    let high = 0;
    const see = (index: number, tokens: number, moment: Sample["moment"]) => {
      const isLow = !(tokens >= seen[low]?.tokens);
      const isHigh = !(tokens <= seen[high]?.tokens);
      if (isLow) low = seen.length;
      if (isHigh) high = seen.length;
      if (isLow || isHigh) seen.push({ x: xs[index], tokens, moment });
    };
    for (let index = from; index < to; index++) {
      const step = run.steps[index];
      if (step.type === "request") see(index, step.promptTokens, step);
      if (step.type !== "compaction") continue;
      see(index, step.promptBefore, { context: step.before, stored: step.stored });
      see(index, step.promptAfter, step);
    }
    const onlyGrows = low === 0 && high === seen.length - 1 && seen[high].tokens < 1.05 * seen[low].tokens;
    samples.push(...seen.filter((_, index) => index === high || (index === low && !onlyGrows)));
  }
  for (const sample of samples) sample.x = x(sample.x);
  return heldToEnd(samples, timeline, frame);
}

/** A limit drawn across the chart. It changes if the model does. */
interface Level {
  name: string;
  read(step: Step): number | null;
  color: string;
  dash: string;
}

const WINDOW: Level = { name: "Window", read: (step) => step.model.window, color: "var(--ink)", dash: "" };
const LIMIT: Level = { name: "Limit", read: (step) => inputLimit(step.model), color: "var(--bad)", dash: "" };
const THRESHOLD: Level = { name: "Trigger", read: (step) => step.threshold, color: "var(--ink)", dash: "4 3" };

function drawLevel({ name, read, ...style }: Level, { run, xs }: Timeline, frame: Frame, y: Scale) {
  let tokens = run.steps.length > 0 ? read(run.steps[0]) : null;
  if (tokens === null) return [];
  const points: Point[] = [[frame.left, y(tokens)]];
  for (const [index, step] of run.steps.entries()) {
    if (step.type !== "event" || frame.x(xs[index]) > frame.right) continue;
    tokens = read(step) ?? tokens;
    points.push([Math.max(frame.left, frame.x(xs[index])), y(tokens)]);
  }
  points.push([frame.right, y(tokens)]);
  return {
    line: <Line key={name} points={points} {...style} stepped width={1} />,
    label: { text: `${name} ${formatCount(tokens)}${y(tokens) < 0 ? " ↑" : ""}`, y: y(tokens), ...style },
  };
}

function Moments({ timeline, frame, y, color }: { timeline: Timeline; frame: Frame; y: Scale; color: string }) {
  const { run, xs } = timeline;
  const place = (test: (step: Step) => boolean, lift: number) =>
    stepsWhere(timeline, frame.x, 4, test).map((index): Point => {
      const step = run.steps[index];
      const tokens = "promptBefore" in step ? step.promptBefore : "promptTokens" in step ? step.promptTokens : 0;
      return [frame.x(xs[index]), y(tokens) - lift];
    });
  return (
    <g>
      <Shapes shape="down" at={place((step) => step.type === "compaction", 6)} color={color} />
      <Shapes shape="cross" at={place((step) => step.type === "request" && !step.accepted, 0)} color="var(--bad)" />
    </g>
  );
}

function layerLabels(rows: { values: number[] }[], y: Scale): Label[] {
  const last = rows.at(-1)?.values ?? [];
  const layers = CONTENTS.map((content, layer) => ({
    text: CONTENT_LABELS[content],
    color: COLORS[layer],
    value: last[layer],
  }));
  return stackLabels(layers, y).filter((_, layer) => rows.some(({ values }) => values[layer] > 0));
}

export const contextSize: ChartSpec = {
  name: "context",
  title: "Context size",
  hint: () => "tokens in the context, step by step",
  describe: (run) =>
    `The largest request is ${plural(run.totals.peakPromptTokens, "token")} in a window of ${formatCount(run.setup.model.window)}, with ${plural(run.totals.compactions, "compaction")} and ${plural(run.totals.rejected, "rejected request")}.`,
  readout(run, index) {
    const step = run.steps[index];
    if (step.type === "compaction")
      return `compaction: ${formatCount(step.promptBefore)} → ${plural(step.promptAfter, "token")}`;
    const live = liveAt(run, step);
    const parts = compositionOf(live);
    const largest = CONTENTS.toSorted((a, b) => parts[b] - parts[a]).slice(0, 4);
    const shares = largest.map(
      (part) => `${CONTENT_LABELS[part].toLowerCase()} ${formatPercent(parts[part] / live.promptTokens)}`,
    );
    return `${plural(live.promptTokens, "token")}: ${shares.join(", ")}`;
  },
  draw(timelines, frame, ghost) {
    const [first] = timelines;
    const { model } = first.run.setup;
    const peak = Math.max(1, ghost ? peakOf(ghost.run) : 0, ...timelines.map(({ run }) => peakOf(run)));
    const y = yScale(frame, 1.04 * (model.window > FAR_ABOVE * peak ? peak : Math.max(peak, model.window)));
    const samples = timelines.map((timeline) => samplesOf(timeline, frame));
    const lineOf = (own: Sample[]) => own.map(({ x, tokens }): Point => [x, y(tokens)]);
    const alone = timelines.length === 1;
    const rows = (alone ? samples[0] : []).map(({ x, moment }) => {
      const parts = compositionOf(liveAt(first.run, moment));
      return { x, values: CONTENTS.map((content) => parts[content]) };
    });
    const labels = alone
      ? layerLabels(rows, y)
      : timelines.map(({ run }, index) => policyLabel(frame, run, index, y(samples[index].at(-1)?.tokens ?? 0)));
    const keys: Omit<Label, "y">[] = [];
    if (timelines.some(({ run }) => run.totals.compactions > 0))
      keys.push({ text: "compaction", color: "var(--ink)", shape: "down" });
    if (timelines.some(({ run }) => run.totals.rejected > 0))
      keys.push({ text: "rejected", color: "var(--bad)", shape: "cross" });
    const levels = [
      WINDOW,
      ...(inputLimit(model) === model.window ? [] : [LIMIT]),
      ...(alone ? [THRESHOLD] : []),
    ].flatMap((level) => drawLevel(level, first, frame, y));
    const marks = (
      <>
        {!alone && policyLines(frame, samples.map(lineOf))}
        {levels.map(({ line }) => line)}
        {timelines.map((timeline, index) => (
          <Moments
            key={frame.pens[index].color}
            frame={frame}
            y={y}
            timeline={timeline}
            color={alone ? "var(--ink)" : frame.pens[index].color}
          />
        ))}
      </>
    );
    labels.push(...levels.map(({ label }) => label));
    return withGhost(
      { y, formatY: formatTokens, areas: <Stack rows={rows} colors={COLORS} y={y} />, marks, labels, keys },
      ghost && lineOf(samplesOf(ghost, frame)),
    );
  },
};
