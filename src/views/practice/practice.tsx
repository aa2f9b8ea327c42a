import { useEffect, useLayoutEffect } from "preact/hooks";
import { playStep } from "../../../sim/teach/lessons/scene.ts";
import { problemOf, standingAfter, TOP_LEVEL } from "../../../sim/teach/questions/practice.ts";
import { type Answer, keepAnswer, scoreOf, useAnswers } from "../../app/answers.ts";
import { report, useApp } from "../../app/app.ts";
import { learnFields, openActivity, setLearnFields, showOnStage } from "../../app/learn.ts";
import { runLesson } from "../../app/lessons.ts";
import { openPractice } from "../../app/progress.ts";
import { indexFrom } from "../../stage/steps.ts";
import { useKeys } from "../keys.ts";
import { clicker } from "../learn/actions.ts";
import { Trail } from "../learn/frame.tsx";
import { LessonCard } from "../learn/lesson-card.tsx";
import { isAsking, type Page, usePage } from "../learn/page.ts";
import { judge } from "../learn/prediction.tsx";
import { StepButton } from "../learn/step-button.tsx";

const standingAt = (answers: readonly Answer[], index: number) =>
  standingAfter(answers.slice(0, index).map(({ right }) => right === true));

async function problemPage(seed: string, answers: readonly Answer[], index: number): Promise<Page> {
  const lesson = problemOf(seed, standingAt(answers, index));
  const [step] = lesson.steps;
  const { picked } = answers[index] ?? {};
  const answer = typeof picked === "number" ? picked : index < answers.length ? "none" : null;
  const played = await playStep(lesson, step, { revealed: answer !== null }, runLesson);
  return { name: `${index} ${seed}`, lesson, index: 0, step, answer, values: {}, stop: -1, played };
}

function PracticeTrail({ seed, answers, index }: { seed: string; answers: Answer[]; index: number }) {
  return (
    <Trail label="Practice" name={`Practice, set ${seed.slice(0, 20)}`}>
      <span class="score">
        Problem {index + 1} · Level {standingAt(answers, index).level} of {TOP_LEVEL}
        {scoreOf(answers) && ` · ${scoreOf(answers)}`}
      </span>
      <button type="button" class="quiet" onClick={() => openPractice()}>
        New set
      </button>
    </Trail>
  );
}

/** Problems without end. The address names the set and the problem, which is never past the first unanswered one. */
export function Practice() {
  const { practice: seed = "", page: wanted } = useApp(learnFields);
  const sheet = { activity: "practice", name: seed } as const;
  const answers = useAnswers(sheet);
  const index = Math.min(answers.length, indexFrom(wanted) ?? answers.length);
  const { page, picked } = usePage();

  const isAnswered = index < answers.length;

  useLayoutEffect(() => {
    if (wanted !== String(index + 1)) setLearnFields({ page: String(index + 1) });
  }, [wanted, index]);
  useLayoutEffect(() => {
    let isWanted = true;
    problemPage(seed, answers, index).then((next) => {
      if (!isWanted) return;
      showOnStage(next.played);
      usePage.setState({ page: next, picked: null });
    }, report);
    return () => {
      isWanted = false;
    };
  }, [seed, index, isAnswered]);
  useEffect(() => () => usePage.setState({ page: null }), []);

  const turnTo = (next: number) => (next < 0 ? openActivity() : setLearnFields({ page: String(next + 1) }, true));
  const forward = () => {
    if (isAnswered) turnTo(index + 1);
    else if (page?.name === `${index} ${seed}`)
      keepAnswer(sheet, index, { picked, right: judge(page, picked)?.right ?? false });
  };
  useKeys(clicker(forward, () => turnTo(index - 1)));
  if (!page) return null;
  return (
    <LessonCard
      page={page}
      trail={<PracticeTrail seed={seed} answers={answers} index={index} />}
      onBack={() => turnTo(index - 1)}
      forward={
        <StepButton class="primary" disabled={isAsking(page) && picked === null} onClick={forward}>
          {isAsking(page) ? "Lock it in" : "Next problem"}
        </StepButton>
      }
    />
  );
}
