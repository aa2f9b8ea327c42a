import { useEffect, useState } from "preact/hooks";
import { report, setFields, useWork, work } from "../../app/app.ts";
import { cacheReuse, idealCacheReuse } from "../../charts/cache-reuse.tsx";
import { contextSize } from "../../charts/context-size.tsx";
import type { ChartSpec } from "../../charts/spec.ts";
import { splitTurns } from "../../charts/split-turns.tsx";
import { lazy } from "../lazy.tsx";
import { Menu } from "../menu.tsx";
import { Segmented } from "../segmented.tsx";
import { StageChart } from "../stage/stage-chart.tsx";

/** The charts that take turns in the third place. The address's `chart` field names the one shown. */
const THIRD = [splitTurns, { name: "cost", title: "Cost" }, { name: "survival", title: "Facts" }];

const FactsPanel = lazy(async () => (await import("../facts/facts-panel.tsx")).FactsPanel);

const ViewMenu = lazy(async () => (await import("./view-menu.tsx")).ViewMenu);
const SplitRates = lazy(async () => (await import("./split-rates.tsx")).SplitRates);

function ViewTools() {
  const isZoomed = useWork((state) => state.zoom !== null);
  return (
    <>
      {isZoomed && (
        <button type="button" class="quiet" onClick={() => work.setState({ zoom: null })}>
          Show all
        </button>
      )}
      <Menu label="View" class="quiet">
        <ViewMenu />
      </Menu>
    </>
  );
}

/** The other two are fetched when one is first chosen. Until they come, the first stands in and keeps the tabs' focus. */
function useThirdSpec(name: string): ChartSpec {
  const [catalog, setCatalog] = useState<typeof import("../../charts/catalog.ts") | null>(null);
  useEffect(() => {
    if (name !== splitTurns.name) import("../../charts/catalog.ts").then(setCatalog, report);
  }, [name]);
  return catalog?.chartNamed(name) ?? splitTurns;
}

export function Charts() {
  const third = useWork((state) => THIRD.find(({ name }) => name === state.fields.chart) ?? THIRD[0]);
  const thirdSpec = useThirdSpec(third.name);
  const isIdeal = useWork((state) => state.fields.reuse === "ideal");
  const isCrowded = useWork((state) => state.runs.length > 4);
  const showsRates = useWork((state) => state.fields.rates === "1");
  const rates = third === splitTurns && (
    <button
      type="button"
      class="quiet"
      aria-expanded={showsRates}
      onClick={() => setFields({ rates: showsRates ? null : "1" })}
    >
      What lowers it?
    </button>
  );
  const tabs = (
    <Segmented
      label="Third chart"
      options={Object.fromEntries(THIRD.map(({ name, title }) => [name, title]))}
      value={third.name}
      onChange={(name) => setFields({ chart: name === THIRD[0].name ? null : name })}
    />
  );
  return (
    <div class="charts-row">
      <div class={isCrowded ? "charts crowded" : "charts"}>
        <StageChart spec={contextSize} showAxis={false} tools={<ViewTools />} />
        <StageChart spec={isIdeal ? idealCacheReuse : cacheReuse} showAxis={false} />
        <StageChart spec={thirdSpec} heading={tabs} tools={rates} />
      </div>
      {third.name === "survival" && <FactsPanel />}
      {rates && showsRates && <SplitRates />}
    </div>
  );
}
