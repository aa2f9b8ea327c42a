import { setFields, useWork } from "../../app/app.ts";
import { CHART_TITLES, chartNamed } from "../../charts/catalog.ts";
import { Segmented } from "../segmented.tsx";
import { StageChart } from "../stage/stage-chart.tsx";

/** A projector has room for one legible chart, so they take turns. */
export function OneChart() {
  const spec = useWork((state) => chartNamed(state.fields.chart, state.fields.reuse));
  const tabs = (
    <Segmented label="Chart" options={CHART_TITLES} value={spec.name} onChange={(chart) => setFields({ chart })} />
  );
  return <StageChart spec={spec} heading={tabs} />;
}
