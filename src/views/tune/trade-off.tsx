import { extent } from "d3";
import type { Comparison } from "../../../sim/compare/comparison.ts";
import { agentsOf, isSound, type Loss, paretoFront, usualLoss } from "../../../sim/compare/sweep/front.ts";
import { describePoint, formatEstimate } from "../../../sim/compare/sweep/report.ts";
import { FIGURES } from "../../../sim/figures/figures.ts";
import { setFields } from "../../app/app.ts";
import { textWidth } from "../../charts/screen.ts";
import type { Area } from "../../charts/spec.ts";
import { Fold } from "../controls/setting-list.tsx";
import { Segmented } from "../segmented.tsx";
import { TextTable } from "../text-table.tsx";
import { Axes, Dot, measureAxis, Plot } from "./plot.tsx";
import { previewResult } from "./preview.ts";
import { type SweepView, troubleOf } from "./sweep-view.ts";
import { useField } from "./workload.ts";

const LOSSES: Record<Loss, string> = { factsKept: FIGURES.factsKept.label, rereads: FIGURES.rereads.label };
const LINE = 13;

interface Box {
  x: number;
  y: number;
  width: number;
}

/** Puts a label beside its mark, in the nearest place that is inside the plot and still free. */
function place(mark: { x: number; y: number }, text: string, area: Area, taken: Box[]): Box {
  const width = textWidth(text);
  const boxes = [0, -1, 1, -2, 2, -3, 3, -4, 4].flatMap((lines) =>
    [mark.x + 9, mark.x - 9 - width].map((x) => ({ x, y: mark.y + lines * LINE, width })),
  );
  const isFree = ({ x, y }: Box) =>
    x >= area.left &&
    x + width <= area.right + 12 &&
    y >= area.top - 4 &&
    y <= area.bottom - 6 &&
    taken.every((other) => Math.abs(other.y - y) >= LINE - 1 || x + width < other.x || x > other.x + other.width);
  const box = boxes.find(isFree) ?? boxes[0];
  taken.push(box);
  return box;
}

/** Price against what is forgotten, with the Pareto front and the built-in agents. */
export function TradeOff({ view: { result, price, pointed, onPoint, onOpen } }: { view: SweepView }) {
  const hasFacts = usualLoss(result.sweep) === "factsKept";
  const loss: Loss = useField("loss") === "rereads" || !hasFacts ? "rereads" : "factsKept";
  const isDrawn = (comparison: Comparison) => isSound(comparison, price) && !Number.isNaN(comparison.mean(loss));
  const agents = agentsOf(result).filter(({ comparison }) => comparison.runs > 0);
  const drawnAgents = agents.filter(({ comparison }) => isDrawn(comparison));
  const leftOut = agents
    .filter(({ comparison }) => comparison.status !== "ok" && comparison.status !== "error")
    .map(({ policy }) => policy.title);
  const drawn = [...result.points, ...agents.map(({ comparison }) => comparison)].filter(isDrawn);
  const front = paretoFront(result.points, price, loss);
  const title = `${LOSSES[loss]} against ${FIGURES[price].label.toLowerCase()}`;

  const draw = (area: Area) => {
    const ends = (name: typeof price | Loss): [number, number] => {
      const [low = 0, high = 1] = extent(drawn, (comparison) => comparison.mean(name));
      return [low, high];
    };
    const x = measureAxis(price, ends(price), [area.left, area.right], 90);
    const y = measureAxis(loss, ends(loss), [area.bottom, area.top], 45);
    const at = (comparison: Comparison) => ({ x: x.scale(comparison.mean(price)), y: y.scale(comparison.mean(loss)) });
    const taken = drawnAgents.map(
      ({ comparison }): Box => ({ x: at(comparison).x - 5, y: at(comparison).y, width: 10 }),
    );
    return (
      <>
        <Axes area={area} x={x} y={y} xName={FIGURES[price].label} />
        <polyline
          class="front"
          points={front.map((comparison) => `${at(comparison).x},${at(comparison).y}`).join(" ")}
        />
        {result.points.map(
          (comparison, point) =>
            isDrawn(comparison) && (
              <Dot
                key={point}
                {...at(comparison)}
                class={`${front.includes(comparison) ? "on-front" : "beaten"} ${point === pointed ? "pointed" : ""}`}
                onPoint={() => onPoint(point)}
                onOpen={() => onOpen(point)}
              />
            ),
        )}
        {drawnAgents.map(({ scenario, policy, comparison }) => {
          const mark = at(comparison);
          const label = place(mark, policy.title, area, taken);
          const isRight = label.x > mark.x;
          const near = isRight ? label.x : label.x + label.width;
          return (
            // biome-ignore lint/a11y/noStaticElementInteractions: Explore's policy menu does the same by keyboard
            <g key={policy.name} class="agent" onClick={() => previewResult(result.sweep, scenario, comparison)}>
              <line x1={mark.x} y1={mark.y} x2={near + (isRight ? -2 : 2)} y2={label.y} />
              <path class="shape" d={`M${mark.x} ${mark.y - 5}l5 5-5 5-5-5z`} />
              <text class="halo" x={near} y={label.y + 3.5} text-anchor={isRight ? "start" : "end"}>
                {policy.title}
              </text>
            </g>
          );
        })}
      </>
    );
  };
  const row = (name: string, comparison: Comparison) => [
    name,
    ...[price, loss].map((measure) => formatEstimate(measure, comparison.estimate(measure))),
    troubleOf(comparison) || "Sound",
  ];
  const rows = [
    ["Settings", FIGURES[price].label, LOSSES[loss], "Outcome"],
    ...front.map((comparison) => row(describePoint(result.sweep, result.points.indexOf(comparison)), comparison)),
    ...agents.map(({ policy, comparison }) => row(policy.title, comparison)),
  ];
  const choice = hasFacts && (
    <Segmented label="What is lost" options={LOSSES} value={loss} onChange={(chosen) => setFields({ loss: chosen })} />
  );
  const after = (
    <>
      {leftOut.length > 0 && (
        <p class="hint">
          Left out because they fail or thrash here, and undone work costs nothing: {leftOut.join("; ")}.
        </p>
      )}
      <Fold title="The front and the agents, as a table">
        <TextTable label="The front and the agents" rows={rows} />
      </Fold>
    </>
  );
  return (
    <Plot
      name="trade-off"
      title={title}
      hint={`Best is ${loss === "factsKept" ? "top" : "bottom"} left. No point of this sweep beats the line on both. ◆ Agents, at their own defaults.`}
      description={`${title}. The table below holds the front and the agents.`}
      margin={18}
      tools={choice}
      after={after}
      onPointerLeave={() => onPoint(null)}
    >
      {draw}
    </Plot>
  );
}
