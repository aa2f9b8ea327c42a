import { isResult } from "../../sim/conversation/conversation.ts";
import { ESTIMATE } from "../../sim/engine/measures.ts";
import type { Compaction } from "../../sim/engine/steps.ts";
import { formatCount } from "../../sim/format.ts";
import { liveAt, type Run } from "../../sim/policy/run.ts";
import { codeReportOf } from "../../sim/sandbox/report.ts";
import { Shapes } from "../charts/marks.tsx";
import { type Band, xIn } from "./layout.ts";
import { fitting, widthOf } from "./names.ts";
import type { Row } from "./pieces.tsx";

/** Whether the walk back ended at a place where no cut may fall. */
export const isRefused = ({ reachedAt, firstKeptAt, stored }: Compaction): boolean =>
  reachedAt !== null && reachedAt !== firstKeptAt && reachedAt < stored;

/** Where a stored position starts in a band of the file, or the band's start if it lies before. */
export const xOf = (band: Band, position: number): number => xIn(band, Math.max(band.from, position));

interface CutProps {
  run: Run;
  compaction: Compaction;
  band: Band;
  row: Row;
  /** Until the story gets there, only the walk is drawn. */
  isMade: boolean;
}

/** How the cut was found: above the strip the walk back and the cut itself, and below it a place that was refused. */
export function Cut({ run, compaction, band, row: { top, height }, isMade }: CutProps) {
  const { firstKeptAt, stored, before } = compaction;
  const reachedAt = compaction.reachedAt ?? firstKeptAt;
  const [reached, cut, end] = [xOf(band, reachedAt), xOf(band, firstKeptAt), band.x1];
  const live = liveAt(run, { context: before, stored });
  const budget = codeReportOf(run)?.replaces.includes("cut") ? null : run.setup.policy.cut.keep;
  const walk = `walk back ${formatCount(typeof budget === "number" ? budget : live.sum(ESTIMATE, live.indexAt(reachedAt)))}`;
  const over = fitting(end - (isMade ? cut + 16 : 0), `${walk} estimated tokens`, walk);
  const refusal = isResult(run.ledger.session.kind[reachedAt]) ? "never cut at a tool result" : "not a place to cut";
  // The words go on the side away from the cut, if they fit there.
  const room = widthOf(refusal) + 10;
  const isRight = reached > cut ? reached + room <= end : reached < room;
  const [y, bottom] = [top - 7, top + height];
  return (
    <g>
      {reachedAt < stored && compaction.rule !== "" && (
        <g>
          <path class="walk" d={`M${end} ${y + 4}v-8m0 4H${reached}m6-4l-6 4 6 4`} />
          <text class="note walk-text" x={over ? end : cut - 19} y={y - 8} text-anchor="end">
            {over || fitting(cut - 19, walk)}
          </text>
        </g>
      )}
      {isMade && isRefused(compaction) && (
        <g class="refusal">
          <line x1={reached} x2={reached} y1={y} y2={bottom + 6} />
          <Shapes shape="cross" at={[[reached, bottom + 9]]} color="var(--bad)" />
          <text class="note" x={reached + (isRight ? 9 : -9)} y={bottom + 13} text-anchor={isRight ? "start" : "end"}>
            {refusal}
          </text>
        </g>
      )}
      {isMade && (
        <g class="cut" style={{ "--from": `${reached - cut}px` }}>
          <line x1={cut} x2={cut} y1={top - 13} y2={bottom} />
          <rect x={cut - 14} y={top - 27} width="28" height="15" rx="4" />
          <text x={cut} y={top - 16} text-anchor="middle">
            cut
          </text>
        </g>
      )}
    </g>
  );
}
