import "./story.css";
import { interpolateRound, timer } from "d3";
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { type Beat, storyOf } from "../../../sim/figures/story.ts";
import { work } from "../../app/app.ts";
import { openActivity } from "../../app/learn.ts";
import { seek } from "../../stage/playback.ts";
import { focusedRun } from "../../stage/stage.ts";
import { Figures } from "../figures.tsx";
import { IconButton } from "../icon.tsx";
import { type Keys, useKeys } from "../keys.ts";
import { useBorrowedFocus } from "./use-borrowed-focus.ts";

const TRAVEL_MS = 4000;
/** Long enough to read a beat's words at 200 a minute, and to look at the picture. */
const dwellMs = ({ text }: Beat): number => 1000 + 300 * text.split(" ").length;

/** The story of the compaction at the playhead, or else the next, or else the last. */
function beatsAtPlayhead(): Beat[] {
  const run = focusedRun(work.getState());
  const { steps, compactions } = run;
  const ahead = steps.slice(work.getState().step).find((step) => step.type === "compaction");
  return storyOf(run, ahead ?? compactions[compactions.length - 1]);
}

/** Moves the playhead through a beat, and gives the way to halt it. */
function showBeat({ name, from, to }: Beat): () => void {
  const travels = from !== to && !matchMedia("(prefers-reduced-motion: reduce)").matches;
  seek(work, travels ? from : to);
  work.setState({ beat: name });
  const stepAt = interpolateRound(from, to);
  const travel = timer((elapsed) => {
    const share = travels ? Math.min(1, elapsed / TRAVEL_MS) : 1;
    work.setState({ step: stepAt(share) });
    if (share === 1) travel.stop();
  });
  return () => travel.stop();
}

/** Tells one compaction in stages. It stands in for the playback bar, and the page dims all but each stage's picture. */
export function Story({ stop }: { stop(): void }) {
  const [beats] = useState(beatsAtPlayhead);
  const [index, setIndex] = useState(0);
  const [isPlaying, setPlaying] = useState(true);
  const ref = useBorrowedFocus({ preventScroll: true });
  const halt = useRef(() => {});
  const beat = beats[index];
  const isLast = index === beats.length - 1;

  useLayoutEffect(() => {
    halt.current = showBeat(beat);
    return () => halt.current();
  }, [beat]);
  useEffect(() => {
    const picture = beat.name === "fill" || beat.name === "trigger" ? "[data-chart=context]" : ".strips";
    document.querySelector(picture)?.scrollIntoView({ block: "nearest" });
  }, [beat]);
  useEffect(() => {
    if (!isPlaying || isLast) return;
    const wait = setTimeout(() => setIndex(index + 1), dwellMs(beat));
    return () => clearTimeout(wait);
  }, [beat, isPlaying]);

  const go = (by: number) => () => {
    setPlaying(false);
    setIndex(Math.max(0, Math.min(beats.length - 1, index + by)));
  };
  const toggle = () => {
    if (isPlaying && !isLast) halt.current();
    if (isLast) setIndex(0);
    else if (!isPlaying) halt.current = showBeat(beat);
    setPlaying(isLast || !isPlaying);
  };
  const keys = useMemo((): Keys => {
    const [back, next] = [
      { does: "Earlier stage", act: go(-1) },
      { does: "Next stage", act: go(1) },
    ];
    return {
      " ": { does: "Play or pause", act: toggle },
      ArrowLeft: back,
      PageUp: back,
      ArrowRight: next,
      PageDown: next,
      Escape: { does: "Stop the story", act: stop },
    };
  }, [index, isPlaying]);
  useKeys(keys, 2);

  const isRunning = isPlaying && !isLast;
  return (
    <section class="story" aria-label="The story of a compaction" tabIndex={-1} ref={ref}>
      <div aria-live="polite">
        <h2>
          <span class="count">
            {index + 1} of {beats.length}
          </span>{" "}
          {beat.title}
        </h2>
        <p>
          <Figures>{beat.text}</Figures>
        </p>
      </div>
      <span class="story-buttons">
        <IconButton icon="back" label="Earlier stage" shortcut="←" isOff={index === 0} onClick={go(-1)} />
        <IconButton
          icon={isRunning ? "pause" : "play"}
          label={isRunning ? "Pause" : isLast ? "Play again" : "Play"}
          shortcut="Space"
          onClick={toggle}
        />
        <IconButton icon="forward" label="Next stage" shortcut="→" isOff={isLast} onClick={go(1)} />
        <IconButton icon="close" label="Stop the story" shortcut="Esc" onClick={stop} />
        {isLast && (
          <button type="button" class="primary" onClick={() => openActivity({ lesson: "replay" })}>
            Take the first lesson
          </button>
        )}
      </span>
    </section>
  );
}
