import { isResult } from "../../sim/conversation/conversation.ts";
import { ESTIMATE } from "../../sim/engine/measures.ts";
import type { Compaction } from "../../sim/engine/steps.ts";
import { formatCount } from "../../sim/format.ts";
import { liveAt, type Run } from "../../sim/policy/run.ts";
import { codeReportOf } from "../../sim/sandbox/report.ts";
import { Shapes } from "../charts/marks.tsx";
import { type Band, spanOf } from "./layout.ts";
import { fitting } from "./names.ts";

interface CutProps {
  run: Run;
  compaction: Compaction;
  bands: readonly Band[];
  magnified: number;
  /** The Stored strip's edges. */
  top: number;
  bottom: number;
}

/** How the cut was found: the walk back from the newest message, a place refused, and the cut itself. */
export function Cut({ run, compaction, bands, magnified, top, bottom }: CutProps) {
  const { firstKeptAt, stored, before } = compaction;
  const reachedAt = compaction.reachedAt ?? firstKeptAt;
  const end = bands[bands.length - 1].x1;
  const xOf = (position: number) => spanOf(bands, { from: position, to: stored })?.x0 ?? end;
  const [reached, cut] = [xOf(reachedAt), xOf(firstKeptAt)];
  const live = liveAt(run, { context: before, stored });
  const walked = formatCount(live.sum(ESTIMATE, live.indexAt(reachedAt)));
  const budget = codeReportOf(run)?.replaces.includes("cut") ? null : run.setup.policy.cut.keep;
  const walk = `walk back ${typeof budget === "number" ? formatCount(budget) : walked} tokens`;
  const zoom = magnified >= 1.5 ? ` (magnified ×${formatCount(magnified)})` : "";
  const moved = reachedAt !== firstKeptAt && reachedAt < stored;
  const atResult = isResult(run.ledger.session.kind[reachedAt]);
  const refusal = atResult ? ["never cut at a tool result", "tool result"] : ["not a place to cut"];
  const first = Math.min(reached, cut);
  const y = top - 8;
  return (
    <g>
      {reached < end && compaction.rule !== "" && (
        <g>
          <path class="walk" d={`M${end} ${y + 4}v-8m0 4H${reached}m6-4l-6 4 6 4`} />
          <text class="note walk-text" x={end} y={y - 7} text-anchor="end">
            {fitting(end - Math.max(reached, cut) - 18, walk + zoom, walk, walk.replace(" tokens", ""), "walk back")}
          </text>
        </g>
      )}
      {moved && (
        <g class="refusal">
          <line x1={reached} x2={reached} y1={y} y2={bottom} />
          <Shapes shape="cross" at={[[first - 10, y]]} color="var(--bad)" />
          <text class="note" x={first - 20} y={y + 3.5} text-anchor="end">
            {fitting(first - 20, ...refusal)}
          </text>
        </g>
      )}
      <g class="cut" style={{ "--from": `${reached - cut}px` }}>
        <line x1={cut} x2={cut} y1={top - 14} y2={bottom + 5} />
        <rect x={cut - 14} y={top - 28} width="28" height="15" rx="4" />
        <text x={cut} y={top - 17} text-anchor="middle">
          cut
        </text>
      </g>
    </g>
  );
}
