import type { ScaleLinear } from "d3";
import type { ComponentChildren } from "preact";
import type { Run } from "../../sim/policy/run.ts";
import type { Shape } from "./marks.tsx";
import type { Timeline } from "./timeline.ts";

export type Scale = ScaleLinear<number, number>;

/** The plot area, in pixels. */
export interface Area {
  left: number;
  right: number;
  top: number;
  bottom: number;
}

export interface Pen {
  color: string;
  dash: string;
}

/** What runs are drawn in: the area, the shared axis, and a pen for each. */
export interface Frame extends Area {
  x: Scale;
  pens: readonly Pen[];
}

/** A name at the end of a line or a layer. Labels are moved apart if they would collide. */
export interface Label {
  text: string;
  y: number;
  color: string;
  /** The key beside the text: a square, unless it is a line with this dash pattern or a shape. */
  dash?: string;
  shape?: Shape;
}

export interface Drawing {
  y: Scale;
  /** "seconds" puts the ticks on round times. */
  formatY: "seconds" | ((value: number) => string);
  /** What lies under the ghost, which lies under the marks. */
  areas?: ComponentChildren;
  marks?: ComponentChildren;
  labels: Label[];
  /** What its scattered marks mean. These stand in a row above the plot. */
  keys?: Omit<Label, "y">[];
}

/** One kind of chart. `Chart` gives it axes and labels. */
export interface ChartSpec {
  name: string;
  title: string;
  /** How to read it, in a few words. */
  hint(runs: readonly Run[]): string;
  /** The text equivalent for one run. */
  describe(run: Run): string;
  /** The figures at a hovered step. */
  readout(run: Run, step: number): string;
  /** With several timelines, it overlays them. `ghost` is the run before the last change, to be drawn faintly. */
  draw(timelines: readonly Timeline[], frame: Frame, ghost?: Timeline): Drawing;
}
