import "./strips.css";
import { pointer } from "d3";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { formatCount, plural } from "../../sim/format.ts";
import { liveAt, type Run } from "../../sim/policy/run.ts";
import { firstInput } from "../charts/first-input.ts";
import { InlineKey } from "../charts/marks.tsx";
import { useSize, withTrueMatrix } from "../charts/screen.ts";
import { cacheParts } from "./cache-line.tsx";
import { type Item, itemAt, type Piece, spanOfItem } from "./layout.ts";
import { nameOf } from "./names.ts";
import type { Row } from "./pieces.tsx";
import { Picture, type Scene, sceneOf, type Telling } from "./scene.tsx";

const reduced = matchMedia("(prefers-reduced-motion: reduce)");
/** Nothing moves before the visitor does, so the step that a page opens on is drawn at rest. */
let motion: typeof import("./motion.ts") | undefined;
firstInput
  .then(async () => {
    motion = await import("./motion.ts");
  })
  // Without it every picture is still true, only still.
  .catch(() => {});

/** A scene with more room than this is magnified, words and all, so that it reads from the back of a room. */
const ROOMY = { width: 600, height: 290, most: 1.5 };

const zoomFor = (width: number, height: number): number =>
  Math.max(1, Math.min(ROOMY.most, width / ROOMY.width, height / ROOMY.height));

export interface StripsProps extends Telling {
  run: Run;
  /** An index into its steps. */
  step: number;
  /** Each new value plays the step's animation. */
  moves: number;
  inspected?: Item | null;
  /** Left out, a message cannot be opened. */
  onInspect?(item: Item | null): void;
}

function Drawn({ scene, height, zoom, ...props }: StripsProps & { scene: Scene; height: number; zoom: number }) {
  const { run, moves, beat, hidesTrigger, inspected = null, onInspect } = props;
  const { step, file, loupe, sent, rows, ruler } = scene;
  const [hovered, setHovered] = useState<Item | null>(null);
  const ref = useRef<SVGSVGElement>(null);
  // An edit changes the run but not the moves, and is not animated.
  const moved = useMemo(() => (motion && !reduced.matches ? run : null), [moves]);
  useLayoutEffect(() => (moved && ref.current ? motion?.play(ref.current, beat) : undefined), [moves, moved === run]);
  const picture = useMemo(
    () => (
      <Picture scene={scene} telling={props}>
        {motion && moved === run && !scene.isUncut && <motion.Shrinking scene={scene} />}
      </Picture>
    ),
    [scene, hidesTrigger, moved],
  );

  const strips: [readonly Piece[], Row][] = [
    [loupe ? [loupe] : [], rows.loupe],
    [[file], rows.file],
    [sent, rows.sent],
  ];
  const outline = (name: string, item: Item | null) =>
    strips.map(([pieces, { top, height }], index) => {
      const span = item === null ? null : spanOfItem(pieces, item);
      const box = span && { x: span.x0 - 1, y: top - 1, width: span.x1 - span.x0 + 2, height: height + 2 };
      return box && <rect key={index} class={name} {...box} rx="2" />;
    });
  const itemUnder = (event: MouseEvent) => {
    const [x, y] = pointer(event, withTrueMatrix(event.currentTarget as SVGSVGElement)).map((at) => at / zoom);
    const strip = strips.findLast(([, { top, height }]) => y >= top - 4 && y <= top + height + 4);
    return strip ? itemAt(strip[0], x) : null;
  };
  const unsent = step.stored - liveAt(run, step).count;
  return (
    <svg
      ref={ref}
      width={ruler.width * zoom}
      height={height}
      viewBox={`0 0 ${ruler.width} ${height / zoom}`}
      role="img"
      aria-label={`The session file holds ${plural(step.stored, "message")}, of which ${formatCount(unsent)} are no longer sent.`}
      style={{ cursor: hovered === null || !onInspect ? "auto" : "pointer" }}
      onPointerMove={(event) => setHovered(itemUnder(event))}
      onPointerLeave={() => setHovered(null)}
      onPointerUp={(event) => onInspect?.(itemUnder(event))}
    >
      {hovered !== null && <title>{nameOf(run.ledger.session, hovered)}</title>}
      {picture}
      {outline("hovered", hovered)}
      {outline("inspected", inspected)}
    </svg>
  );
}

/** The session file and the prompt at a step, to one scale. It fills the room that its parent gives it. */
export function Strips(props: StripsProps) {
  const { run, step: index, fit, beat } = props;
  const { ref, width, height } = useSize<HTMLDivElement>();
  const step = run.steps.at(index);
  const zoom = zoomFor(width, height);
  const scene = useMemo(
    () => (step && width > 0 ? sceneOf(run, index, width / zoom, height / zoom, props) : null),
    [run, index, width, height, fit, beat],
  );
  const sentTokens = scene?.isUncut ? scene.compaction?.promptBefore : step && liveAt(run, step).promptTokens;
  const beside = (row?: Row) => row && { "--middle": `${zoom * (row.top + row.height / 2)}px` };
  return (
    <div class="strips">
      <div class="strips-grid">
        <div class="row-name stored" style={beside(scene?.rows.file)}>
          <b>Stored</b> <span>{plural(step?.stored ?? 0, "message")}</span>
        </div>
        <div class="scene" ref={ref}>
          {scene && <Drawn {...props} scene={scene} height={height} zoom={zoom} />}
        </div>
        <div class="row-name sent" style={beside(scene?.rows.sent)}>
          <b>Sent</b> <span>{plural(sentTokens ?? 0, "token")}</span>
        </div>
        <p class="cache-words">
          {(scene?.tellsCache ? cacheParts(run, index) : []).map(({ name, text }) => (
            <span key={name}>
              <InlineKey color={`var(--${name})`} dash={name === "stale" ? "3 2" : undefined} />
              {text}
            </span>
          ))}
          <span class="hint">
            Each block is a message, as long as its tokens.{props.onInspect && " Click one to read it."}
          </span>
        </p>
      </div>
    </div>
  );
}
