import { extent, range, scaleLinear } from "d3";
import { useState } from "preact/hooks";
import type { Status } from "../../../sim/compare/comparison.ts";
import { cheapestOf } from "../../../sim/compare/sweep/front.ts";
import { FIGURES } from "../../../sim/figures/figures.ts";
import { useSize } from "../../charts/screen.ts";
import { gridOf, labelStride, readoutOf, type SweepView, tickOf } from "./sweep-view.ts";

const HEIGHT = 260;
const TALLEST_CELL = 44;
const ROW_HEADS = 44;
const CHAR_WIDTH = 6;
const ARROWS: Record<string, [columns: number, rows: number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};

const MARKS: Partial<Record<Status, { sign?: string; meaning: string }>> = {
  thrashing: { meaning: "thrashes" },
  failing: { sign: "×", meaning: "turns fail" },
  starved: { sign: "○", meaning: "results never seen" },
  error: { sign: "–", meaning: "cannot run" },
};

/** A table of buttons, so that it is its own text equivalent. One is in the tab order, and arrows move among them. */
export function HeatMap({ view }: { view: SweepView }) {
  const { result, isRunning, measure, price, pointed, onPoint, onOpen } = view;
  const { ref, width } = useSize<HTMLDivElement>();
  const [entry, setEntry] = useState(0);
  const { across, down, rows, pointAt } = gridOf(result);
  const columns = across.values.length;
  const { label, format } = FIGURES[measure];
  const sound = result.points.filter(({ status }) => status === "ok");
  // Failing points would stretch the scale until the sound ones all looked alike.
  const scaled = sound.some((comparison) => comparison.mean(measure) > 0) ? sound : result.points;
  const [low = 0, high = 0] = extent(scaled, (comparison) => comparison.mean(measure));
  const heat = scaleLinear([low, high > low ? high : Number.POSITIVE_INFINITY], [0, 100])
    .clamp(true)
    .unknown(0);
  const cheapest = result.done === 1 ? cheapestOf(result.points, price) : null;
  const rowHeight = Math.max(6, Math.min(TALLEST_CELL, Math.floor(HEIGHT / rows)));
  const cellWidth = (width - ROW_HEADS) / columns;
  const short = (value: number) =>
    format(value)
      .replace(" min", "")
      .replace(/(\$\d\d+)\.\d+/, () => `$${Math.round(value)}`);
  const showsValues = rowHeight >= 16 && cellWidth >= CHAR_WIDTH * short(high).length + 4;
  const widestTick = Math.max(...across.values.map((_, place) => tickOf(across, place).length)) * CHAR_WIDTH + 4;
  const slants = across.param.kind === "choice" && widestTick > cellWidth;
  const [columnStride, rowStride] = [
    slants ? 1 : labelStride(columns, width - ROW_HEADS, widestTick),
    labelStride(1, rowHeight, 13),
  ];

  const move = (event: KeyboardEvent, column: number, row: number) => {
    if (!ARROWS[event.key]) return;
    event.preventDefault();
    const [toColumn, toRow] = [column + ARROWS[event.key][0], row + ARROWS[event.key][1]];
    if (toRow < 0 || toRow >= rows) return;
    ref.current?.querySelector<HTMLElement>(`[data-point="${pointAt(toColumn, toRow)}"]`)?.focus();
  };
  const cell = (column: number, row: number) => {
    const point = pointAt(column, row);
    const comparison = result.points[point];
    const value = comparison.mean(measure);
    return (
      <td key={column}>
        <button
          type="button"
          data-point={point}
          data-status={comparison.runs === 0 ? "waiting" : comparison.status}
          class={`${comparison === cheapest ? "cheapest" : ""} ${point === pointed ? "pointed" : ""}`}
          style={{ "--heat": `${heat(value)}%` }}
          tabIndex={point === entry ? 0 : -1}
          aria-label={isRunning && point !== pointed ? "Still running" : readoutOf(view, point)}
          onClick={() => onOpen(point)}
          onKeyDown={(event) => move(event, column, row)}
          onPointerEnter={() => onPoint(point)}
          onFocus={() => {
            setEntry(point);
            onPoint(point);
          }}
        >
          {MARKS[comparison.status]?.sign ?? (showsValues && !Number.isNaN(value) && short(value))}
        </button>
      </td>
    );
  };
  return (
    <figure class="heat-map" onPointerLeave={() => onPoint(null)}>
      <figcaption>
        <h3>{label} at each point</h3>
        <span class="legend">
          {format(low)} <i class="ramp" /> {format(high)}
          <span>
            <i class="cheapest" /> cheapest
          </span>
          {Object.entries(MARKS)
            .filter(([marked]) => result.points.some(({ status }) => status === marked))
            .map(([status, { sign, meaning }]) => (
              <span key={status}>
                <i data-status={status}>{sign}</i> {meaning}
              </span>
            ))}
        </span>
      </figcaption>
      <div ref={ref}>
        <p class="axis-name">{down && `↑ ${down.param.label}`}</p>
        <table
          aria-label={`${label} at each point`}
          style={{ "--row": `${rowHeight}px` }}
          class={down?.param.kind === "choice" ? "named" : ""}
        >
          <tbody>
            {range(rows - 1, -1, -1).map((row) => (
              <tr key={row}>
                <th scope="row">
                  <span class={down && row % rowStride === 0 ? "" : "unseen"}>{down ? tickOf(down, row) : label}</span>
                </th>
                {range(columns).map((column) => cell(column, row))}
              </tr>
            ))}
          </tbody>
          <tfoot class={slants ? "slanted" : ""}>
            <tr>
              <td />
              {range(columns).map((column) => (
                <th key={column} scope="col">
                  <span class={column % columnStride === 0 ? "" : "unseen"}>{tickOf(across, column)}</span>
                </th>
              ))}
            </tr>
          </tfoot>
        </table>
        <p class="axis-name across">{across.param.label} →</p>
      </div>
    </figure>
  );
}
