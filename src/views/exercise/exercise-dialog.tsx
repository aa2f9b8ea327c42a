import "../share/share.css";
import "./exercise.css";
import { useRef } from "preact/hooks";
import { plural } from "../../../sim/format.ts";
import { pack } from "../../../sim/scenario/packing.ts";
import { KINDS } from "../../../sim/teach/questions/ask.ts";
import { type Exercise, MOST_LINE_CHARS, MOST_QUESTIONS, NEW_EXERCISE } from "../../../sim/teach/questions/exercise.ts";
import { OUTSIDE_LEARN } from "../../app/address.ts";
import { openDialog, report, useApp, work } from "../../app/app.ts";
import { earlierExercises, editExercise, openExercise, ownExercise } from "../../app/exercise.ts";
import { saveJson } from "../../app/save.ts";
import { attempt } from "../../stage/attempt.ts";
import { isSame } from "../../stage/is-same.ts";
import { CopyButton } from "../copy-button.tsx";
import { IconButton } from "../icon.tsx";
import { Modal } from "../modal.tsx";
import { linkOf } from "../share/draft.ts";
import { QrCode } from "../share/qr-code.tsx";
import { Reach } from "../share/reach.tsx";
import { useDraft } from "../share/use-draft.ts";
import { NewQuestion } from "./new-question.tsx";

const setQuestions = (questions: Exercise["questions"]) => ownExercise.set({ ...ownExercise.get(), questions });

/** The second click of a double click asks the same again, by then without the teacher's line. */
function addQuestion(question: Exercise["questions"][number]): void {
  const { questions } = ownExercise.get();
  const last = questions.at(-1);
  if (!isSame(last, { ...question, text: question.text || last?.text })) setQuestions([...questions, question]);
}

function QuestionList({ questions }: Exercise) {
  const list = useRef<HTMLOListElement>(null);
  // The keyboard's focus goes with the question.
  const move = (from: number, to: number, label: string) => {
    if (!questions[to]) return;
    setQuestions(questions.with(from, questions[to]).with(to, questions[from]));
    list.current?.children[to].querySelector<HTMLElement>(`[data-move=${label}]`)?.focus();
  };
  const remove = (index: number) => {
    if (index === questions.length - 1) list.current?.closest("dialog")?.focus();
    setQuestions(questions.toSpliced(index, 1));
  };
  return (
    <ol ref={list}>
      {questions.map((question, index) => (
        <li key={index} class="row">
          <span class="what">
            <b>
              {index + 1}. {KINDS[question.kind].title}
            </b>{" "}
            <span class="hint">
              {question.scenario.policies[0].title}, step {question.step + 1}
            </span>
          </span>
          <input
            type="text"
            aria-label={`Your line for question ${index + 1}`}
            placeholder="A line of your own"
            maxLength={MOST_LINE_CHARS}
            value={question.text}
            onInput={(event) => setQuestions(questions.with(index, { ...question, text: event.currentTarget.value }))}
          />
          {Object.entries({ Up: index - 1, Down: index + 1 }).map(([label, to]) => (
            <button
              key={label}
              type="button"
              data-move={label}
              aria-label={`${label}: question ${index + 1}`}
              aria-disabled={!questions[to]}
              onClick={() => move(index, to, label)}
            >
              {label}
            </button>
          ))}
          <IconButton icon="close" label={`Remove question ${index + 1}`} onClick={() => remove(index)} />
        </li>
      ))}
    </ol>
  );
}

function HandOut({ exercise }: { exercise: Exercise }) {
  const { draft, change } = useDraft();
  const { value: link, mistake } = attempt(() =>
    linkOf(work.getState(), { ...OUTSIDE_LEARN, learn: { lesson: pack(exercise) } }, draft),
  );
  const preview = () =>
    openExercise(exercise).catch((error) => {
      openDialog(null);
      report(error);
    });
  return (
    <>
      <div class="row">
        <button type="button" onClick={preview}>
          Preview
        </button>
        <button type="button" onClick={() => saveJson("cutpoint-exercise.json", exercise)}>
          Save as a file
        </button>
        <button type="button" onClick={() => editExercise(NEW_EXERCISE)}>
          Start another
        </button>
      </div>
      <details>
        <summary>Link and QR code</summary>
        <section>
          <Reach link={link} draft={draft} change={change} />
          {link ? (
            <>
              <div class="row">
                <input type="text" aria-label="The exercise's link" readOnly value={link} />
                <CopyButton text={link} what="link" />
              </div>
              <QrCode link={link} />
            </>
          ) : (
            <p role="alert">{mistake}</p>
          )}
        </section>
      </details>
    </>
  );
}

/** The exercise being written. Opened from Explore, it also makes a question of the step at the playhead. */
export function ExerciseDialog() {
  const exercise = ownExercise.use();
  const earlier = earlierExercises.use();
  const { title, questions } = exercise;
  return (
    <Modal title="Your exercise" class="exercise">
      {useApp.getState().learn ? (
        <p>
          To add a question, move the playhead in Explore, press <b>Add here</b>, and choose <b>Make this a question</b>
          .
        </p>
      ) : questions.length < MOST_QUESTIONS ? (
        <NewQuestion add={addQuestion} />
      ) : (
        <p>An exercise holds at most {MOST_QUESTIONS} questions.</p>
      )}
      <section>
        <h3 aria-live="polite">{plural(questions.length, "question")} so far</h3>
        {questions.length > 0 && (
          <>
            <label class="row">
              Title
              <input
                type="text"
                placeholder="An exercise"
                maxLength={MOST_LINE_CHARS}
                value={title}
                onInput={(event) => ownExercise.set({ ...exercise, title: event.currentTarget.value })}
              />
            </label>
            <QuestionList {...exercise} />
            <HandOut exercise={exercise} />
          </>
        )}
        {earlier.map((other, place) => (
          <div key={place} class="row">
            <button type="button" class="quiet" onClick={() => editExercise(other)}>
              Bring back “{other.title.trim().slice(0, 24) || "An exercise"}” (
              {plural(other.questions.length, "question")})
            </button>
          </div>
        ))}
      </section>
    </Modal>
  );
}
