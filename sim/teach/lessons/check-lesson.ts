import { refuse, within } from "../../input-error.ts";
import { findSettings } from "../../scenario/settings.ts";
import { quote, unknownName } from "../../settings/names.ts";
import { fillIn, isTrue } from "./expression.ts";
import { CHART_PARTS, type Challenge, type Lesson, type LessonStep, type Part, type Prediction } from "./lesson.ts";
import { stepAtPlace } from "./place.ts";
import { type Attempt, controlName, isSolved, type Played, playStep, type Runner, scenarioWith } from "./scene.ts";
import { MOST_WALKED, walkOf } from "./walk.ts";

const SHOW_THE_FUTURE: readonly Part[] = [...CHART_PARTS, "playback", "questions"];

type Play = (attempt: Attempt) => Promise<Played>;

async function checkTexts(texts: Record<string, string | undefined>, played: Played): Promise<void> {
  for (const [field, text = ""] of Object.entries(texts))
    await within(field, () => fillIn(text, played, (name) => refuse(`This run has no ${quote(name)}.`)));
}

async function checkScene(prefix: string, play: Play, attempt: Attempt): Promise<Played> {
  const played = await play(attempt);
  const { runs, at, show, step } = played;
  if (runs[0].error) refuse(`${prefix}scenario: ${runs[0].error}`);
  if (stepAtPlace(runs[0], at) === null) refuse(`${prefix}at: This run has no ${quote(at)}.`);
  await checkTexts({ [`${prefix}text`]: played.text }, played);
  if (!show.includes("walk")) return played;
  const compaction = runs[0].steps[step];
  if (compaction.type !== "compaction") refuse(`${prefix}at: A cut needs a compaction, such as "compaction 1".`);
  const { length } = walkOf(runs[0], compaction);
  if (length > MOST_WALKED)
    refuse(`${prefix}at: This cut is found among ${length} messages; at most ${MOST_WALKED} can be shown.`);
  return played;
}

async function checkPrediction({ question, choices }: Prediction, asked: Played, play: Play): Promise<void> {
  const revealed = await checkScene("predict.reveal.", play, { revealed: true });
  await checkTexts({ "predict.question": question }, asked);
  const isSameRun = JSON.stringify(asked.scenario) === JSON.stringify(revealed.scenario);
  const spoiler = asked.show.find((part) =>
    choices ? isSameRun && SHOW_THE_FUTURE.includes(part) : part !== "walk" && part !== "code",
  );
  if (spoiler) refuse(`show: "${spoiler}" would give the answer away. Show it in predict.reveal.`);
  if (!choices) {
    if (!asked.show.includes("walk")) refuse('show: Placing the cut needs "walk".');
    if (!isSameRun || asked.step !== revealed.step)
      refuse("predict.reveal: It must stay on the compaction whose cut was placed.");
    const compaction = asked.runs[0].steps[asked.step];
    if (compaction.type === "compaction" && compaction.firstKeptAt >= compaction.stored)
      refuse("at: This compaction keeps nothing, so there is no cut to place.");
    return;
  }
  if (choices.filter(({ right }) => right).length !== 1) refuse('predict.choices: Mark exactly one "right": true.');
  for (const [index, { text, why, when, right = false }] of choices.entries()) {
    const field = `predict.choices[${index}]`;
    await checkTexts({ [`${field}.text`]: text }, asked);
    await checkTexts({ [`${field}.why`]: why }, revealed);
    if (when !== undefined && (await within(`${field}.when`, () => isTrue(when, revealed))) !== right)
      refuse(`${field}.when: This choice is ${right ? "" : "not "}marked right, but it is ${!right} in the run.`);
  }
}

async function checkChallenge(challenge: Challenge, start: Played, play: Play): Promise<void> {
  const { controls, goals, hint, solution, solved } = challenge;
  for (const [index, control] of controls.entries()) {
    await within(`challenge.controls[${index}]`, async () => {
      if (typeof control !== "string")
        for (const { text } of control.options) await play({ values: { [control.label]: text } });
      else if (findSettings(start.scenario, control).length === 0) refuse(`No policy here has ${quote(control)}.`);
    });
  }
  const names = controls.map(controlName);
  const stray = Object.keys(solution).find((name) => !names.includes(name));
  if (stray !== undefined) throw unknownName("control", stray, names, "challenge.solution");
  const end = await within("challenge.solution", () => play({ values: solution }));
  for (const [index, { text, when }] of goals.entries()) {
    const field = `challenge.goals[${index}]`;
    await checkTexts({ [`${field}.text`]: text }, end);
    if (!(await within(`${field}.when`, () => isTrue(when, end))))
      refuse(`challenge.solution: It does not meet the goal ${quote(when)}.`);
  }
  if (isSolved(challenge, start)) refuse("challenge.goals: They are all met before the learner does anything.");
  await checkTexts({ "challenge.hint": hint }, start);
  await checkTexts({ "challenge.solved": solved }, end);
}

async function checkStep(lesson: Lesson, step: LessonStep, run: Runner): Promise<void> {
  const { predict, challenge, notes } = step;
  if (predict && challenge) refuse("challenge: A step has a prediction or a challenge, not both.");
  const reveal = predict?.reveal ?? {};
  await within("scenario", () => scenarioWith(lesson, [{ scenario: step.scenario }]));
  await within("set", () => scenarioWith(lesson, [step]));
  await within("predict.reveal", () => scenarioWith(lesson, [step, reveal]));
  for (const [index, control] of (challenge?.controls ?? []).entries()) {
    if (typeof control !== "string")
      await within(`challenge.controls[${index}]`, () => scenarioWith(lesson, [step, control.options[0]]));
  }
  const play: Play = (attempt) => playStep(lesson, step, attempt, run);
  const opening = await checkScene("", play, {});
  await checkTexts({ notes }, opening);
  if (predict) await checkPrediction(predict, opening, play);
  if (challenge) await checkChallenge(challenge, opening, play);
}

/** Plays a whole lesson, and refuses it if anything that it says, marks or asks for is not what the simulator does. */
export async function checkLesson(lesson: Lesson, run: Runner): Promise<void> {
  await within("The lesson, scenario", () => scenarioWith(lesson, []));
  for (const [index, step] of lesson.steps.entries())
    await within(`Step ${index + 1}`, () => checkStep(lesson, step, run), ", ");
}
