import type { Prediction } from "../../../sim/lessons/lesson.ts";
import { whyNotThere } from "../../../sim/lessons/walk.ts";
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

function judge({ page: { answer, played }, predict: { choices } }: Props): Judgement | null | undefined {
  const [run] = played.runs;
  const compaction = run.steps[played.step];
  if (typeof answer !== "number") return null;
  if (choices) {
    const choice = choices.at(answer);
    return choice && { right: choice.right === true, said: choice.text, why: choice.why };
  }
  if (compaction.type !== "compaction") return null;
  return { right: answer === compaction.firstKeptAt, why: whyNotThere(run, compaction, answer) };
}

/** The question again, its answer, and how the learner's own compares. */
export function Verdict(props: Props) {
  const { played } = props.page;
  const { question, choices } = props.predict;
  const asked = played.before ?? played;
  const verdict = judge(props);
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
        <div class={`verdict ${verdict.right ? "right" : "wrong"}`}>
          <b>{verdict.right ? "✓ You called it." : "✗ Not quite."}</b>
          {!verdict.right && verdict.said && <Phrase text={`You said “${verdict.said}”. `} outcome={asked} />}
          {verdict.why && <Prose text={verdict.why} outcome={played} />}
        </div>
      )}
    </>
  );
}
