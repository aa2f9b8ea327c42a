import "./playback.css";
import { useEffect, useMemo } from "preact/hooks";
import { explainStep } from "../../../sim/figures/explain.ts";
import { formatCount, formatDuration } from "../../../sim/format.ts";
import { zoomBy } from "../../charts/zoom.ts";
import {
  changeSpeed,
  readAtPlayhead,
  SPEEDS,
  seek,
  seekCompaction,
  stepBy,
  togglePlaying,
} from "../../store/playback.ts";
import { currentStep, focusedRun, setState, useStore } from "../../store/store.ts";
import { Figures } from "../figures.tsx";
import { IconButton } from "../icon.tsx";
import { type Keys, useKeys } from "../keys.ts";
import { lazy } from "../lazy.tsx";
import { Menu } from "../menu.tsx";

const AddEvent = lazy(async () => (await import("../sidebar/add-event.tsx")).AddEvent);

const TICK_PLACES = 300;

const PLAYBACK_KEYS: Keys = {
  " ": { does: "Play or pause", act: togglePlaying },
  ArrowLeft: { does: "Step back", act: () => stepBy(-1) },
  ArrowRight: { does: "Step forward", act: () => stepBy(1) },
  p: { does: "Previous compaction", act: () => seekCompaction(-1) },
  n: { does: "Next compaction", act: () => seekCompaction(1) },
  Home: { does: "First step", act: () => seek(0) },
  End: { does: "Last step", act: () => seek(Number.POSITIVE_INFINITY) },
  m: { does: "Read the messages here", act: readAtPlayhead },
  "<": { does: "Slower", act: () => changeSpeed(-1) },
  ">": { does: "Faster", act: () => changeSpeed(1) },
  "+": { does: "Zoom in on the playhead", act: () => zoomBy(2) },
  "-": { does: "Zoom out", act: () => zoomBy(0.5) },
};

function Scrubber() {
  const { steps } = useStore(focusedRun);
  const step = useStore((state) => state.step);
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
          onInput={(event) => seek(event.currentTarget.valueAsNumber)}
        />
      </div>
      <span class="where">
        {where} <span class="hint">{formatDuration(steps[step]?.time ?? 0)}</span>
      </span>
    </>
  );
}

/** The playhead's buttons and scrubber. While it is on screen, its keys work too. */
export function Playback({ canAdd = false }: { canAdd?: boolean }) {
  const playing = useStore((state) => state.playing);
  const speed = useStore((state) => state.speed);
  useKeys(PLAYBACK_KEYS);
  useEffect(() => () => setState({ playing: false }), []);
  const button = (icon: "previous" | "back" | "forward" | "next", key: string, shortcut: string) => (
    <IconButton icon={icon} label={PLAYBACK_KEYS[key].does} shortcut={shortcut} onClick={PLAYBACK_KEYS[key].act} />
  );
  return (
    <fieldset class="playback" aria-label="Playback">
      <span class="transport">
        {button("previous", "p", "P")}
        {button("back", "ArrowLeft", "←")}
        <IconButton
          class="play"
          icon={playing ? "pause" : "play"}
          label={playing ? "Pause" : "Play"}
          shortcut="Space"
          onClick={togglePlaying}
        />
        {button("forward", "ArrowRight", "→")}
        {button("next", "n", "N")}
      </span>
      <Scrubber />
      {(playing || speed !== 1) && (
        <select
          aria-label="Speed"
          title="Speed (< and >)"
          value={speed}
          onChange={(event) => setState({ speed: Number(event.currentTarget.value) })}
        >
          {SPEEDS.map((option) => (
            <option key={option} value={option}>
              {option}×
            </option>
          ))}
        </select>
      )}
      {canAdd && (
        <Menu label="Add here" title="Make something happen at the playhead: a /compact, a pause, another model">
          <AddEvent />
        </Menu>
      )}
    </fieldset>
  );
}

/** The step at the playhead, in words. */
export function Explanation() {
  const run = useStore(focusedRun);
  const step = useStore(currentStep);
  const playing = useStore((state) => state.playing);
  return (
    <p class="explanation" aria-live={playing ? "off" : "polite"}>
      <Figures>{step ? explainStep(run, step) : (run.error ?? "This conversation makes no requests.")}</Figures>
    </p>
  );
}
