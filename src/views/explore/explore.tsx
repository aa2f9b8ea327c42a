import "./explore.css";
import { useLayoutEffect } from "preact/hooks";
import { useApp, useWork, work } from "../../app/app.ts";
import { focusedRun } from "../../stage/stage.ts";
import { lazy } from "../lazy.tsx";
import { Menu } from "../menu.tsx";
import { Sidebar } from "../sidebar/sidebar.tsx";
import { Explanation, Playback } from "../stage/playback.tsx";
import { StageStrips } from "../stage/stage-strips.tsx";
import { Charts } from "./charts.tsx";
import { Headline } from "./headline.tsx";
import { Intro, useIntro } from "./intro.tsx";
import { Question } from "./question.tsx";

const AddEvent = lazy(async () => (await import("../sidebar/add-event.tsx")).AddEvent);
const Comparison = lazy(async () => (await import("./comparison.tsx")).Comparison);
const OneChart = lazy(async () => (await import("./one-chart.tsx")).OneChart);
const Inspector = lazy(async () => (await import("./inspector.tsx")).Inspector);
const LastChange = lazy(async () => (await import("./last-change.tsx")).LastChange);
const Story = lazy(async () => (await import("./story.tsx")).Story);
const Warnings = lazy(async () => (await import("./warnings.tsx")).Warnings);

const stopStory = () => work.setState({ beat: null });

/** The playhead and all that it shows: the buttons, the step in words, the strips and the message opened. */
function Stage({ isInStory }: { isInStory: boolean }) {
  const inspected = useWork((state) => state.inspected);
  const told = useWork((state) => isInStory && focusedRun(state));
  // A story ends with its run or with this view, even while its code is loading.
  useLayoutEffect(() => (told ? stopStory : undefined), [told]);
  return (
    <div class="stage">
      {isInStory ? (
        <Story stop={stopStory} />
      ) : (
        <>
          <Playback>
            <Menu label="Add here" title="Make something happen at the playhead: a /compact, a pause, another model">
              <AddEvent />
            </Menu>
          </Playback>
          <Explanation />
        </>
      )}
      <StageStrips />
      {inspected !== null && <Inspector item={inspected} />}
    </div>
  );
}

export function Explore() {
  const isPresenting = useApp((app) => app.isPresenting);
  const isNew = useIntro();
  const isCompared = useWork((state) => state.runs.length > 1);
  const hasChanged = useWork((state) => state.previous !== null);
  const beat = useWork((state) => state.beat);
  return (
    <div class="explore">
      <main data-beat={beat}>
        {isNew && <Intro />}
        <Question />
        <Headline />
        {hasChanged && <LastChange />}
        <Warnings />
        {isPresenting ? <OneChart /> : <Charts />}
        <Stage isInStory={beat !== null} />
        {isCompared && !beat && <Comparison />}
      </main>
      <Sidebar />
    </div>
  );
}
