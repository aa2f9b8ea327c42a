import { useRef, useState } from "preact/hooks";
import { requestsCsv } from "../../../sim/figures/csv.ts";
import { report } from "../../app/app.ts";
import { download } from "../../app/save.ts";
import { CHART_TITLES, chartNamed } from "../../charts/catalog.ts";
import { useShown, useStage } from "../../stage/stage.ts";
import { Segmented } from "../segmented.tsx";
import { StageChart } from "../stage/stage-chart.tsx";
import { savePng, saveSvg } from "./picture.ts";

function SaveButtons({ name, figure }: { name: string; figure(): HTMLElement }) {
  return (
    <>
      <button type="button" onClick={() => saveSvg(figure(), `cutpoint-${name}`)}>
        Save as SVG
      </button>
      <button type="button" onClick={() => savePng(figure(), `cutpoint-${name}`).catch(report)}>
        Save as PNG
      </button>
    </>
  );
}

/** The plots of a sweep are saved as they stand behind the dialog. */
function SweepPlots() {
  const figures = [...document.querySelectorAll<HTMLElement>(".sweep-charts figure:has(.plot)")];
  return (
    <>
      {figures.map((figure) => (
        <p key={figure.dataset.chart} class="row">
          <b>{figure.querySelector("h3")?.textContent}</b>
          <SaveButtons name={figure.dataset.chart ?? "sweep"} figure={() => figure} />
        </p>
      ))}
    </>
  );
}

export function ChartTab() {
  const stage = useStage();
  const reuse = useShown(({ fields }) => fields.reuse);
  const [name, setName] = useState(chartNamed(stage.getState().fields.chart).name);
  const preview = useRef<HTMLDivElement>(null);
  return (
    <>
      <SweepPlots />
      <Segmented label="Chart" options={CHART_TITLES} value={name} onChange={setName} />
      <div class="preview" ref={preview} inert>
        {/* Whoever gets the picture never saw the change that "Before" is from. */}
        <StageChart spec={chartNamed(name, reuse)} before={null} />
      </div>
      <p class="row">
        <SaveButtons name={name} figure={() => preview.current?.firstElementChild as HTMLElement} />
        <button
          type="button"
          onClick={() => download("cutpoint-requests.csv", requestsCsv(stage.getState().runs), "text/csv")}
        >
          Save every request as CSV
        </button>
      </p>
    </>
  );
}
