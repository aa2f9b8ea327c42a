import { useEffect, useLayoutEffect } from "preact/hooks";
import { playStep } from "../../../sim/teach/lessons/scene.ts";
import { problemOf, type Standing, standingAfter, TOP_LEVEL } from "../../../sim/teach/questions/practice.ts";
import { type Answer, isScored, keepAnswer, scoreOf, useAnswers } from "../../app/answers.ts";
import { report, useApp } from "../../app/app.ts";
import { learnFields, openActivity, setLearnFields, showOnStage } from "../../app/learn.ts";
import { runLesson } from "../../app/lessons.ts";
import { openPractice } from "../../app/progress.ts";
import { isSame } from "../../stage/is-same.ts";
import { type Fields, withFields } from "../../stage/stage.ts";
import { indexFrom } from "../../stage/steps.ts";
import { useKeys } from "../keys.ts";
import { clicker, PAGE_SHARE } from "../learn/actions.ts";
import { Trail } from "../learn/frame.tsx";
import { LessonCard } from "../learn/lesson-card.tsx";
import { isAsking, type Page, usePage } from "../learn/page.ts";
import { judge } from "../learn/prediction.tsx";
import { StepButton } from "../learn/step-button.tsx";

const MOST_PROBLEMS = 10_000;

/** An answer's own, or else the address's, since a teacher's level need not be the learner's. */
function standingAt(answers: readonly Answer[], index: number, { level, count }: Fields): Standing {
  const linked = { level: (indexFrom(level) ?? -1) + 1, count: indexFrom(count) ?? -1 };
  const isLinked = linked.level >= 1 && linked.level <= TOP_LEVEL && linked.count >= 0 && !isScored(answers[index]);
  const earlier = Array.from({ length: index }, (_, place) => answers[place] ?? {});
  const reached = standingAfter(
    earlier.map(({ right }) => right === true),
    earlier.map(({ standing }) => standing),
  );
  return answers[index]?.standing ?? (isLinked ? linked : reached);
}

async function problemPage(seed: string, answers: readonly Answer[], index: number, standing: Standing): Promise<Page> {
  const lesson = problemOf(seed, standing);
  const [step] = lesson.steps;
  const { picked } = answers[index] ?? {};
  const answer = typeof picked === "number" ? picked : isScored(answers[index]) ? "none" : null;
  const played = await playStep(lesson, step, { revealed: answer !== null }, runLesson);
  return { name: `${index} ${seed}`, lesson, index: 0, step, answer, values: {}, stop: -1, played };
}

function PracticeTrail({
  seed,
  answers,
  index,
  level,
}: {
  seed: string;
  answers: Answer[];
  index: number;
  level: number;
}) {
  return (
    <Trail label="Practice" name={`Practice, set ${seed.slice(0, 20)}`}>
      <span class="score">
        Problem {index + 1} · Level {level} of {TOP_LEVEL}
        {scoreOf(answers) && ` · ${scoreOf(answers)}`}
      </span>
      <button type="button" class="quiet" onClick={() => openPractice()}>
        New set
      </button>
    </Trail>
  );
}

/** Problems without end. The address names the set and the problem, so that it opens the same one for anyone. */
export function Practice() {
  const fields = useApp(learnFields);
  const { practice: seed = "", page: wanted } = fields;
  const sheet = { activity: "practice", name: seed } as const;
  const answers = useAnswers(sheet);
  const index = Math.min(MOST_PROBLEMS, indexFrom(wanted) ?? answers.length);
  const standing = standingAt(answers, index, fields);
  const { level, count } = standing;
  const { page, picked } = usePage();
  const isAnswered = isScored(answers[index]);

  useLayoutEffect(() => {
    const isPlain = level === 1 && count === index;
    const own = {
      page: String(index + 1),
      level: isPlain ? null : String(level),
      count: isPlain ? null : String(count + 1),
    };
    if (!isSame(withFields(fields, own), fields)) setLearnFields(own);
  }, [fields, index, level, count]);
  useLayoutEffect(() => {
    let isWanted = true;
    problemPage(seed, answers, index, standing).then((next) => {
      if (!isWanted) return;
      showOnStage(next.played);
      usePage.setState({ page: next, picked: null });
    }, report);
    return () => {
      isWanted = false;
    };
  }, [seed, index, level, count, isAnswered]);
  useEffect(() => () => usePage.setState({ page: null }), []);

  const turnTo = (next: number) =>
    next < 0 ? openActivity() : setLearnFields({ page: String(next + 1), level: null, count: null }, true);
  const forward = () => {
    if (isAnswered) turnTo(index + 1);
    else if (page?.name === `${index} ${seed}`)
      keepAnswer(sheet, index, { picked, right: judge(page, picked)?.right ?? false, standing });
  };
  // A learner who pages down through a problem is not answering it.
  const press = () =>
    isAnswered || useApp.getState().isPresenting ? forward() : scrollBy(0, PAGE_SHARE * innerHeight);
  useKeys(clicker(press, () => turnTo(index - 1)));
  if (!page) return null;
  return (
    <LessonCard
      page={page}
      trail={<PracticeTrail seed={seed} answers={answers} index={index} level={level} />}
      onBack={() => turnTo(index - 1)}
      forward={
        <StepButton class="primary" disabled={isAsking(page) && picked === null} onClick={forward}>
          {isAsking(page) ? "Lock it in" : "Next problem"}
        </StepButton>
      }
    />
  );
}
