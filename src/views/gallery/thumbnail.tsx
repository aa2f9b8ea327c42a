import { scaleLinear } from "d3";
import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import { findPreset } from "../../../sim/scenario/presets.ts";
import { runScenario } from "../../../sim/scenario/run-scenario.ts";
import { report } from "../../app/app.ts";
import { chartNamed } from "../../charts/catalog.ts";
import { pensOf } from "../../charts/policy-style.ts";
import { extentOf, timelineOf } from "../../charts/timeline.ts";

const [WIDTH, HEIGHT] = [300, 84];

const drawn = new Map<string, Promise<ComponentChildren>>();
let queue: Promise<unknown> = Promise.resolve();

async function draw(preset: string, chart: string): Promise<ComponentChildren> {
  // One preset a task, so that the gallery answers while its pictures come in.
  await new Promise((resume) => setTimeout(resume));
  const runs = await runScenario(findPreset(preset));
  const x = scaleLinear(extentOf(runs, "request"), [0, WIDTH]);
  const timelines = runs.map((run) => timelineOf(run, "request"));
  const { areas, marks } = chartNamed(chart).draw(timelines, {
    x,
    left: 0,
    right: WIDTH,
    top: 6,
    bottom: HEIGHT - 1,
    pens: pensOf(),
  });
  return [areas, marks];
}

function pictureOf(preset: string, chart: string): Promise<ComponentChildren> {
  const picture = drawn.get(preset) ?? queue.then(() => draw(preset, chart));
  drawn.set(preset, picture);
  queue = picture.catch(report);
  return picture;
}

/** A preset's own chart, from its own run, without axes or labels. */
export function Thumbnail({ preset, chart }: { preset: string; chart: string }) {
  const [marks, setMarks] = useState<ComponentChildren>(null);
  useEffect(() => void pictureOf(preset, chart).then(setMarks, report), [preset, chart]);
  return (
    <span class="chart thumbnail">
      <svg class="plot" viewBox={`0 0 ${WIDTH} ${HEIGHT}`} aria-hidden="true">
        {marks}
      </svg>
      <span class="hint">{chartNamed(chart).title}</span>
    </span>
  );
}
