import "./strips.css";
import { plural } from "../../sim/format.ts";
import { liveAt, type Run } from "../../sim/policy/run.ts";
import { CacheLine } from "./cache-line.tsx";
import { type Ruler, sentLayout } from "./layout.ts";
import { boxesOf, Pieces } from "./pieces.tsx";

/** One run's prompt at a step, small enough for a row of a table. */
export function SentStrip({ run, step, ruler }: { run: Run; step: number; ruler: Ruler }) {
  if (!run.steps[step]) return null;
  const live = liveAt(run, run.steps[step]);
  return (
    <svg
      class="sent-strip"
      width={ruler.width}
      height="22"
      role="img"
      aria-label={`It sends ${plural(live.promptTokens, "token")}.`}
    >
      <g data-strip="sent">
        <Pieces boxes={boxesOf(sentLayout(live, ruler), run.ledger.session)} row={{ top: 0, height: 15 }} />
      </g>
      <CacheLine run={run} step={step} scale={ruler.width / ruler.tokens} top={19} />
    </svg>
  );
}
