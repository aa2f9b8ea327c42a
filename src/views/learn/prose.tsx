import { fillIn } from "../../../sim/teach/lessons/expression.ts";
import type { Outcome } from "../../../sim/teach/lessons/figures.ts";
import { attempt } from "../../stage/attempt.ts";

interface Props {
  text: string;
  /** Left out for words that hold no figure. */
  outcome?: Outcome;
}

/** A line of a lesson with its figures filled in. It knows **bold** and `code`, and nothing of HTML. */
export function Phrase({ text, outcome }: Props) {
  // A stored lesson's takeaway may have braces that hold no figure.
  const filled = attempt(() => outcome && fillIn(text, outcome)).value ?? text;
  const emphasized = (part: string, index: number) =>
    index % 2 === 0 ? part : part.startsWith("`") ? <code>{part.slice(1, -1)}</code> : <b>{part.slice(2, -2)}</b>;
  return <span>{filled.split(/(\*\*[^*]+\*\*|`[^`]+`)/).map(emphasized)}</span>;
}

/** The same, in paragraphs. */
export function Prose({ text, outcome }: Props) {
  return (
    <>
      {text.split(/\n{2,}/).map((paragraph) => (
        <p key={paragraph} class="prose">
          <Phrase text={paragraph} outcome={outcome} />
        </p>
      ))}
    </>
  );
}
