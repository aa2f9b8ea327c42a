import { useMemo, useState } from "preact/hooks";
import type { Dialect } from "../../../sim/agents/dialect.ts";
import { dialectOf } from "../../../sim/agents/settings-file.ts";
import { type Advice, adviceOf } from "../../../sim/compare/advice/advice.ts";
import type { SessionsAdvice } from "../../../sim/compare/advice/own-sessions.ts";
import type { Recommendation } from "../../../sim/compare/advice/recommend.ts";
import { CHOICE_TITLES, comparisonOf } from "../../../sim/compare/advice/wording.ts";
import { withOnlyPolicy } from "../../../sim/compare/sweep/plan.ts";
import type { Replay } from "../../../sim/logs/replay.ts";
import { withDialect } from "../../../sim/scenario/agent-settings.ts";
import { findPreset } from "../../../sim/scenario/presets.ts";
import { loggedModelKey, sourceOf, withLoggedModel } from "../../../sim/scenario/replay/logged-model.ts";
import { agentPolicy } from "../../../sim/scenario/replay/schedule.ts";
import { useWork, work } from "../../app/app.ts";
import { CopyButton } from "../copy-button.tsx";
import { ConfigLines } from "../replay/own-advice.tsx";
import { Segmented } from "../segmented.tsx";
import { TextTable } from "../text-table.tsx";
import { preview, previewResult } from "./preview.ts";

interface Props {
  advice: Advice;
  /** The choices, as columns that end with the last of them. */
  rows: string[][];
  /** Opens the choice at a place in Explore, where that can show it. */
  onSee?(place: number): void;
}

/** The advice: what each choice comes to, and the lines for the one that is picked. */
function Answer({ advice: { agent, verdict, headline, lostContext, method, choices }, rows, onSee }: Props) {
  const [picked, pick] = useState("careful");
  const place = Math.max(
    0,
    choices.findIndex(({ name }) => name === picked),
  );
  const choice = choices.at(place);
  const titles = Object.fromEntries(choices.map(({ name }) => [name, CHOICE_TITLES[name]]));
  const column = rows[0].length - Math.max(1, choices.length) + place;
  return (
    <div class="answer" data-verdict={verdict} data-agent={agent}>
      <p class="headline">{headline}</p>
      <div class="evidence">
        <TextTable label="The choices, beside your present settings" rows={rows} marked={column} />
        <p class="hint">
          {lostContext} {method}
        </p>
      </div>
      <div class="paste">
        {choices.length > 1 && (
          <Segmented label="Choice" options={titles} value={choices[place].name} onChange={pick} />
        )}
        {choice?.config && verdict === "defaults" && place === 0 && (
          <p>The settings in use here are not the defaults. To have them:</p>
        )}
        {choice && (choice.config ? <ConfigLines choice={choice} /> : <p>There is nothing to paste.</p>)}
        <div class="row">
          {choice?.config && <CopyButton text={choice.config.text} what="the settings" />}
          {onSee && (
            <button type="button" onClick={() => onSee(place)}>
              See these settings in Explore
            </button>
          )}
        </div>
      </div>
    </div>
  );
}

/** For one agent on one model. */
export function SearchAnswer({ found }: { found: Recommendation }) {
  const modelKey = useWork(({ scenario, log }) => loggedModelKey(scenario, log?.replay));
  const replay = useWork(({ log }) => log?.replay);
  const advice = useMemo(() => {
    const { cache } = replay ? withLoggedModel(findPreset(), replay) : findPreset();
    return adviceOf(found, modelKey, cache);
  }, [found, modelKey, replay]);
  const onSee = (place: number) => {
    const { scenario, comparison } = found.choices[place] ?? found.best;
    previewResult(found.measuredOn, scenario, comparison);
  };
  return <Answer advice={advice} rows={comparisonOf(found)} onSee={onSee} />;
}

/** For one agent's sessions, against their bill. */
export function BillAnswer({ advice }: { advice: SessionsAdvice }) {
  const replay = useWork(({ log }) => log?.replay);
  const isOpen = replay && agentPolicy(replay).name === advice.agent;
  const onSee = (place: number) => {
    const logged = withLoggedModel(withOnlyPolicy(work.getState().scenario), replay as Replay);
    const dialect = dialectOf(advice.agent) as Dialect;
    const { scenario } = withDialect(logged, 0, dialect, advice.choices[place].file, sourceOf(logged, replay));
    preview(scenario, "This is one session under these settings.");
  };
  return <Answer advice={advice} rows={advice.table} onSee={isOpen ? onSee : undefined} />;
}
