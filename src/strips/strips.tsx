import "./strips.css";
import { pointer } from "d3";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { rangesOf } from "../../sim/engine/context.ts";
import type { Step } from "../../sim/engine/steps.ts";
import { formatCount, plural } from "../../sim/format.ts";
import { liveAt, type Run } from "../../sim/policy/run.ts";
import { firstInput } from "../charts/first-input.ts";
import { InlineKey } from "../charts/marks.tsx";
import { useSize, withTrueMatrix } from "../charts/screen.ts";
import {
  currentStep,
  focusedRun,
  getState,
  type Item,
  report,
  type State,
  setState,
  useStore,
} from "../store/store.ts";
import { CacheLine, cacheParts } from "./cache-line.tsx";
import { Cut } from "./cut.tsx";
import {
  gapsOf,
  itemAt,
  type Piece,
  type Ruler,
  rulerOf,
  sentLayout,
  spanOf,
  spanOfItem,
  storedLayout,
} from "./layout.ts";
import { fitting, nameOf } from "./names.ts";
import { Pieces } from "./pieces.tsx";
import { Ribbons } from "./ribbons.tsx";
import { SessionMarks } from "./session-marks.tsx";

const reduced = matchMedia("(prefers-reduced-motion: reduce)");
/** Nothing moves before the visitor does, so the step that a page opens on is drawn at rest. */
let motion: Promise<typeof import("./motion.ts")> | undefined;
firstInput.then(() => {
  motion = import("./motion.ts");
});

/** Plays a scene once, when it appears. */
function useMotion() {
  const ref = useRef<SVGSVGElement>(null);
  useLayoutEffect(() => {
    if (!reduced.matches) motion?.then(({ play }) => ref.current && play(ref.current, getState().beat), report);
  }, []);
  return ref;
}

const STORY_MESSAGES = 36;
const BAR = 28;
const STORED_TOP = 30;
const SENT_TOP = 104;
const HEIGHT = SENT_TOP + BAR + 9;

function sceneOf(run: Run, index: number, ruler: Ruler) {
  const step = run.steps[index];
  const previous: Step | undefined = run.steps[index - 1];
  const sent = sentLayout(liveAt(run, step), ruler);
  const beforeCut = (cut: Step | undefined) =>
    cut?.type === "compaction" ? sentLayout(liveAt(run, { context: cut.before, stored: cut.stored }), ruler) : null;
  const misses = step.type === "request" && step.miss !== null && previous !== undefined;
  const wasCached = misses ? (beforeCut(previous) ?? sentLayout(liveAt(run, previous), ruler)) : null;
  return { step, sent, before: beforeCut(step), wasCachedTo: wasCached?.at(-1)?.x1, ...storedLayout(run, step, ruler) };
}

function Scene({ run, index, ruler }: { run: Run; index: number; ruler: Ruler }) {
  const { step, sent, before, wasCachedTo, bands, magnified } = useMemo(
    () => sceneOf(run, index, ruler),
    [run, index, ruler],
  );
  const inspected = useStore((state) => state.inspected);
  const [hovered, setHovered] = useState<Item | null>(null);
  // The old prompt is drawn only to be animated, which an edit does not do again.
  const [animatedRun] = useState(run);
  const ref = useMotion();
  const { session } = run.ledger;
  const picture = useMemo(() => {
    const end = sent[sent.length - 1].x1;
    const oldEnd = before?.at(-1)?.x1 ?? end;
    const veils = gapsOf(rangesOf(step.context, step.stored), step.stored).flatMap((gap) => spanOf(bands, gap) ?? []);
    const freed = step.type === "compaction" ? formatCount(step.promptBefore - step.promptAfter) : "";
    return (
      <g class={before ? "compacting" : undefined}>
        <Ribbons step={step} stored={bands} sent={sent} top={STORED_TOP + BAR + 1} bottom={SENT_TOP - 1} />
        <Pieces pieces={bands} session={session} top={STORED_TOP} height={BAR} veils={veils} />
        {!before && <SessionMarks run={run} step={step} bands={bands} y={STORED_TOP - 6} />}
        {oldEnd > end + 4 && (
          <g class="freed">
            <rect x={end + 2} y={SENT_TOP + 0.5} width={oldEnd - end - 2.5} height={BAR - 1} rx="3" />
            <text class="note" x={(end + oldEnd) / 2} y={SENT_TOP + BAR / 2 + 4} text-anchor="middle">
              {fitting(oldEnd - end, `${freed} tokens freed`, "freed")}
            </text>
          </g>
        )}
        <g class="prompt">
          <Pieces pieces={sent} session={session} top={SENT_TOP} height={BAR} />
          <CacheLine run={run} step={index} sent={sent} top={SENT_TOP + BAR + 5} wasCachedTo={wasCachedTo} />
        </g>
        {before && run === animatedRun && (
          <g class="old-prompt" style={{ "--shrink": end / oldEnd }}>
            <Pieces pieces={before} session={session} top={SENT_TOP} height={BAR} />
          </g>
        )}
        {step.type === "compaction" && (
          <Cut
            run={run}
            compaction={step}
            bands={bands}
            magnified={magnified}
            top={STORED_TOP}
            bottom={STORED_TOP + BAR}
          />
        )}
      </g>
    );
  }, [run, index, ruler]);

  const rows: [readonly Piece[], number][] = [
    [bands, STORED_TOP],
    [sent, SENT_TOP],
  ];
  const outline = (name: string, item: Item | null) =>
    rows.map(([pieces, top]) => {
      const span = item === null ? null : spanOfItem(pieces, item);
      return (
        span && (
          <rect
            key={top}
            class={name}
            x={span.x0 - 1}
            y={top - 1}
            width={span.x1 - span.x0 + 1}
            height={BAR + 2}
            rx="2"
          />
        )
      );
    });
  const itemUnder = (event: MouseEvent) => {
    const [x, y] = pointer(event, withTrueMatrix(event.currentTarget as SVGSVGElement));
    const row = rows.find(([, top]) => y >= top - 4 && y <= top + BAR + 4);
    return row ? itemAt(row[0], x) : null;
  };
  const unsent = step.stored - liveAt(run, step).count;
  return (
    <svg
      ref={ref}
      width={ruler.width}
      height={HEIGHT}
      role="img"
      aria-label={`The session file holds ${plural(step.stored, "message")}, of which ${formatCount(unsent)} are no longer sent.`}
      style={{ cursor: hovered === null ? "auto" : "pointer" }}
      onPointerMove={(event) => setHovered(itemUnder(event))}
      onPointerLeave={() => setHovered(null)}
      onPointerUp={(event) => setState({ inspected: itemUnder(event), playing: false })}
    >
      {hovered !== null && <title>{nameOf(session, hovered)}</title>}
      {picture}
      {outline("hovered", hovered)}
      {outline("inspected", inspected)}
    </svg>
  );
}

/** How many messages get room for a name: those of a short conversation, or of the written opening of a long one. */
function namedMessages(state: State): number {
  const { length } = focusedRun(state).setup.conversation;
  const story = length <= STORY_MESSAGES ? length : state.log ? 0 : state.scenario.conversation.messages.length;
  const stored = currentStep(state)?.stored ?? 0;
  return stored <= Math.min(story, STORY_MESSAGES) ? Math.max(stored, Math.min(story, STORY_MESSAGES / 3)) : 0;
}

/** The session file above, the prompt made from it below, at the playhead. */
export function Strips() {
  const run = useStore(focusedRun);
  const index = useStore((state) => state.step);
  const moves = useStore((state) => state.moves);
  const { ref, width } = useSize<HTMLDivElement>();
  const step = run.steps.at(index);
  const named = useStore(namedMessages);
  const ruler = useMemo(() => rulerOf([run], width, named), [run, width, named]);
  const isUncut = useStore(({ beat }) => beat === "trigger" || beat === "walk" || beat === "cut");
  const sentTokens =
    isUncut && step?.type === "compaction" ? step.promptBefore : step ? liveAt(run, step).promptTokens : 0;
  return (
    <section class="strips" aria-label="What is stored and what is sent">
      <div class="row-name">
        <b>Stored</b> <span>{plural(step?.stored ?? 0, "message")}</span>
      </div>
      <div class="scene" ref={ref}>
        {step && width > 0 && <Scene key={moves} run={run} index={index} ruler={ruler} />}
      </div>
      <div class="row-name sent">
        <b>Sent</b> <span>{plural(sentTokens, "token")}</span>
      </div>
      <p class="cache-words">
        {(step ? cacheParts(run, index) : []).map(({ name, text }) => (
          <span key={name}>
            <InlineKey color={`var(--${name})`} dash={name === "stale" ? "3 2" : undefined} />
            {text}
          </span>
        ))}
        <span class="hint">Each block is a message; wider is more tokens. Click one to read it.</span>
      </p>
    </section>
  );
}
