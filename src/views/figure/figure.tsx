import { Fragment } from "preact";
import { useMemo } from "preact/hooks";
import { useStore } from "zustand";
import { InputError } from "../../../sim/input-error.ts";
import type { Scenario } from "../../../sim/scenario/scenario.ts";
import { findSettings, SHORT_NAMES } from "../../../sim/scenario/settings.ts";
import { unknownName } from "../../../sim/settings/names.ts";
import { CHART_TITLES, chartNamed } from "../../charts/catalog.ts";
import { InlineKey } from "../../charts/marks.tsx";
import { fragmentFor } from "../../stage/link.ts";
import { names } from "../../stage/locks.ts";
import { focusPolicy } from "../../stage/playback.ts";
import { setSetting } from "../../stage/scenario.ts";
import { focusedPolicy, newestScenario, useShown, useStage } from "../../stage/stage.ts";
import { Control } from "../controls/control.tsx";
import { Headline } from "../explore/headline.tsx";
import { Explanation, Playback } from "../stage/playback.tsx";
import { StageChart, usePens } from "../stage/stage-chart.tsx";
import { StageStrips } from "../stage/stage-strips.tsx";

/** What a figure can show, with their titles. */
export const PICTURES: Record<string, string> = { ...CHART_TITLES, strips: "Strips" };
export const PLAY = "play";

/** What its author chose. */
export interface Choices {
  show: string[];
  controls: string[];
}

export function checkChoices({ show, controls }: Choices, scenario: Scenario): void {
  const stray = show.find((name) => !Object.hasOwn(PICTURES, name));
  if (stray !== undefined) throw unknownName("picture", stray, Object.keys(PICTURES));
  const unused = controls.find((name) => name !== PLAY && findSettings(scenario, name).length === 0);
  if (unused) throw new InputError(`No policy in this link has the setting "${unused}" (${SHORT_NAMES[unused][0]}).`);
}

/** As with `--set`, it changes every policy that has the setting. It shows the value of the one in focus. */
function SettingControl({ name }: { name: string }) {
  const stage = useStage();
  const { hide, lock } = useShown(({ fields }) => fields);
  const focus = useShown(focusedPolicy);
  const settings = findSettings(useShown(newestScenario), name);
  const setting = settings.find(({ path }) => names(`policies.${focus}`, path)) ?? settings[0];
  if (names(hide, setting.path)) return null;
  return (
    <Control
      name={setting.path}
      param={setting.param}
      value={setting.value}
      locked={names(lock, setting.path)}
      onChange={(value) => setSetting(stage, name, value)}
    />
  );
}

/** The strips follow one run at a time. */
function RunChoice() {
  const stage = useStage();
  const [runs, focus, pens] = [useShown((state) => state.runs), useShown((state) => state.focus), usePens()];
  return (
    <fieldset class="segmented" aria-label="Policy in the strips">
      {runs.map(({ setup }, index) => (
        <button
          key={pens[index].color}
          type="button"
          aria-pressed={index === focus}
          onClick={() => focusPolicy(stage, index)}
        >
          <InlineKey {...pens[index]} /> {setup.policy.title}
        </button>
      ))}
    </fieldset>
  );
}

function Footer({ home }: { home: string }) {
  const stage = useStage();
  const isZoomed = useShown(({ zoom }) => zoom !== null);
  // Packing a scenario at each move of a slider would slow it, so the link is written when it is about to be used.
  const address = (): string => `${home}#${fragmentFor(stage.getState())}`;
  const refresh = ({ currentTarget }: Event) => (currentTarget as Element).setAttribute("href", address());
  return (
    <p class="footer">
      {isZoomed && (
        <button type="button" class="quiet" onClick={() => stage.setState({ zoom: null })}>
          Show all
        </button>
      )}
      <a
        href={useMemo(address, [])}
        target="_blank"
        rel="noreferrer"
        onPointerDown={refresh}
        onFocus={refresh}
        onClick={refresh}
      >
        Open in Cutpoint
      </a>
    </p>
  );
}

/** An error, or the work that is going on. */
export function Told() {
  const { notice, task } = useStore(useStage().notices);
  if (!notice) return task && <p class="hint told">{task.label}…</p>;
  return (
    <p class="caution told" role="alert">
      {notice.text}
    </p>
  );
}

interface FigureProps extends Choices {
  /** The author's own words then stand in for the title and the sentences. */
  hasCaption: boolean;
  /** The address of the Cutpoint that it opens in. */
  home: string;
}

/** A sentence, some pictures of the runs on stage, and their controls. */
export function Figure({ show, controls, hasCaption, home }: FigureProps) {
  const title = useShown(({ scenario }) => scenario.title);
  const reuse = useShown(({ fields }) => fields.reuse);
  const isCompared = useShown(({ runs }) => runs.length > 1);
  const plays = controls.includes(PLAY);
  const lastChart = show.findLast((name) => name !== "strips");
  return (
    <>
      {hasCaption ? (
        <slot name="caption" />
      ) : (
        <div class="words">
          <b>{title}</b>
          <Headline isEmbedded />
        </div>
      )}
      {show.map((name, index) =>
        name === "strips" ? (
          <Fragment key={name}>
            {isCompared && <RunChoice />}
            {!hasCaption && <Explanation />}
            <StageStrips fit={plays || lastChart ? "run" : "step"} opensMessages={false} />
          </Fragment>
        ) : (
          <StageChart
            key={name}
            spec={chartNamed(name, reuse)}
            hasPlayhead={plays || show.includes("strips")}
            showAxis={name === lastChart || show[index + 1] === "strips"}
          />
        ),
      )}
      <div class="figure-controls">
        {controls.map((name) =>
          name === PLAY ? <Playback key={name} isBare /> : <SettingControl key={name} name={name} />,
        )}
      </div>
      <Told />
      <Footer home={home} />
    </>
  );
}
