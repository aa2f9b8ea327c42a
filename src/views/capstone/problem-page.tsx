import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Run } from "../../../sim/policy/run.ts";
import { CAUSE_NAMES, CAUSES, type Cause } from "../../../sim/teach/capstone/causes.ts";
import { SHOWN } from "../../../sim/teach/capstone/figures.ts";
import { describeGoal, objectionsTo } from "../../../sim/teach/capstone/judge.ts";
import { KINDS } from "../../../sim/teach/capstone/kinds.ts";
import { drawProblem, runMend, SET_SIZE, withMend } from "../../../sim/teach/capstone/problem.ts";
import type { Part, Values } from "../../../sim/teach/lessons/lesson.ts";
import { type Answer, keepAnswer, useAnswers } from "../../app/answers.ts";
import { useApp } from "../../app/app.ts";
import { openActivity, showOnStage } from "../../app/learn.ts";
import { openProblem } from "../../app/progress.ts";
import { useShown } from "../../stage/stage.ts";
import { Heading, Trail } from "../learn/frame.tsx";
import { LessonStage } from "../learn/lesson-stage.tsx";
import { StepButton } from "../learn/step-button.tsx";
import { Readings, SetUp } from "./set-up.tsx";
import { useClicker } from "./use-clicker.ts";
import { Diagnosis, MendVerdict } from "./verdicts.tsx";

const PARTS: Part[] = ["context", "cache", "playback", "explanation", "strips", "cost"];

/** The first rejection, or else the last compaction, or else the end. */
function tellingStep({ steps }: Run): number {
  const rejection = steps.findIndex((step) => step.type === "request" && !step.accepted);
  const compaction = steps.findLastIndex(({ type }) => type === "compaction");
  return [rejection, compaction].find((step) => step >= 0) ?? steps.length - 1;
}

/** An answer that has named a cause. */
type Diagnosed = Answer & { picked: Cause; values: Values };

const isDiagnosed = (answer?: Answer): answer is Diagnosed =>
  answer?.values !== undefined && CAUSE_NAMES.some((cause) => cause === answer.picked);

export function ProblemPage({ seed, index }: { seed: string; index: number }) {
  const problem = useMemo(() => drawProblem(seed, index), [seed, index]);
  const sheet = { activity: "capstone", name: seed } as const;
  const saved = useAnswers(sheet).at(index);
  // What a clicker reveals is nobody's answer, so it is neither saved nor scored.
  const [revealed, setRevealed] = useState<Diagnosed | null>(null);
  const answer = revealed ?? (isDiagnosed(saved) ? saved : undefined);
  const save = revealed ? setRevealed : (given: Diagnosed) => keepAnswer(sheet, index, given);
  const [picked, setPicked] = useState<Cause | null>(null);
  const isChanged = Object.keys(answer?.values ?? {}).length > 0;
  const { scenario, run } = useMemo(
    () =>
      answer && isChanged
        ? { scenario: withMend(problem.scenario, answer.values), run: runMend(problem, answer.values) }
        : { scenario: problem.scenario, run: problem.broken },
    [problem, answer?.values],
  );
  const placed = useApp(({ learn }) => learn?.step);
  const isShown = useShown(({ runs }) => runs[0] === run);
  const isStaged = useShown(({ runs }) => runs[0]?.setup.conversation === run.setup.conversation);
  useEffect(() => {
    if (!isShown || placed) showOnStage({ scenario, runs: [run], step: tellingStep(run) }, false);
  }, [run, isShown, placed]);

  // Each button goes once it is pressed, so the focus moves to what it brought.
  const verdict = useRef<HTMLDivElement>(null);
  const commit = (given: Diagnosed, keep = save) => {
    keep(given);
    requestAnimationFrame(() => verdict.current?.focus());
  };
  const change = (values: Values) => answer && save({ ...answer, values });
  const isSubmitted = answer?.mended !== undefined;
  const canName = picked !== null && !answer;
  const goOn = () => (canName ? commit({ picked, values: {} }) : openProblem(seed, index + 1));
  useClicker(
    () => {
      if (canName || isSubmitted) goOn();
      else if (answer) commit({ ...answer, values: problem.mend, mended: true }, setRevealed);
      else commit({ picked: problem.cause, values: {} }, setRevealed);
    },
    () => (revealed ? setRevealed(null) : index > 0 ? openProblem(seed, index - 1) : openActivity()),
  );
  const figure = SHOWN[problem.complaint];
  const onward = index + 1 === SET_SIZE ? "See my score" : isSubmitted ? "Next problem" : "Skip for now";
  return (
    <main class="lesson capstone">
      <div class="lesson-card">
        <Trail label="Capstone" name={`Capstone, set ${seed}`}>
          <button type="button" class="quiet" onClick={() => openProblem()}>
            New set
          </button>
        </Trail>
        <div class="lesson-words">
          <Heading>{`Problem ${index + 1} of ${SET_SIZE}`}</Heading>
          <blockquote>{problem.words}</blockquote>
          <Readings runs={isChanged ? [problem.broken, run] : [run]} />
          {answer ? (
            <div tabIndex={-1} ref={isSubmitted ? undefined : verdict}>
              <Diagnosis problem={problem} named={answer.picked} />
            </div>
          ) : (
            <fieldset class="question">
              <legend>
                Several settings are unusual. Which of these {CAUSE_NAMES.length} causes do the charts show? Your first
                answer counts.
              </legend>
              {CAUSE_NAMES.map((cause) => (
                <label key={cause}>
                  <input type="radio" name="cause" checked={cause === picked} onChange={() => setPicked(cause)} />
                  {CAUSES[cause].text}
                </label>
              ))}
            </fieldset>
          )}
        </div>
      </div>
      <section class="set-up" aria-label="Settings">
        <h2>{answer ? "Mend it" : "The user's settings"}</h2>
        {answer ? (
          <p>
            The goal is to <b>remove the cause</b> and reach <b>{describeGoal(problem)}</b>, without moving the harm
            elsewhere: every turn finishes, recent work is still kept, and no other figure gets much worse. Try what you
            like: only the first mend that you submit counts.
          </p>
        ) : (
          <p>Name the cause first, and then you can change them.</p>
        )}
        <SetUp
          scenario={scenario}
          systemTokens={run.system.tokens}
          onChange={answer && ((name, value) => change({ ...answer.values, [name]: value }))}
        />
        {answer?.mended !== undefined && (
          <div tabIndex={-1} ref={verdict} aria-live="polite">
            <MendVerdict problem={problem} run={run} scored={answer.mended} />
            {(revealed || !answer.mended) && <p>One way: {KINDS[problem.cause].remedy}</p>}
          </div>
        )}
        {answer && (
          <div class="row">
            {!isSubmitted && (
              <button
                type="button"
                class="primary"
                disabled={!isChanged}
                onClick={() => commit({ ...answer, mended: objectionsTo(run, problem).length === 0 })}
              >
                Submit this mend
              </button>
            )}
            {answer.mended === false && (
              <button type="button" onClick={() => change(problem.mend)}>
                Show a mend
              </button>
            )}
            <button type="button" onClick={() => change({})}>
              Undo my changes
            </button>
          </div>
        )}
      </section>
      {isStaged && <LessonStage show={PARTS} />}
      <div class="turner">
        {answer && (
          <p role="status">
            {figure.label}: <b>{figure.format(figure.of(run))}</b>. Goal: {describeGoal(problem)}, with the cause gone.
          </p>
        )}
        <button type="button" disabled={index === 0} onClick={() => openProblem(seed, index - 1)}>
          Back
        </button>
        <StepButton class={canName || isSubmitted ? "primary" : undefined} onClick={goOn}>
          {canName ? "Name this cause" : onward}
        </StepButton>
      </div>
    </main>
  );
}
