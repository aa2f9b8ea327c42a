import type { Prediction } from "../../../sim/teach/lessons/lesson.ts";
import { whyNotThere } from "../../../sim/teach/lessons/walk.ts";
import { Verdict } from "./frame.tsx";
import { type Page, usePage } from "./page.ts";
import { Phrase, Prose } from "./prose.tsx";

interface Props {
  page: Page;
  predict: Prediction;
}

interface Judgement {
  right: boolean;
  said?: string;
  why?: string;
}

export function Question({ page: { played }, predict: { question, choices } }: Props) {
  const picked = usePage((state) => state.picked);
  return (
    <fieldset class="question">
      <legend>
        <Phrase text={question} outcome={played} />
      </legend>
      {choices?.map(({ text }, index) => (
        <label key={text}>
          <input
            type="radio"
            name="choice"
            checked={index === picked}
            onChange={() => usePage.setState({ picked: index })}
          />
          <Phrase text={text} outcome={played} />
        </label>
      ))}
      {!choices && <p class="hint">Click a message, or reach them with Tab and use the arrow keys.</p>}
    </fieldset>
  );
}

export function judge({ played, step }: Page, answer: Page["answer"]): Judgement | null | undefined {
  const { choices, whys } = step?.predict ?? {};
  const [run] = played.runs;
  const compaction = run.steps[played.step];
  if (typeof answer !== "number") return null;
  if (choices) {
    const choice = choices.at(answer);
    return choice && { right: choice.right === true, said: choice.text, why: choice.why };
  }
  if (compaction.type !== "compaction") return null;
  return { right: answer === compaction.firstKeptAt, why: whys?.[answer] ?? whyNotThere(run, compaction, answer) };
}

/** The question again, its answer, and how the learner's own compares. */
export function Answer({ page, predict: { question, choices } }: Props) {
  const { played } = page;
  const asked = played.before ?? played;
  const verdict = judge(page, page.answer);
  const right = choices?.find((choice) => choice.right);
  return (
    <>
      {right && (
        <p class="answer">
          <span class="hint">
            <Phrase text={question} outcome={asked} />
          </span>{" "}
          <b>
            <Phrase text={right.text} outcome={asked} />
          </b>
        </p>
      )}
      {verdict && (
        <Verdict isRight={verdict.right} says={["You called it.", "Not quite."]}>
          {!verdict.right && verdict.said && <Phrase text={`You said “${verdict.said}”. `} outcome={asked} />}
          {verdict.why && <Prose text={verdict.why} outcome={played} />}
        </Verdict>
      )}
    </>
  );
}
