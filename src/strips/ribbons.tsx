import { type Context, rangesOf } from "../../sim/engine/context.ts";
import type { Step } from "../../sim/engine/steps.ts";
import { formatCount, plural } from "../../sim/format.ts";
import { type Band, gapsOf, isBand, type Piece, type Span, spanOf } from "./layout.ts";
import { fitting } from "./names.ts";

/** Beyond this many ranges, only the newest get a ribbon. */
const MOST_RIBBONS = 30;

interface RibbonsProps {
  /** `null` for a compaction that has not changed the prompt yet. */
  step: Step | null;
  context: Context;
  file: Band;
  sent: readonly Piece[];
  top: number;
  bottom: number;
  /** A refused cut has the first line under the file. */
  isCrowded: boolean;
}

/** What leads from the file to the prompt: messages as they are, and the fold of the rest into the summary. */
export function Ribbons({ step, context, file, sent, top, bottom, isCrowded }: RibbonsProps) {
  const stored = [file];
  const middle = (top + bottom) / 2;
  const ribbon = (name: string, from: Span | null, to: Span | null | undefined) =>
    from &&
    to && (
      <path
        class={name}
        d={`M${from.x0} ${top}C${from.x0} ${middle} ${to.x0} ${middle} ${to.x0} ${bottom}H${to.x1}C${to.x1} ${middle} ${from.x1} ${middle} ${from.x1} ${top}z`}
      />
    );
  const caption = (span: Span | null, ...wordings: string[]) =>
    span && (
      <text class="note" x={(span.x0 + span.x1) / 2} y={top + (isCrowded ? 25 : 13)} text-anchor="middle">
        {fitting(span.x1 - span.x0, ...wordings)}
      </text>
    );
  const ranges = rangesOf(context, file.to);
  const gaps = gapsOf(ranges, file.to);
  const old = gaps.length > 0 ? spanOf(stored, { from: gaps[0].from, to: gaps[gaps.length - 1].to }) : null;
  const summaries = sent.flatMap((piece) =>
    !isBand(piece) && piece.item !== "system" && piece.item.source ? { ...piece, source: piece.item.source } : [],
  );
  const summary = sent.find(
    (piece) => !isBand(piece) && piece.item !== "system" && ["summary", "brief"].includes(piece.item.kind),
  );
  // A summary that took in earlier ones stands for everything since the summary before it.
  const folds = summaries.map(({ source, ...span }, index) => {
    const from = source.notes.length > 0 ? (summaries[index - 1]?.source.to ?? 0) : source.from;
    return ribbon("fold", spanOf(stored, { from, to: source.to }), span);
  });
  const isCut = step?.type === "compaction";
  const gone = isCut ? plural(step.summarized + step.turnPrefix, "message") : "";
  const kept = isCut ? formatCount(step.stored - step.firstKeptAt) : "";
  const isWhole = isCut && step.context.ranges.every(({ form, to }) => !form || to <= step.firstKeptAt);
  const fate = summary ? "summarized" : "dropped";
  return (
    <g class={isCut ? "ribbons folding" : "ribbons"}>
      {folds.length > 1 ? folds.slice(-MOST_RIBBONS) : ribbon("fold", old, summary)}
      {ranges.slice(-MOST_RIBBONS).map((range) => ribbon("kept", spanOf(stored, range), spanOf(sent, range)))}
      {isCut
        ? caption(old, `${gone} ${fate}, yet still in the file`, `${gone} ${fate}`, fate)
        : caption(old, "still in the file, no longer sent", "no longer sent")}
      {isCut &&
        caption(
          spanOf(stored, { from: step.firstKeptAt, to: step.stored }),
          `${kept} kept${isWhole ? " word for word" : ""}: ${plural(step.keptTokens, "token")}`,
          isWhole ? `${kept} kept word for word` : `${kept} kept`,
          `${kept} kept`,
        )}
    </g>
  );
}
