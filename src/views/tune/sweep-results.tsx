import { useState } from "preact/hooks";
import { scenarioAt } from "../../../sim/compare/sweep/plan.ts";
import { outcomesCsv, sweepHeadline, sweepReport } from "../../../sim/compare/sweep/report.ts";
import type { SweepResult } from "../../../sim/compare/sweep/run-sweep.ts";
import { FIGURES, type FigureName, priceNameOf } from "../../../sim/figures/figures.ts";
import { inform, setFields } from "../../app/app.ts";
import { download } from "../../app/save.ts";
import { attempt } from "../../stage/attempt.ts";
import { HeatMap } from "./heat-map.tsx";
import { Lines } from "./lines.tsx";
import { previewResult } from "./preview.ts";
import { readoutOf, type SweepView } from "./sweep-view.ts";
import { TradeOff } from "./trade-off.tsx";
import { useField } from "./workload.ts";

const EXPORTS = {
  CSV: { type: "text/csv", write: (result: SweepResult) => outcomesCsv(sweepReport(result).points) },
  JSON: { type: "application/json", write: (result: SweepResult) => JSON.stringify(sweepReport(result)) },
};

/** What a version 2 link calls two of the figures. */
const LINKED_NAMES = new Map([
  ["midTurnCuts", "midSpanCuts"],
  ["failedTurns", "failedSpans"],
]);

export function SweepResults({ result, isRunning }: { result: SweepResult; isRunning: boolean }) {
  const [pointed, onPoint] = useState<number | null>(null);
  const price = priceNameOf(result.sweep.scenario);
  const linked = useField("measure") ?? "";
  const asked = LINKED_NAMES.get(linked) ?? linked;
  const measure = Object.hasOwn(FIGURES, asked) ? (asked as FigureName) : price;
  const onOpen = (point: number) => {
    const { value: scenario, mistake } = attempt(() => scenarioAt(result.sweep, point));
    if (scenario) previewResult(result.sweep, scenario, result.points[point], measure);
    else inform(`Cannot run: ${mistake}`);
  };
  const view: SweepView = { result, isRunning, measure, price, pointed, onPoint, onOpen };
  const unfinished = isRunning
    ? "The picture sharpens as seeds arrive."
    : "Stopped early: points have not all run on the same seeds.";
  return (
    <>
      <p class="finding" role="status">
        {result.done === 1 ? sweepHeadline(result) : unfinished}{" "}
        {result.done === 1 && <span class="hint">A sweep leaves the limits above aside.</span>}
      </p>
      <div class="sweep-tools">
        <label>
          Show{" "}
          <select value={measure} onChange={(event) => setFields({ measure: event.currentTarget.value })}>
            {Object.entries(FIGURES).map(([name, { label }]) => (
              <option key={name} value={name}>
                {label}
              </option>
            ))}
          </select>
        </label>
        <p class={pointed === null ? "readout hint" : "readout"}>
          {pointed === null
            ? "Point at any result for its figures. Click it to see those settings in Explore."
            : readoutOf(view, pointed)}
        </p>
        {Object.entries(EXPORTS).map(([name, { type, write }]) => (
          <button
            key={name}
            type="button"
            class="quiet"
            disabled={result.done < 1}
            onClick={() => download(`cutpoint-sweep.${name.toLowerCase()}`, write(result), type)}
          >
            Export {name}
          </button>
        ))}
      </div>
      <div class="sweep-charts">
        <HeatMap view={view} />
        <Lines view={view} />
        <TradeOff view={view} />
      </div>
    </>
  );
}
