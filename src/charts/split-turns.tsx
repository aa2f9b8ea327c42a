import { max, scaleLinear, scaleSqrt } from "d3";
import type { Compaction } from "../../sim/engine/steps.ts";
import { keepBudgetOf, turnBefore, turnsOf } from "../../sim/figures/turns.ts";
import { formatCount, formatPercent, formatTokens, plural } from "../../sim/format.ts";
import type { Run } from "../../sim/policy/run.ts";
import { GHOST } from "./ghost.tsx";
import { Line, type Point, Shapes } from "./marks.tsx";
import { policyLabel } from "./policy-style.ts";
import type { ChartSpec, Drawing, Frame, Label, Scale } from "./spec.ts";
import { type Timeline, timelineOf } from "./timeline.ts";
import { type Block, blocksOf, edgesOf, pathOf, placeOf } from "./turn-blocks.ts";

const [TURN, SPLIT, RATE, INK] = ["edge", "split", "accent", "ink"].map((name) => `var(--${name})`);
/** The pixels that a cut needs on average to have a mark, and that a figure needs beside the next. */
const MARK_ROOM = 9;
const FIGURE_ROOM = 64;

const PLACES = [
  { text: "splits a turn", shape: "diamond", midTurn: true },
  { text: "between turns", shape: "ring", midTurn: false },
] as const;

/** A compaction in view: the pixel of its step, and how many cuts and splits there have then been. */
interface Cut {
  step: Compaction;
  x: number;
  count: number;
  splits: number;
}

/** Those up to the right edge. Of those before the left edge only the last stays, for the rate that it leaves. */
function cutsOf({ run, xs, notable }: Timeline, { x, left, right }: Frame): Cut[] {
  const cuts: Cut[] = [];
  let [count, splits] = [0, 0];
  for (const index of notable) {
    const step = run.steps[index];
    if (step.type !== "compaction") continue;
    splits += Number(step.midTurn);
    const cut = { step, x: x(xs[index]), count: ++count, splits };
    if (cut.x > right) break;
    if (cut.x < left) cuts.length = 0;
    cuts.push(cut);
  }
  return cuts;
}

/** At most one every so many pixels, and always the last. */
function thinned(cuts: readonly Cut[], pixels: number): Cut[] {
  let free = Number.POSITIVE_INFINITY;
  const isClear = ({ x }: Cut): boolean => {
    if (x > free) return false;
    free = x - pixels;
    return true;
  };
  return cuts.toReversed().filter(isClear).reverse();
}

const rateOf = ({ splits, count }: Cut): number => splits / count;
const percentOf = (cut: Cut): string => formatPercent(rateOf(cut));

function RateLine({ cuts, frame, y, ...style }: { cuts: Cut[]; frame: Frame; y: Scale; color: string; dash?: string }) {
  const points = thinned(cuts, 1).map((cut): Point => [Math.max(frame.left, cut.x), y(rateOf(cut))]);
  const toEdge = points.slice(-1).map(([, level]): Point => [frame.right, level]);
  return <Line points={[...points, ...toEdge]} stepped {...style} />;
}

/** Each cut's walk back: a stroke from the compaction to where the cut fell, and a mark there. */
function Walks(props: { timeline: Timeline; cuts: Cut[]; frame: Frame; y: number; color: string }) {
  const { timeline, cuts, frame, y, color } = props;
  const walks = cuts.map(({ step, x }) => ({ step, x, to: frame.x(placeOf(timeline, step.firstKeptAt)) }));
  const d = walks.map(({ x, to }) => `M${x} ${y - 3}v6m0-3H${to}`).join("");
  return (
    <>
      <path d={d} fill="none" stroke={color} stroke-width="1.5" />
      {PLACES.map(({ shape, midTurn }) => (
        <Shapes
          key={shape}
          shape={shape}
          color={color}
          at={walks.filter(({ step }) => step.midTurn === midTurn).map(({ to }) => [to, y])}
        />
      ))}
    </>
  );
}

/** The rate in figures, after the cuts that change it and have room. A rate that never changes has its label. */
function Rates({ cuts, frame: { left, right }, y }: { cuts: Cut[]; frame: Frame; y(rate: number): number }) {
  const inView = cuts.filter(({ x }) => x >= left && x <= right - FIGURE_ROOM / 2);
  return thinned(inView, FIGURE_ROOM)
    .filter((cut, index, spaced) => percentOf(cut) !== percentOf(spaced[index - 1] ?? cuts[cuts.length - 1]))
    .map((cut) => (
      <text key={cut.count} class="halo" x={cut.x + 6} y={y(rateOf(cut))}>
        {percentOf(cut)}
      </text>
    ));
}

/** A few turns are a hundred times the rest, which would vanish on a linear scale. */
const sizeScale = (blocks: readonly Block[], budget: number, bottom: number, top: number): Scale =>
  scaleSqrt([0, Math.max(1, 1.2 * budget, max(blocks, ([, , size]) => size) ?? 0)], [bottom, top]).clamp(true);

/** The part of a split turn that is before the cut, as far as it is in view. */
function splitBy(timeline: Timeline, { firstKeptAt }: Compaction, { x, left }: Frame): Block {
  const turn = turnBefore(timeline.run, firstKeptAt);
  const [from, to] = [edgesOf(timeline)[turn], placeOf(timeline, firstKeptAt)].map((place) => Math.max(left, x(place)));
  return [from, to, to > left ? turnsOf(timeline.run).sizes[turn] : 0];
}

/** The rate so far in a lane of its own, above the turns and the cuts in them. */
function drawOne(timeline: Timeline, frame: Frame, ghost?: Timeline): Omit<Drawing, "formatY"> {
  const { run } = timeline;
  const { left, right, top, bottom } = frame;
  const laneEnd = top + 0.2 * (bottom - top);
  const rateY = scaleLinear([0, 1], [laneEnd, top - 3]);
  const budget = keepBudgetOf(run);
  const blocks = blocksOf(timeline, frame);
  const oldBudget = ghost ? keepBudgetOf(ghost.run) : null;
  const y = sizeScale(blocks, Math.max(budget ?? 0, oldBudget ?? 0), bottom, laneEnd + 6);
  const levelAt = (tokens: number): string => `M${left} ${y(tokens)}H${right}`;
  const cuts = cutsOf(timeline, frame);
  const before = ghost ? cutsOf(ghost, frame) : [];
  const marked = cuts.length * MARK_ROOM <= right - left ? cuts : [];
  const splitBlocks = marked.flatMap(({ step }) => (step.midTurn ? [splitBy(timeline, step, frame)] : []));
  const last = cuts.at(-1);

  const labels: Label[] = [{ text: "Tokens in a turn", y: bottom, color: TURN }];
  if (splitBlocks.length > 0) labels.push({ text: "Part cut off", y: bottom + 1, color: SPLIT });
  if (budget !== null) labels.push({ text: `Keep ${formatCount(budget)}`, y: y(budget), color: INK, dash: "4 3" });
  if (last) labels.push({ text: `${percentOf(last)} split so far`, y: rateY(rateOf(last)), color: RATE, dash: "" });
  if (ghost) labels.push({ text: "Before", y: oldBudget && oldBudget !== budget ? y(oldBudget) : laneEnd, ...GHOST });
  const note =
    run.compactions.length === 0 ? "No compactions, so no cuts" : marked !== cuts && "Zoom in to see each cut";
  const marks = (
    <>
      <path d={pathOf(blocks, y)} fill={TURN} />
      <path d={pathOf(splitBlocks, y, 0)} fill={SPLIT} />
      {budget !== null && <path d={levelAt(budget)} stroke={INK} stroke-dasharray="4 3" opacity="0.7" />}
      <Walks timeline={timeline} cuts={marked} frame={frame} y={bottom - 4} color={INK} />
      <path d={`M${left} ${rateY(0)}H${right}V${rateY(1)}H${left}z`} fill="var(--tint)" />
      {ghost && (
        <g class="ghost">
          {oldBudget !== null && oldBudget !== budget && <path d={levelAt(oldBudget)} stroke={GHOST.color} />}
          <RateLine cuts={before} frame={frame} y={rateY} {...GHOST} />
        </g>
      )}
      <RateLine cuts={cuts} frame={frame} y={rateY} color={RATE} />
      <Rates cuts={marked} frame={frame} y={(rate) => rateY(rate) + (rate < 0.5 ? -3 : 11)} />
      {note && (
        <text class="halo" x={left + 6} y={rateY(0.5) + 4}>
          {note}
        </text>
      )}
    </>
  );
  return { y, marks, labels };
}

/** A row of cuts for each policy and for the ghost, over the turns. Its rate is written at its end, and wherever it changes. */
function drawSeveral(timelines: readonly Timeline[], frame: Frame, ghost?: Timeline): Omit<Drawing, "formatY"> {
  const { left, right, top, bottom } = frame;
  const blocks = blocksOf(timelines[0], frame);
  const y = sizeScale(blocks, 0, bottom, top);
  const all = ghost ? [...timelines, ghost] : timelines;
  const height = (bottom - top + 6) / all.length;
  const labels: Label[] = [];
  const rows = all.map((timeline, index) => {
    const level = top - 6 + height * (index + 0.5);
    const cuts = cutsOf(timeline, frame);
    const last = cuts.at(-1);
    const label =
      index < timelines.length
        ? policyLabel(frame, timeline.run, index, level)
        : { text: "Before", y: level, ...GHOST };
    const { color } = label;
    labels.push({ ...label, text: `${label.text}: ${last ? percentOf(last) : "no cuts"}` });
    return (
      <g key={color}>
        <path d={`M${left} ${level}H${right}`} stroke={color} opacity="0.25" />
        <Walks timeline={timeline} cuts={thinned(cuts, MARK_ROOM)} frame={frame} y={level} color={color} />
        <Rates cuts={cuts} frame={frame} y={() => level + 3.5} />
      </g>
    );
  });
  return { y, labels, marks: [<path key="turns" d={pathOf(blocks, y)} fill={TURN} opacity="0.45" />, ...rows] };
}

const comparison = (splits: number, cuts: number): string =>
  `${formatCount(splits)} of ${plural(cuts, "cut")} ${splits === 1 ? "splits" : "split"} a turn`;

function nameTurn(run: Run, position: number): string {
  const turn = turnBefore(run, position);
  return `turn ${formatCount(turn + 1)}, of about ${plural(turnsOf(run).sizes[turn], "token")}`;
}

export const splitTurns: ChartSpec = {
  name: "splits",
  title: "Split turns",
  hint: (runs) =>
    runs.length > 1 ? "a block is a turn; a row is a policy" : "a block is a turn: one user message and the work on it",
  describe: (run) =>
    `${plural(turnsOf(run).starts.length, "turn")}; ${comparison(run.totals.midSpanCuts, run.totals.compactions)}.`,
  readout(run, index) {
    const step = run.steps[index];
    if (step.type === "compaction")
      return `the cut ${step.midTurn ? "splits" : "falls after"} ${nameTurn(run, step.firstKeptAt)}`;
    const passed = timelineOf(run, "request").notable.filter((each) => each <= index);
    const cuts = passed.map((each) => run.steps[each]).filter((each) => each.type === "compaction");
    const splits = cuts.filter((cut) => cut.midTurn).length;
    return `${nameTurn(run, step.stored)}${cuts.length > 0 ? `; so far ${comparison(splits, cuts.length)}` : ""}`;
  },
  draw(timelines, frame, ghost) {
    const drawing = timelines.length === 1 ? drawOne(timelines[0], frame, ghost) : drawSeveral(timelines, frame, ghost);
    const keys = PLACES.filter(({ midTurn }) =>
      timelines.some(({ run }) => run.compactions.some((cut) => cut.midTurn === midTurn)),
    ).map(({ text, shape }) => ({ text: `cut ${text}`, shape, color: INK }));
    const walk = keys.length > 0 ? [{ text: "kept", color: INK, dash: "" }] : [];
    return { ...drawing, formatY: formatTokens, keys: [...keys, ...walk] };
  },
};
