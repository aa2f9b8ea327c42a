import { extent } from "d3";
import { agentsOf, isSound, type Loss, paretoFront, usualLoss } from "../../../sim/compare/sweep/front.ts";
import { MEASURES } from "../../../sim/compare/sweep/measures.ts";
import { describePoint, formatEstimate } from "../../../sim/compare/sweep/report.ts";
import type { Tally } from "../../../sim/compare/sweep/tally.ts";
import { textWidth } from "../../charts/text.ts";
import { setFields } from "../../store/store.ts";
import { Fold } from "../controls/setting-list.tsx";
import { Segmented } from "../segmented.tsx";
import { TextTable } from "../text-table.tsx";
import { openTypical } from "./open-typical.ts";
import { type Area, Axes, Dot, measureAxis, Plot } from "./plot.tsx";
import { type SweepView, troubleOf } from "./sweep-view.ts";
import { useField } from "./workload.ts";

const LOSSES: Record<Loss, string> = { factsKept: MEASURES.factsKept.label, rereads: MEASURES.rereads.label };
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
  const isDrawn = (tally: Tally) => isSound(tally, price) && !Number.isNaN(tally.mean(loss));
  const agents = agentsOf(result).filter(({ tally }) => tally.runs > 0);
  const drawnAgents = agents.filter(({ tally }) => isDrawn(tally));
  const leftOut = agents
    .filter(({ tally }) => tally.status !== "ok" && tally.status !== "error")
    .map(({ policy }) => policy.title);
  const drawn = [...result.points, ...agents.map(({ tally }) => tally)].filter(isDrawn);
  const front = paretoFront(result.points, price, loss);
  const title = `${LOSSES[loss]} against ${MEASURES[price].label.toLowerCase()}`;

  const draw = (area: Area) => {
    const ends = (name: typeof price | Loss): [number, number] => {
      const [low = 0, high = 1] = extent(drawn, (tally) => tally.mean(name));
      return [low, high];
    };
    const x = measureAxis(price, ends(price), [area.left, area.right], 90);
    const y = measureAxis(loss, ends(loss), [area.bottom, area.top], 45);
    const at = (tally: Tally) => ({ x: x.scale(tally.mean(price)), y: y.scale(tally.mean(loss)) });
    const taken = drawnAgents.map(({ tally }): Box => ({ x: at(tally).x - 5, y: at(tally).y, width: 10 }));
    return (
      <>
        <Axes area={area} x={x} y={y} xName={MEASURES[price].label} />
        <polyline class="front" points={front.map((tally) => `${at(tally).x},${at(tally).y}`).join(" ")} />
        {result.points.map(
          (tally, point) =>
            isDrawn(tally) && (
              <Dot
                key={point}
                {...at(tally)}
                class={`${front.includes(tally) ? "on-front" : "beaten"} ${point === pointed ? "pointed" : ""}`}
                onPoint={() => onPoint(point)}
                onOpen={() => onOpen(point)}
              />
            ),
        )}
        {drawnAgents.map(({ scenario, policy, tally }) => {
          const mark = at(tally);
          const label = place(mark, policy.title, area, taken);
          const isRight = label.x > mark.x;
          const near = isRight ? label.x : label.x + label.width;
          return (
            // biome-ignore lint/a11y/noStaticElementInteractions: Explore's policy menu does the same by keyboard
            <g key={policy.name} class="agent" onClick={() => openTypical(result.sweep, scenario, tally)}>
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
  const row = (name: string, tally: Tally) => [
    name,
    ...[price, loss].map((measure) => formatEstimate(measure, tally.estimate(measure))),
    troubleOf(tally) || "Sound",
  ];
  const rows = [
    ["Settings", MEASURES[price].label, LOSSES[loss], "Outcome"],
    ...front.map((tally) => row(describePoint(result.sweep, result.points.indexOf(tally)), tally)),
    ...agents.map(({ policy, tally }) => row(policy.title, tally)),
  ];
  return (
    <figure class="trade-off" onPointerLeave={() => onPoint(null)}>
      <figcaption>
        <h3>{title}</h3>
        <span class="hint">
          Best is {loss === "factsKept" ? "top" : "bottom"} left. No point of this sweep beats the line on both. ◆
          Agents, at their own defaults.
        </span>
        {hasFacts && (
          <Segmented
            label="What is lost"
            options={LOSSES}
            value={loss}
            onChange={(chosen) => setFields({ loss: chosen })}
          />
        )}
      </figcaption>
      <Plot description={`${title}. The table below holds the front and the agents.`} margin={18}>
        {draw}
      </Plot>
      {leftOut.length > 0 && (
        <p class="hint">
          Left out because they fail or thrash here, and undone work costs nothing: {leftOut.join("; ")}.
        </p>
      )}
      <Fold title="The front and the agents, as a table">
        <TextTable label="The front and the agents" rows={rows} />
      </Fold>
    </figure>
  );
}
