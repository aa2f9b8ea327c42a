import "./embed.css";
import { chartNamed } from "../../charts/catalog.ts";
import { Chart } from "../../charts/chart.tsx";
import { addressOf } from "../../store/address.ts";
import { useStore } from "../../store/store.ts";
import { Headline } from "../explore/headline.tsx";

/** One chart and its sentence, for an iframe. */
export function Embed() {
  const state = useStore();
  const { embed, ...fields } = state.fields;
  return (
    <main class="embed">
      <p class="embed-head">
        <b>{state.scenario.title}</b>
        <a href={addressOf({ ...state, fields })} target="_blank" rel="noreferrer">
          Open in Cutpoint
        </a>
      </p>
      <Headline />
      <Chart spec={chartNamed(embed)} />
    </main>
  );
}
