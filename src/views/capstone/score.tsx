import { CAUSES } from "../../../sim/teach/capstone/causes.ts";
import { causesFor, SET_SIZE } from "../../../sim/teach/capstone/problem.ts";
import { setAnswers, useAnswers } from "../../app/answers.ts";
import { openActivity } from "../../app/learn.ts";
import { openProblem } from "../../app/progress.ts";
import { Heading } from "../learn/frame.tsx";
import { Stop } from "../learn/stop.tsx";
import { useClicker } from "./use-clicker.ts";

export function Score({ seed }: { seed: string }) {
  const answers = useAnswers({ activity: "capstone", name: seed });
  const rows = causesFor(seed).map((cause, index) => {
    const answer = answers[index]?.picked ? answers[index] : undefined;
    return { cause, answer, named: answer?.picked === cause, mended: answer?.mended === true };
  });
  const count = (counts: (row: (typeof rows)[number]) => boolean) => `${rows.filter(counts).length} of ${SET_SIZE}`;
  const startAgain = () => {
    setAnswers({ activity: "capstone", name: seed }, []);
    openProblem(seed, 0);
  };
  useClicker(
    () => openActivity(),
    () => openProblem(seed, SET_SIZE - 1),
  );
  return (
    <main class="lesson-list capstone-score">
      <Heading>{`You diagnosed and mended ${count(({ named, mended }) => named && mended)}`}</Heading>
      <p>
        In set {seed} you named the cause in {count(({ named }) => named)}, and your first mend was accepted in{" "}
        {count(({ mended }) => mended)}. This page's address gives anyone the same set, without your answers.
      </p>
      <ol>
        {rows.map(({ cause, answer, named, mended }, index) => (
          <Stop
            key={cause}
            mark={index + 1}
            title={answer ? CAUSES[cause].text : "Not answered"}
            about={
              answer &&
              `${named ? "Cause named" : "Cause missed"}, ${mended ? "mend accepted" : answer.mended === false ? "mend refused" : "no mend submitted"}.`
            }
            status={named && mended && "✓ Solved"}
            state={named && mended ? "done" : undefined}
            onOpen={() => openProblem(seed, index)}
          />
        ))}
      </ol>
      <p class="teachers row">
        <button type="button" class="primary" onClick={() => openProblem()}>
          Try six new problems
        </button>
        <button type="button" onClick={() => openActivity()}>
          All lessons
        </button>
        <button type="button" class="quiet" onClick={startAgain}>
          Forget my answers to this set
        </button>
      </p>
    </main>
  );
}
