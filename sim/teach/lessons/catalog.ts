import agents from "../../../presets/lessons/agents.json" with { type: "json" };
import alternatives from "../../../presets/lessons/alternatives.json" with { type: "json" };
import cache from "../../../presets/lessons/cache.json" with { type: "json" };
import cut from "../../../presets/lessons/cut.json" with { type: "json" };
import handoff from "../../../presets/lessons/handoff.json" with { type: "json" };
import overflow from "../../../presets/lessons/overflow.json" with { type: "json" };
import replay from "../../../presets/lessons/replay.json" with { type: "json" };
import sessionFile from "../../../presets/lessons/session-file.json" with { type: "json" };
import splitTurn from "../../../presets/lessons/split-turn.json" with { type: "json" };
import thrashing from "../../../presets/lessons/thrashing.json" with { type: "json" };
import trigger from "../../../presets/lessons/trigger.json" with { type: "json" };
import starter from "../../../presets/starter-lesson.json" with { type: "json" };
import tour from "../../../presets/tour.json" with { type: "json" };
import { unknownName } from "../../settings/names.ts";
import type { Lesson } from "./lesson.ts";
import { readLesson } from "./read-lesson.ts";

const FILES = {
  replay,
  overflow,
  trigger,
  cut,
  "split-turn": splitTurn,
  cache,
  handoff,
  "session-file": sessionFile,
  thrashing,
  agents,
  alternatives,
};

/** In the order taught. */
export const LESSONS: readonly { name: string; title: string; lesson: Lesson }[] = Object.entries(FILES).map(
  ([name, file]) => ({ name, title: file.title, lesson: readLesson(file) }),
);

export function findLesson(name: string): Lesson {
  const entry = LESSONS.find((candidate) => candidate.name === name);
  if (!entry) throw unknownName("lesson", name, Object.keys(FILES));
  return entry.lesson;
}

/** For a teacher to edit. It is short, so that its link fits a QR code. */
export const STARTER: Lesson = readLesson(starter);

const stops = tour.stops.flatMap(({ lesson, steps }) =>
  steps.map((title) => ({
    name: lesson,
    index: findLesson(lesson).steps.findIndex((step) => step.title === title),
    title,
  })),
);
const { name: last } = stops[stops.length - 1];

/** The 20-minute plan. It closes on its last lesson's last page, with words of its own. */
export const TOUR = {
  ...tour,
  stops: [...stops, { name: last, index: findLesson(last).steps.length, title: "The tour in four lines" }],
};
