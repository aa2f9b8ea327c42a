import { compare } from "../../compare/comparison.ts";
import type { FigureName } from "../../figures/figures.ts";
import { whyUnfinished } from "../../figures/soundness.ts";
import { warningsOf } from "../../figures/warnings/warnings.ts";
import { formatCount, formatDollars, plural } from "../../format.ts";
import type { Run } from "../../policy/run.ts";
import { CAUSES, causesOf, evidenceOn } from "./causes.ts";
import { SHOWN, typically } from "./figures.ts";
import type { Complaint } from "./kinds.ts";

/** A mend is measured against the run complained of, and against a sound run of the same conversation. */
export interface Yardstick {
  complaint: Complaint;
  broken: Run;
  sound: Run;
}

/** The most that each figure may be. There is room in each, because there are many good mends. */
const LIMITS = {
  compactions: (sound: number) => Math.ceil(1.5 * sound) + 1,
  rejected: () => 0,
  bill: (sound: number) => Math.ceil(12.5 * sound) / 10,
};

/** How many of the agent's steps a compaction keeps. Pi's cut keeps the last one even with a budget of 0. */
export const stepsKept = (run: Run): number =>
  typically(
    run,
    (cut) =>
      run.requests.filter(({ accepted, stored }) => accepted && stored >= cut.firstKeptAt && stored < cut.stored)
        .length,
  );

/** The complaint is answered when its figure is at most this. */
export const targetOf = ({ complaint, sound }: Yardstick): number => LIMITS[complaint](SHOWN[complaint].of(sound));

export function describeGoal(yardstick: Yardstick): string {
  const target = targetOf(yardstick);
  return {
    compactions: `at most ${plural(target, "compaction")}`,
    rejected: "no rejected request",
    bill: `a bill of at most ${formatDollars(target)}`,
  }[yardstick.complaint];
}

/** Why a mend is refused, with figures. A good one has no objection. */
export function objectionsTo(run: Run, yardstick: Yardstick): string[] {
  const { complaint, broken, sound } = yardstick;
  const { compactions, bill, rereads } = SHOWN;
  const complained = SHOWN[complaint];
  const [againstBroken, againstSound] = [compare(run, broken), compare(run, sound)];
  const exceeds = (name: FigureName, times: number, slack = 0): boolean =>
    [againstBroken, againstSound].every((against) => against.mean(name) > times * against.baseline.mean(name) + slack);

  const causes = causesOf(run);
  // Dense text is the user's own, and it is a cause only while too much of it is kept.
  const warnings = warningsOf(run).flatMap(({ code, message }) => (code === "estimate-gap" ? [] : message));
  return [
    complained.of(run) > targetOf(yardstick) &&
      `The complaint stands. ${complained.label}: ${complained.format(complained.of(run))}, and the goal is ${describeGoal(yardstick)}.`,
    !againstSound.finishes && `The work is not done: the agent ${whyUnfinished(run)}.`,
    ...(causes.length > 0
      ? causes.map((cause) => `A cause remains. ${CAUSES[cause].text}. ${evidenceOn(cause, run)}`)
      : warnings),
    complaint !== "bill" &&
      exceeds("cost", 1.4) &&
      `The harm went to the bill: ${formatDollars(bill.of(run))}, where ${formatDollars(bill.of(sound))} would do.`,
    complaint !== "compactions" &&
      exceeds("compactions", 2, 4) &&
      `The harm went to waiting: ${plural(compactions.of(run), "compaction")}, where ${formatCount(compactions.of(sound))} would do.`,
    exceeds("rereads", 2, 0.05 * sound.totals.requests) &&
      `The harm went to reading again: ${plural(rereads.of(run), "time")}, where ${formatCount(rereads.of(sound))} would do.`,
    stepsKept(run) <= 1 &&
      `The harm went to the work in hand: a compaction keeps ${plural(stepsKept(run), "step")} word for word, where ${formatCount(stepsKept(sound))} would fit.`,
  ].filter((objection) => objection !== false);
}
