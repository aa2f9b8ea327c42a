import { useRef, useState } from "preact/hooks";
import { requestsCsv } from "../../../sim/figures/csv.ts";
import { CHART_TITLES, chartNamed } from "../../charts/catalog.ts";
import { Chart } from "../../charts/chart.tsx";
import { attempt } from "../../store/attempt.ts";
import { download } from "../../store/save.ts";
import { getState, report, useStore } from "../../store/store.ts";
import { Fold } from "../controls/setting-list.tsx";
import { CopyButton } from "../copy-button.tsx";
import { Segmented } from "../segmented.tsx";
import { linkOf } from "./draft.ts";
import { savePng, saveSvg } from "./picture.ts";
import { Reach } from "./reach.tsx";
import type { Drafting } from "./use-draft.ts";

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

function EmbedCode({ name, draft, change }: Drafting & { name: string }) {
  const state = useStore();
  const { value: link, mistake } = attempt(() => linkOf(state, draft, name));
  const frame = Object.assign(document.createElement("iframe"), {
    title: `Cutpoint: ${CHART_TITLES[name]}`,
    width: "800",
    height: "420",
  });
  // The element is never put in the document, so it loads nothing; it only writes the markup.
  frame.setAttribute("src", link ?? "");
  return (
    <>
      <textarea aria-label="Embed code" readOnly rows={3} value={mistake ?? frame.outerHTML} />
      {link && <CopyButton text={frame.outerHTML} what="the code" />}
      {state.log && !draft.trace && <p>Without the log's trace, it shows a generated conversation.</p>}
      <Reach link={link} draft={draft} change={change} />
    </>
  );
}

/** The plots of a sweep are saved as they stand behind the dialog. */
function SweepPlots() {
  const figures = [...document.querySelectorAll<HTMLElement>(".sweep-charts figure:has(.plot)")];
  return (
    <>
      {figures.map((figure) => (
        <p key={figure.className} class="row">
          <b>{figure.querySelector("h3")?.textContent}</b>
          <SaveButtons name={figure.className} figure={() => figure} />
        </p>
      ))}
    </>
  );
}

export function ChartTab(drafting: Drafting) {
  const [name, setName] = useState(chartNamed(getState().fields.chart).name);
  const preview = useRef<HTMLDivElement>(null);
  return (
    <>
      <SweepPlots />
      <Segmented label="Chart" options={CHART_TITLES} value={name} onChange={setName} />
      <div class="preview" ref={preview} inert>
        <Chart spec={chartNamed(name)} />
      </div>
      <p class="row">
        <SaveButtons name={name} figure={() => preview.current?.firstElementChild as HTMLElement} />
        <button
          type="button"
          onClick={() => download("cutpoint-requests.csv", requestsCsv(getState().runs), "text/csv")}
        >
          Save every request as CSV
        </button>
      </p>
      <Fold title="Embed this chart in a page">
        <EmbedCode name={name} {...drafting} />
      </Fold>
    </>
  );
}
