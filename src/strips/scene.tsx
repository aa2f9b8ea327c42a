// One step of a run as a picture: the session file above, and the prompt made from it below.

import type { ComponentChildren } from "preact";
import { rangesOf } from "../../sim/engine/context.ts";
import { TOKENS } from "../../sim/engine/measures.ts";
import type { Compaction, Step } from "../../sim/engine/steps.ts";
import type { BeatName } from "../../sim/figures/story.ts";
import { formatCount, plural } from "../../sim/format.ts";
import { liveAt, type Run } from "../../sim/policy/run.ts";
import { CacheLine } from "./cache-line.tsx";
import { Cut, isRefused, xOf } from "./cut.tsx";
import {
  type Band,
  gapsOf,
  loupeLayout,
  type Piece,
  partOf,
  type Ruler,
  rulerAt,
  sentLayout,
  spanOf,
  storedLayout,
} from "./layout.ts";
import { type Leader, Leaders, placeLeaders, RulerTicks, sized } from "./leaders.tsx";
import { Loupe } from "./loupe.tsx";
import { fitting, nameOf } from "./names.ts";
import { type Box, boxesOf, FEW_MESSAGES, heightOf, Pieces, type Row } from "./pieces.tsx";
import { Ribbons } from "./ribbons.tsx";
import { SessionMarks } from "./session-marks.tsx";

/** In pixels: the room for words above the file and below the prompt, and what a loupe adds to its bar. */
const ROOM = { above: 28, below: 23, loupe: 44 };
const LOUPE_FROM_HEIGHT = 230;
/** The way from file to prompt, in bars. */
const RIBBON = 1.35;

export interface Telling {
  /** Whether the ruler is that of the whole run or of this step alone. */
  fit: "run" | "step";
  /** A compaction is drawn only as far as its story has got. */
  beat: BeatName | null;
  /** Where the trigger lies may be the answer to a question. */
  hidesTrigger?: boolean;
}

export interface Scene {
  run: Run;
  index: number;
  step: Step;
  /** The step if it is a compaction, and whether that has yet to change the prompt. */
  compaction: Compaction | null;
  isUncut: boolean;
  /** A story leaves the cache until its own beat. */
  tellsCache: boolean;
  ruler: Ruler;
  file: Band;
  loupe: Band | null;
  sent: Piece[];
  /** The prompt before the compaction. */
  before: Piece[] | null;
  rows: Record<"loupe" | "file" | "sent", Row>;
}

function rowsIn(height: number, hasLoupe: boolean): Scene["rows"] {
  const room = height - ROOM.above - ROOM.below - (hasLoupe ? ROOM.loupe : 0);
  const bar = Math.floor(room / (2 + RIBBON + Number(hasLoupe)));
  const rowAt = (top: number): Row => ({ top, height: bar });
  const file = rowAt(ROOM.above + (hasLoupe ? bar + ROOM.loupe : 0));
  return { loupe: rowAt(ROOM.above + 6), file, sent: rowAt(height - ROOM.below - bar) };
}

export function sceneOf(run: Run, index: number, width: number, height: number, { fit, beat }: Telling): Scene {
  const step = run.steps[index];
  const compaction = step.type === "compaction" ? step : null;
  const ruler = rulerAt(run, step, width, fit);
  const file = storedLayout(run, step, ruler);
  const before = compaction && sentLayout(liveAt(run, { context: compaction.before, stored: step.stored }), ruler);
  const isUncut = before !== null && (beat === "trigger" || beat === "walk" || beat === "cut");
  const sent = before && isUncut ? before : sentLayout(liveAt(run, step), ruler);
  // In play the loupe keeps its room from step to step, so that the strips stay still.
  const isPlayed = fit === "run" && run.steps[run.steps.length - 1].stored > FEW_MESSAGES;
  const wantsLoupe =
    height >= LOUPE_FROM_HEIGHT &&
    beat !== "summary" &&
    (isPlayed || (compaction !== null && step.stored > FEW_MESSAGES));
  const loupe = wantsLoupe ? loupeLayout(file, step, ruler) : null;
  const rows = rowsIn(height, wantsLoupe && (isPlayed || loupe !== null));
  const tellsCache = beat === null || beat === "cache";
  return { run, index, step, compaction, isUncut, tellsCache, ruler, file, loupe, sent, before, rows };
}

const leaderOf = ({ run }: Scene, box: Box, y: number): Leader[] =>
  box.name || box.item === null || box.tokens === 0
    ? []
    : [{ text: sized(nameOf(run.ledger.session, box.item), box.tokens), x: (box.x0 + box.x1) / 2, y }];

/** What stands over the file away from a cut: the names of a few thin messages, or else the file's other entries. */
function OverFile({ scene, boxes }: { scene: Scene; boxes: Box[] }) {
  const { run, step, file, rows, ruler } = scene;
  const { top, height } = rows.file;
  if (file.from > 0 || file.to > FEW_MESSAGES || scene.loupe)
    return <SessionMarks run={run} step={step} band={file} y={top - 6} />;
  const [typed, others] = [true, false].map((is) => boxes.filter(({ content }) => (content === "user") === is));
  const wanted = [...typed.reverse(), ...(file.to <= FEW_MESSAGES / 4 ? others.reverse() : [])];
  const leaders = wanted.flatMap((box) => leaderOf(scene, box, top + height - heightOf(box, rows.file)));
  return (
    <>
      <Leaders placed={placeLeaders(leaders, ruler.width)} y={top - 17} />
      <SessionMarks run={run} step={step} band={file} y={top - 6} />
    </>
  );
}

function FileStrip({ scene, beat }: { scene: Scene; beat: Telling["beat"] }) {
  const { run, step, compaction, isUncut, file, loupe, rows } = scene;
  const gaps = gapsOf(rangesOf(compaction && isUncut ? compaction.before : step.context, step.stored), step.stored);
  const veilsOn = (band: Band) => gaps.flatMap((gap) => partOf(band, gap) ?? []);
  const boxes = boxesOf([file], run.ledger.session);
  const { top, height } = rows.file;
  const earlier = `◂ ${plural(file.from, "earlier message")}`;
  const isMade = beat !== "trigger" && beat !== "walk";
  const clearTo = loupe ? xOf(file, loupe.from) / 2 : compaction ? xOf(file, compaction.firstKeptAt) - 130 : file.x1;
  return (
    <>
      <g data-strip="stored">
        <Pieces boxes={boxes} row={rows.file} veils={veilsOn(file)} />
      </g>
      {file.from > 0 && (
        <g class="earlier">
          <path d={`M${file.x0} ${top}${`l-4 ${height / 6} 4 ${height / 6}`.repeat(3)}`} />
          <text y={top - (loupe ? 4 : 15)}>
            {fitting(
              clearTo,
              `${earlier}, ${formatCount(file.live.sum(TOKENS, 0, file.from))} tokens`,
              earlier,
              "◂ more",
            )}
          </text>
        </g>
      )}
      {loupe && <Loupe band={loupe} row={rows.loupe} file={file} fileRow={rows.file} veils={veilsOn(loupe)} />}
      {!compaction && <OverFile scene={scene} boxes={boxes} />}
      {compaction && beat !== "trigger" && (
        <Cut
          run={run}
          compaction={compaction}
          band={loupe ?? file}
          row={loupe ? rows.loupe : rows.file}
          isMade={isMade}
        />
      )}
      {compaction && loupe && isMade && (
        <path class="cut-line" d={`M${xOf(file, compaction.firstKeptAt)} ${top}v${height}`} />
      )}
    </>
  );
}

function PromptStrip({ scene, hidesTrigger }: { scene: Scene; hidesTrigger?: boolean }) {
  const { run, index, step, compaction, tellsCache, ruler, sent, before, rows } = scene;
  const { top, height } = rows.sent;
  const bottom = top + height;
  const scale = ruler.width / ruler.tokens;
  const end = sent[sent.length - 1].x1;
  const freed = (before?.at(-1)?.x1 ?? end) - end;
  const boxes = boxesOf(sent, run.ledger.session);
  const keptFrom = compaction && spanOf(sent, { from: compaction.firstKeptAt, to: step.stored })?.x0;
  const slides = ({ x0 }: Box): boolean => typeof keptFrom === "number" && x0 >= keptFrom - 0.01;
  const levels = Object.entries({ window: step.model.window, trigger: hidesTrigger ? null : step.threshold }).flatMap(
    ([name, tokens]) =>
      tokens !== null && tokens > 0 && tokens <= ruler.tokens
        ? { name, text: sized(name, tokens), x: tokens * scale, y: bottom }
        : [],
  );
  const blocks = boxes.filter(({ item }) => typeof item !== "number").flatMap((box) => leaderOf(scene, box, bottom));
  const placed = placeLeaders([...blocks.slice(0, 3).reverse(), ...levels], ruler.width);
  const words = compaction && `${formatCount(compaction.promptBefore - compaction.promptAfter)} tokens freed`;
  return (
    <>
      {words && freed > 4 && (
        <g class="freed">
          <rect x={end + 2} y={top + 0.5} width={freed - 2.5} height={height - 1} rx="3" />
          <text class="note" x={end + freed / 2} y={top + height / 2 + 4} text-anchor="middle">
            {fitting(freed, words, "freed")}
          </text>
        </g>
      )}
      <g data-strip="sent">
        <Pieces boxes={boxes.filter((box) => !slides(box))} row={rows.sent} />
        <g class="slides" style={{ "--from": `${freed}px` }}>
          <Pieces boxes={boxes.filter(slides)} row={rows.sent} />
        </g>
      </g>
      {levels.map(({ name, x }) => (
        <path key={name} class={`level ${name}`} d={`M${x} ${top - 4}V${bottom}`} />
      ))}
      <RulerTicks ruler={ruler} taken={placed} y={bottom + 21} />
      <g class="settled">
        {tellsCache && <CacheLine run={run} step={index} scale={scale} top={bottom + 4} />}
        <Leaders placed={placed} y={bottom + 21} />
      </g>
    </>
  );
}

export function Picture({ scene, telling, children }: { scene: Scene; telling: Telling; children: ComponentChildren }) {
  const { step, compaction, isUncut, file, loupe, sent, rows } = scene;
  return (
    <g class={compaction ? "compacting" : undefined}>
      <Ribbons
        step={isUncut ? null : step}
        context={compaction && isUncut ? compaction.before : step.context}
        file={file}
        sent={sent}
        top={rows.file.top + rows.file.height + 1}
        bottom={rows.sent.top - 1}
        isCrowded={compaction !== null && !loupe && isRefused(compaction)}
      />
      <FileStrip scene={scene} beat={telling.beat} />
      <PromptStrip scene={scene} hidesTrigger={telling.hidesTrigger && !compaction} />
      {children}
    </g>
  );
}
