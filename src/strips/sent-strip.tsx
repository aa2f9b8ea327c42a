import "./strips.css";
import { plural } from "../../sim/format.ts";
import { liveAt, type Run } from "../../sim/policy/run.ts";
import { CacheLine } from "./cache-line.tsx";
import { type Ruler, sentLayout } from "./layout.ts";
import { Pieces } from "./pieces.tsx";

/** One run's prompt at a step, small enough for a row of a table. */
export function SentStrip({ run, step, ruler }: { run: Run; step: number; ruler: Ruler }) {
  if (!run.steps[step]) return null;
  const live = liveAt(run, run.steps[step]);
  const sent = sentLayout(live, ruler);
  return (
    <svg
      class="sent-strip"
      width={ruler.width}
      height="22"
      role="img"
      aria-label={`It sends ${plural(live.promptTokens, "token")}.`}
    >
      <Pieces pieces={sent} session={run.ledger.session} top={0} height={15} />
      <CacheLine run={run} step={step} sent={sent} top={19} />
    </svg>
  );
}
