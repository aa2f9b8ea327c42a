import { useMemo, useState } from "preact/hooks";
import { adviceOf } from "../../../sim/compare/advice/advice.ts";
import type { Recommendation } from "../../../sim/compare/advice/recommend.ts";
import { CHOICE_TITLES, comparisonOf } from "../../../sim/compare/advice/wording.ts";
import { findPreset } from "../../../sim/scenario/presets.ts";
import { loggedModelKey, withLoggedModel } from "../../../sim/scenario/replay/logged-model.ts";
import { useWork } from "../../app/app.ts";
import { CopyButton } from "../copy-button.tsx";
import { Segmented } from "../segmented.tsx";
import { TextTable } from "../text-table.tsx";
import { openTypical } from "./open-typical.ts";

/** The advice: what each choice comes to, and the lines for the one that is picked. */
export function Answer({ found }: { found: Recommendation }) {
  const modelKey = useWork(({ scenario, log }) => loggedModelKey(scenario, log?.replay));
  const replay = useWork(({ log }) => log?.replay);
  const { verdict, headline, method, choices } = useMemo(() => {
    const { cache } = replay ? withLoggedModel(findPreset(), replay) : findPreset();
    return adviceOf(found, modelKey, cache);
  }, [found, modelKey, replay]);
  const [picked, pick] = useState("careful");
  const place = Math.max(
    0,
    choices.findIndex(({ name }) => name === picked),
  );
  const { scenario, comparison } = found.choices[place] ?? found.best;
  const choice = choices.at(place);
  const titles = Object.fromEntries(choices.map(({ name }) => [name, CHOICE_TITLES[name]]));
  const column = place + Number(verdict !== "defaults") + 1;
  return (
    <div class="answer" data-verdict={verdict}>
      <p class="headline">{headline}</p>
      <div class="evidence">
        <TextTable label="The choices, beside your present settings" rows={comparisonOf(found)} marked={column} />
        <p class="hint">{method}</p>
      </div>
      <div class="paste">
        {choices.length > 1 && (
          <Segmented label="Choice" options={titles} value={choices[place].name} onChange={pick} />
        )}
        {choice?.config ? (
          <>
            {verdict === "defaults" && place === 0 && (
              <p>The settings in use here are not the defaults. To have them:</p>
            )}
            <pre>{choice.config.text}</pre>
            <p class="hint">{choice.note}</p>
          </>
        ) : (
          choice && <p>The default settings stay. There is nothing to paste.</p>
        )}
        <div class="row">
          {choice?.config && <CopyButton text={choice.config.text} what="the settings" />}
          <button type="button" onClick={() => openTypical(found.measuredOn, scenario, comparison)}>
            See these settings in Explore
          </button>
        </div>
      </div>
    </div>
  );
}
