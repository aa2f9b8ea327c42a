import "./lesson-stage.css";
import type { ComponentChildren } from "preact";
import type { Part } from "../../../sim/teach/lessons/lesson.ts";
import { cacheReuse } from "../../charts/cache-reuse.tsx";
import { CHART_TITLES } from "../../charts/catalog.ts";
import { contextSize } from "../../charts/context-size.tsx";
import { cost } from "../../charts/cost.tsx";
import { splitTurns } from "../../charts/split-turns.tsx";
import { survival } from "../../charts/survival.tsx";
import { useShown } from "../../stage/stage.ts";
import { Inspector } from "../explore/inspector.tsx";
import { FactList } from "../facts/fact-list.tsx";
import { Handoff } from "../facts/handoff.tsx";
import { Questions } from "../facts/questions.tsx";
import { Explanation, Playback } from "../stage/playback.tsx";
import { StageChart } from "../stage/stage-chart.tsx";
import { StageStrips } from "../stage/stage-strips.tsx";
import { Messages } from "./messages.tsx";
import { isAsking, type Page } from "./page.ts";
import { Walk } from "./walk.tsx";

/** Charts and the playhead's parts name themselves. */
const BODIES: Record<Part, { title?: string; body(page: Page | undefined, isPlayed: boolean): ComponentChildren }> = {
  context: { body: () => <StageChart spec={contextSize} /> },
  cache: { body: () => <StageChart spec={cacheReuse} /> },
  splits: { body: () => <StageChart spec={splitTurns} /> },
  cost: { body: () => <StageChart spec={cost} /> },
  survival: { body: () => <StageChart spec={survival} /> },
  messages: { title: "The conversation so far", body: () => <Messages /> },
  facts: { title: "What the model can still see", body: () => <FactList /> },
  handoff: { title: "The summary", body: () => <Handoff /> },
  questions: { title: "Four questions", body: () => <Questions /> },
  code: { title: "The extension", body: (page) => <pre>{page?.played.scenario.policies[0].code}</pre> },
  walk: { body: (page) => page && <Walk page={page} /> },
  playback: { body: () => <Playback /> },
  explanation: { body: () => <Explanation /> },
  // With nothing to move the playhead, the step has the whole width.
  strips: { body: (page, isPlayed) => <StageStrips fit={isPlayed ? "run" : "step"} hidesTrigger={!!page} /> },
};

/** The parts of the simulator that a page asks for, with the one under discussion lit. */
export function LessonStage({ page, show = page?.played.show }: { page?: Page; show?: Part[] }) {
  const inspected = useShown((state) => state.inspected);
  const isPlayed = show?.some((part) => part === "playback" || part in CHART_TITLES) ?? false;
  const light = page?.played.light;
  return (
    <div class="lesson-stage" data-light={light}>
      {[...new Set(show)].map((part) => (
        <div key={part} class={part === light ? "part lit" : "part"} data-part={part}>
          {BODIES[part].title && <h2>{BODIES[part].title}</h2>}
          {BODIES[part].body(page, isPlayed)}
        </div>
      ))}
      {inspected !== null && <Inspector item={inspected} inLesson hidesFate={page && isAsking(page)} />}
    </div>
  );
}
