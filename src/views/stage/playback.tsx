import "./playback.css";
import type { ComponentChildren } from "preact";
import { useEffect, useMemo } from "preact/hooks";
import { explainStep } from "../../../sim/figures/explain.ts";
import { formatCount, formatDuration } from "../../../sim/format.ts";
import {
  changeSpeed,
  readAtPlayhead,
  SPEEDS,
  seek,
  seekCompaction,
  stepBy,
  togglePlaying,
} from "../../stage/playback.ts";
import { currentStep, focusedRun, type Stage, useShown, useStage } from "../../stage/stage.ts";
import { zoomBy } from "../../stage/zoom.ts";
import { Figures } from "../figures.tsx";
import { IconButton } from "../icon.tsx";
import { type Keys, useKeys } from "../keys.ts";

const TICK_PLACES = 300;

const playbackKeys = (stage: Stage): Keys => ({
  " ": { does: "Play or pause", act: () => togglePlaying(stage) },
  ArrowLeft: { does: "Step back", act: () => stepBy(stage, -1) },
  ArrowRight: { does: "Step forward", act: () => stepBy(stage, 1) },
  p: { does: "Previous compaction", act: () => seekCompaction(stage, -1) },
  n: { does: "Next compaction", act: () => seekCompaction(stage, 1) },
  Home: { does: "First step", act: () => seek(stage, 0) },
  End: { does: "Last step", act: () => seek(stage, Number.POSITIVE_INFINITY) },
  m: { does: "Read the messages here", act: () => readAtPlayhead(stage) },
  "<": { does: "Slower", act: () => changeSpeed(stage, -1) },
  ">": { does: "Faster", act: () => changeSpeed(stage, 1) },
  "+": { does: "Zoom in on the playhead", act: () => zoomBy(stage, 2) },
  "-": { does: "Zoom out", act: () => zoomBy(stage, 0.5) },
});

function Scrubber() {
  const stage = useStage();
  const { steps } = useShown(focusedRun);
  const step = useShown((state) => state.step);
  const last = Math.max(1, steps.length - 1);
  const ticks = useMemo(() => {
    const places = new Set<number>();
    steps.forEach(({ type }, index) => {
      if (type === "compaction") places.add(Math.round((TICK_PLACES * index) / last));
    });
    return [...places].map((place) => `M${place} 0v1`).join("");
  }, [steps, last]);
  const where = `Step ${formatCount(Math.min(step + 1, steps.length))} of ${formatCount(steps.length)}`;
  return (
    <>
      <div class="scrubber">
        <svg viewBox={`0 0 ${TICK_PLACES} 1`} preserveAspectRatio="none" aria-hidden="true">
          <path d={ticks} />
        </svg>
        <input
          type="range"
          aria-label="Playhead"
          aria-valuetext={where}
          max={last}
          value={step}
          style={{ "--filled": `${(100 * step) / last}%` }}
          onInput={(event) => seek(stage, event.currentTarget.valueAsNumber)}
        />
      </div>
      <span class="where">
        {where} <span class="hint">{formatDuration(steps[step]?.time ?? 0)}</span>
      </span>
    </>
  );
}

interface PlaybackProps {
  /** Only Play and the scrubber, and none of the page's keys, which in a figure are its host's. */
  isBare?: boolean;
  children?: ComponentChildren;
}

/** The playhead's buttons and scrubber. */
export function Playback({ isBare = false, children }: PlaybackProps) {
  const stage = useStage();
  const keys = useMemo(() => playbackKeys(stage), [stage]);
  const playing = useShown((state) => state.playing);
  const speed = useShown((state) => state.speed);
  useKeys(isBare ? null : keys);
  useEffect(() => () => stage.setState({ playing: false }), []);
  const button = (icon: "previous" | "back" | "forward" | "next", key: string, shortcut: string) =>
    !isBare && <IconButton icon={icon} label={keys[key].does} shortcut={shortcut} onClick={keys[key].act} />;
  return (
    <fieldset class="playback" aria-label="Playback">
      <span class="transport">
        {button("previous", "p", "P")}
        {button("back", "ArrowLeft", "←")}
        <IconButton
          class="play"
          icon={playing ? "pause" : "play"}
          label={playing ? "Pause" : "Play"}
          shortcut={isBare ? undefined : "Space"}
          onClick={() => togglePlaying(stage)}
        />
        {button("forward", "ArrowRight", "→")}
        {button("next", "n", "N")}
      </span>
      <Scrubber />
      {!isBare && (playing || speed !== 1) && (
        <select
          aria-label="Speed"
          title="Speed (< and >)"
          value={speed}
          onChange={(event) => stage.setState({ speed: Number(event.currentTarget.value) })}
        >
          {SPEEDS.map((option) => (
            <option key={option} value={option}>
              {option}×
            </option>
          ))}
        </select>
      )}
      {children}
    </fieldset>
  );
}

/** The step at the playhead, in words. */
export function Explanation() {
  const run = useShown(focusedRun);
  const step = useShown(currentStep);
  const playing = useShown((state) => state.playing);
  return (
    <p class="explanation" aria-live={playing ? "off" : "polite"}>
      <Figures>{step ? explainStep(run, step) : (run.error ?? "This conversation makes no requests.")}</Figures>
    </p>
  );
}
