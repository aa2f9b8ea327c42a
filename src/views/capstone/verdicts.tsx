import type { Run } from "../../../sim/policy/run.ts";
import { CAUSES, type Cause, evidenceOn } from "../../../sim/teach/capstone/causes.ts";
import { objectionsTo } from "../../../sim/teach/capstone/judge.ts";
import type { Problem } from "../../../sim/teach/capstone/problem.ts";
import { Verdict } from "../learn/frame.tsx";

export function Diagnosis({ problem: { cause, broken }, named }: { problem: Problem; named: Cause }) {
  const isRight = named === cause;
  return (
    <Verdict isRight={isRight} says={["That is the cause.", "Not that."]}>
      {!isRight && (
        <p>
          You said “{CAUSES[named].text}”. {evidenceOn(named, broken)}
        </p>
      )}
      <p>
        <b>{CAUSES[cause].text}.</b> {evidenceOn(cause, broken)}
      </p>
    </Verdict>
  );
}

/** Follows the settings, so that a refused mend can still be put right. `scored` is how the one submitted fared. */
export function MendVerdict({ problem, run, scored }: { problem: Problem; run: Run; scored: boolean }) {
  const objections = objectionsTo(run, problem);
  const isGood = objections.length === 0;
  return (
    <Verdict isRight={isGood} says={["Mended.", "Mend refused."]}>
      {isGood && <p>The complaint is answered, and the harm has not gone elsewhere.</p>}
      {objections.map((objection) => (
        <p key={objection}>{objection}</p>
      ))}
      {isGood !== scored && (
        <p>The score counts the mend that you submitted, which was {scored ? "accepted" : "refused"}.</p>
      )}
    </Verdict>
  );
}
