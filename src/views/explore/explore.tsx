import "./explore.css";
import { useStore } from "../../store/store.ts";
import { Strips } from "../../strips/strips.tsx";
import { lazy } from "../lazy.tsx";
import { Sidebar } from "../sidebar/sidebar.tsx";
import { Charts } from "./charts.tsx";
import { Headline } from "./headline.tsx";
import { Intro, isArriving } from "./intro.tsx";
import { Explanation, Playback } from "./playback.tsx";
import { Question } from "./question.tsx";

const Comparison = lazy(async () => (await import("./comparison.tsx")).Comparison);
const OneChart = lazy(async () => (await import("./one-chart.tsx")).OneChart);
const Inspector = lazy(async () => (await import("./inspector.tsx")).Inspector);
const LastChange = lazy(async () => (await import("./last-change.tsx")).LastChange);
const Story = lazy(async () => (await import("./story.tsx")).Story);
const Warnings = lazy(async () => (await import("./warnings.tsx")).Warnings);

/** The playhead and all that it shows: the buttons, the step in words, the strips and the message opened. */
function Stage({ isInStory }: { isInStory: boolean }) {
  const isCompared = useStore((state) => state.runs.length > 1);
  const inspected = useStore((state) => state.inspected);
  return (
    <div class="stage">
      {!isInStory && (
        <>
          <Playback canAdd />
          {isCompared && <Comparison />}
          <Explanation />
        </>
      )}

      <Strips />
      {inspected !== null && <Inspector item={inspected} />}
    </div>
  );
}

export function Explore() {
  const isPresenting = useStore((state) => Boolean(state.fields.present));
  const isNew = useStore(isArriving);
  const hasChanged = useStore((state) => state.previous !== null);
  const beat = useStore((state) => state.beat);
  return (
    <div class="explore">
      <main data-beat={beat}>
        {isNew && <Intro />}
        <Question />
        <Headline />
        {hasChanged && <LastChange />}
        <Warnings />
        {isPresenting ? <OneChart /> : <Charts />}
        {beat && <Story />}
        <Stage isInStory={beat !== null} />
      </main>
      <Sidebar />
    </div>
  );
}
