import { fillIn } from "../../../sim/lessons/expression.ts";
import type { Outcome } from "../../../sim/lessons/figures.ts";

/** A lesson's text with its figures filled in. It knows paragraphs, **bold** and `code`, and nothing of HTML. */
export function Prose({ text, outcome }: { text: string; outcome: Outcome }) {
  const emphasized = (part: string, index: number) =>
    index % 2 === 0 ? part : part.startsWith("`") ? <code>{part.slice(1, -1)}</code> : <b>{part.slice(2, -2)}</b>;
  return (
    <>
      {fillIn(text, outcome)
        .split(/\n{2,}/)
        .map((paragraph) => (
          <p key={paragraph} class="prose">
            {paragraph.split(/(\*\*[^*]+\*\*|`[^`]+`)/).map(emphasized)}
          </p>
        ))}
    </>
  );
}
