import { extent, range, scaleLinear } from "d3";
import { FIGURES } from "../../../sim/figures/figures.ts";
import { inSentence } from "../../../sim/settings/param.ts";
import type { Tick } from "../../charts/axes.tsx";
import type { Area } from "../../charts/spec.ts";
import { Axes, Dot, measureAxis, Plot } from "./plot.tsx";
import { gridOf, labelStride, type SweepView, tickOf } from "./sweep-view.ts";

const MAX_LINES = 4;
const LABEL_HEIGHT = 13;

/** The measure along the first setting, a line for each of a few values of the second. */
export function Lines({ view: { result, measure, pointed, onPoint, onOpen } }: { view: SweepView }) {
  const { across, down, rows, pointAt } = gridOf(result);
  const { label } = FIGURES[measure];
  const count = Math.min(rows, MAX_LINES);
  const lines = range(count).map((index) => {
    const row = Math.round((index * (rows - 1)) / Math.max(1, count - 1));
    const marks = across.values.map((_, column) => {
      const point = pointAt(column, row);
      const comparison = result.points[point];
      return {
        column,
        point,
        status: comparison.status,
        mean: comparison.mean(measure),
        margin: comparison.difference(measure).margin || 0,
      };
    });
    return { row, marks: marks.filter(({ mean }) => !Number.isNaN(mean)) };
  });
  const present = result.references[0].mean(measure);
  const ends = lines.flatMap(({ marks }) =>
    marks.flatMap(({ mean, margin }) => [Math.max(0, mean - margin), mean + margin]),
  );
  const [low = 0, high = 1] = extent([...ends, present]);
  const isOrdered = across.param.kind === "number";
  const places = across.values.map((value, column) => (isOrdered ? Number(value) : column));
  const [first = 0, last = 0] = extent(places);

  const draw = (area: Area) => {
    const x = scaleLinear([first, last > first ? last : first + 1], [area.left + 10, area.right - 4]);
    const y = measureAxis(measure, [low, high], [area.bottom, area.top], 45);
    const widest = Math.max(...places.map((_, column) => tickOf(across, column).length)) * 6 + 10;
    const stride = labelStride(places.length, area.right - area.left, isOrdered ? widest : 22);
    const xTicks = places.flatMap((place, column): Tick[] =>
      column % stride ? [] : [[place, tickOf(across, column)]],
    );
    const at = (column: number, value: number) => `${x(places[column])},${y.scale(Math.max(0, value))}`;
    let labelled = Number.NEGATIVE_INFINITY;
    return (
      <>
        <Axes area={area} x={{ scale: x, ticks: xTicks }} y={y} xName={isOrdered ? across.param.label : null} />
        {!Number.isNaN(present) && (
          <line class="present" x1={area.left} x2={area.right} y1={y.scale(present)} y2={y.scale(present)} />
        )}
        {lines
          .map(({ row, marks }, index) => ({
            row,
            index,
            marks: marks.toSorted((a, b) => places[a.column] - places[b.column]),
          }))
          .filter(({ marks }) => marks.length > 0)
          .map((line) => ({ ...line, end: y.scale(line.marks[line.marks.length - 1].mean) }))
          .sort((a, b) => a.end - b.end)
          .map(({ row, index, marks, end }) => {
            labelled = Math.max(end, labelled + LABEL_HEIGHT);
            const tops = marks.map(({ column, mean, margin }) => at(column, mean + margin));
            const bottoms = marks.map(({ column, mean, margin }) => at(column, mean - margin));
            return (
              <g key={row} class="series" style={{ color: `var(--policy-${index})` }}>
                {isOrdered ? (
                  <>
                    <polygon points={[...tops, ...bottoms.toReversed()].join(" ")} />
                    <polyline points={marks.map(({ column, mean }) => at(column, mean)).join(" ")} />
                  </>
                ) : (
                  <path d={tops.map((top, mark) => `M${top}L${bottoms[mark]}`).join("")} />
                )}
                {marks.map(({ column, point, status, mean }) => (
                  <Dot
                    key={point}
                    x={x(places[column])}
                    y={y.scale(mean)}
                    class={`${status} ${point === pointed ? "pointed" : ""}`}
                    onPoint={() => onPoint(point)}
                    onOpen={() => onOpen(point)}
                  />
                ))}
                <text x={area.right + 6} y={labelled + 3.5}>
                  {down && tickOf(down, row)}
                </text>
              </g>
            );
          })}
      </>
    );
  };
  const each = down ? `Each line is one value of ${inSentence(down.param)}. ` : "";
  const drawn = lines.flatMap(({ marks }) => marks);
  const spread = drawn.some(({ margin }) => margin > 0)
    ? `${isOrdered ? "Bands" : "Bars"} are 95% intervals against the present settings (dashed).`
    : "The dashed line is the present settings.";
  const hollow = drawn.some(({ status }) => status !== "ok") ? " Hollow points fail or thrash." : "";
  return (
    <Plot
      name="lines"
      title={`${label} by ${inSentence(across.param)}`}
      hint={each + spread + hollow}
      description={`${label} by ${across.param.label}. The heat map's table holds the same figures.`}
      margin={down?.param.kind === "choice" ? 100 : 40}
      onPointerLeave={() => onPoint(null)}
    >
      {draw}
    </Plot>
  );
}
