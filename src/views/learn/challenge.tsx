import "../controls/controls.css";
import { findSettings } from "../../../sim/scenario/settings.ts";
import { choice, type ParamValue } from "../../../sim/settings/param.ts";
import { isTrue } from "../../../sim/teach/lessons/expression.ts";
import type { Challenge, Switch } from "../../../sim/teach/lessons/lesson.ts";
import { controlName, isSolved } from "../../../sim/teach/lessons/scene.ts";
import { CheckedControl } from "../controls/checked-control.tsx";
import { goForward, setValues } from "./actions.ts";
import { type Page, usePage } from "./page.ts";
import { Phrase, Prose } from "./prose.tsx";
import { StepButton } from "./step-button.tsx";
import { useSpareFocus } from "./use-spare-focus.ts";

function settingOf(control: string | Switch, { played, values }: Page) {
  if (typeof control === "string") return findSettings(played.scenario, control).at(0);
  const texts = control.options.map(({ text }) => text);
  const param = choice(control.label, texts[0], Object.fromEntries(texts.map((text) => [text, text])), "");
  return { param, value: values[control.label] ?? texts[0] };
}

function LessonControl({ control, page }: { control: string | Switch; page: Page }) {
  const name = controlName(control);
  const setting = settingOf(control, page);
  if (!setting) return null;
  const change = (value: ParamValue) => setValues(page, { ...page.values, [name]: value });
  return <CheckedControl name={name} param={setting.param} value={setting.value} onChange={change} />;
}

/** The controls that matter, and goals that the simulator ticks off as they are met. */
export function ChallengeBox({ page, challenge }: { page: Page; challenge: Challenge }) {
  const hinted = usePage((state) => state.hinted);
  const { played } = page;
  const solved = isSolved(challenge, played);
  const verdict = useSpareFocus<HTMLDivElement>(solved);
  return (
    <>
      <div class="lesson-controls stack">
        {challenge.controls.map((control) => (
          <LessonControl key={controlName(control)} control={control} page={page} />
        ))}
      </div>
      <ul class="goals" aria-label="Goals">
        {challenge.goals.map(({ text, when }) => {
          const met = isTrue(when, played);
          return (
            <li key={text} class={met ? "met" : undefined}>
              <span role="img" aria-label={met ? "Met:" : "Not met:"}>
                {met ? "✓" : ""}
              </span>
              <Phrase text={text} outcome={played} />
            </li>
          );
        })}
      </ul>
      <div aria-live="polite">
        {(solved || hinted) && (
          <div tabIndex={-1} ref={verdict} class={solved ? "verdict right" : "verdict"}>
            <b>{solved ? "✓ Solved." : "Hint"}</b>
            <Prose text={solved ? challenge.solved : challenge.hint} outcome={played} />
          </div>
        )}
      </div>
      {!solved && (
        <StepButton class="quiet" onClick={goForward}>
          {hinted ? "Show a solution" : "Give me a hint"}
        </StepButton>
      )}
    </>
  );
}
