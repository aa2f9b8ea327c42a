// What a slider would do to the bill, drawn along its track. It is a sweep of one setting, on a worker of its own.
import "./bill-curve.css";
import { extent, line, range, scaleLinear } from "d3";
import { useMemo } from "preact/hooks";
import type { Status } from "../../../sim/compare/comparison.ts";
import { planSweep, withOnlyPolicy } from "../../../sim/compare/sweep/plan.ts";
import { runSweep } from "../../../sim/compare/sweep/run-sweep.ts";
import { FIGURES, type Figure, priceFigureOf } from "../../../sim/figures/figures.ts";
import { formatCount } from "../../../sim/format.ts";
import { hasCode } from "../../../sim/policy/spec.ts";
import { withSetting } from "../../../sim/scenario/settings.ts";
import type { NumberParam } from "../../../sim/settings/param.ts";
import { useWork, work } from "../../app/app.ts";
import { attempt } from "../../stage/attempt.ts";
import { isLong } from "../../stage/runs.ts";
import { focusedPolicy, type State } from "../../stage/stage.ts";
import { useAfterPause } from "../use-after-pause.ts";
import { NOTCHES, trackOf } from "./notches.ts";

const STRIDE = 5;
const PAUSE_MS = 400;
/** The curve is as high as this share of the bill at least, so that a change of a few cents looks flat. */
const LEAST_SPAN = 0.25;
const TROUBLES: Record<Status, "fails" | "thrashes" | null> = {
  ok: null,
  thrashing: "thrashes",
  failing: "fails",
  starved: "fails",
  error: "fails",
};

interface Curve {
  /** A price is NaN where work is left undone. */
  points: { notch: number; price: number; trouble: (typeof TROUBLES)[Status] }[];
  figure: Figure;
}

let worker: ReturnType<typeof import("../../workers/start.ts").startWorker> | undefined;

async function curveOf(state: State, path: string, param: NumberParam, signal: AbortSignal): Promise<Curve | null> {
  const focus = focusedPolicy(state);
  const run = state.runs[focus];
  // Forty runs of these would keep a core busy for many seconds after every change.
  if (hasCode(run.setup.policy) || isLong(4 * run.setup.conversation.length)) return null;
  const { startWorker, sweepOpener } = await import("../../workers/start.ts");
  worker ??= startWorker();
  const { valueAt, notchOf } = trackOf(param);
  const values = [...new Set(range(0, NOTCHES + 1, STRIDE).map(valueAt))];
  // A log's words take long to copy, and no built-in block reads them.
  const logs = state.log ? [{ ...run.setup.conversation, text: { type: "none" } } as const] : [];
  const sweep = planSweep(withOnlyPolicy(state.scenario, focus), {
    vary: [[path, values]],
    seeds: 1,
    logs,
    facts: false,
  });
  const { points } = await runSweep(sweep, { workers: [sweepOpener(worker)], signal });
  const price = priceFigureOf(run);
  return {
    figure: FIGURES[price],
    points: points.map((point, index) => ({
      notch: notchOf(values[index]),
      price: point.finishes ? point.mean(price) : Number.NaN,
      trouble: TROUBLES[point.status],
    })),
  };
}

/** The stretches of the track that fail or thrash, each reaching halfway to the next point. */
function troublesOf({ points }: Curve) {
  const stretches: { trouble: string; from: number; to: number }[] = [];
  points.forEach(({ notch, trouble }, index) => {
    const [before, after] = [points[index - 1], points[index + 1]];
    const to = after ? (notch + after.notch) / 2 : NOTCHES;
    if (trouble && trouble === before?.trouble) stretches[stretches.length - 1].to = to;
    else if (trouble) stretches.push({ trouble, from: before ? (before.notch + notch) / 2 : 0, to });
  });
  return stretches;
}

function Drawn({ curve, param }: { curve: Curve; param: NumberParam }) {
  const { points } = curve;
  const { label, format } = curve.figure;
  const { valueAt } = trackOf(param);
  const [low, high] = extent(points, ({ price }) => price);
  // Thrashing can cost ten times as much, which would flatten all that one might choose.
  const [, soundHigh = high] = extent(points, ({ price, trouble }) => (trouble ? undefined : price));
  const y = scaleLinear([low ?? 0, Math.max(soundHigh ?? 1, (1 + LEAST_SPAN) * (low ?? 0)) || 1], [0.85, 0.1]);
  const path = line<Curve["points"][0]>(
    ({ notch }) => notch,
    ({ price }) => y(price),
  ).defined(({ price }) => price >= 0);
  const troubles = troublesOf(curve);
  const cheapest = points.find(({ price }) => price === low);
  const words = [
    cheapest &&
      high !== undefined &&
      `From ${format(cheapest.price)}, at ${formatNumber(valueAt(cheapest.notch))}, to ${format(high)}.`,
    ...troubles.map(
      ({ trouble, from, to }) => `It ${trouble} from ${formatNumber(valueAt(from))} to ${formatNumber(valueAt(to))}.`,
    ),
  ];
  const share = (notch: number): string => `${(100 * notch) / NOTCHES}%`;
  return (
    <div role="img" aria-label={`${label} along this slider. ${words.filter(Boolean).join(" ")}`}>
      {troubles.map(({ trouble, from, to }) => (
        <span key={from} class={trouble} style={{ left: share(from), width: share(to - from) }}>
          {to - from > NOTCHES / 5 && trouble}
        </span>
      ))}
      <svg viewBox={`0 0 ${NOTCHES} 1`} preserveAspectRatio="none" aria-hidden="true">
        <path d={path(points) ?? ""} />
      </svg>
      {cheapest && soundHigh !== undefined && (
        <small>
          {label} {format(cheapest.price)}
          {format(soundHigh) !== format(cheapest.price) && ` to ${format(soundHigh)}`}
        </small>
      )}
    </div>
  );
}

const formatNumber = (value: number): string => (Number.isInteger(value) ? formatCount(value) : String(value));

export function BillCurve({ path, param }: { path: string; param: NumberParam }) {
  const scenario = useWork((state) => state.scenario);
  const focus = useWork(focusedPolicy);
  const mark = useWork(({ log }) => log?.mark);
  const own = path.replace(/^policies\.\d+/, "policies.0");
  // Its own value is left out of the question, so the curve stands still under its slider.
  const question = useMemo(
    () => JSON.stringify([mark, attempt(() => withSetting(withOnlyPolicy(scenario, focus), own, param.default)).value]),
    [scenario, focus, mark],
  );
  const { result, isCurrent } = useAfterPause(
    question,
    (signal) => curveOf(work.getState(), own, param, signal),
    PAUSE_MS,
  );
  const drawn = useMemo(() => result && <Drawn curve={result} param={param} />, [result]);
  return <div class={isCurrent ? "bill-curve" : "bill-curve outdated"}>{drawn}</div>;
}
