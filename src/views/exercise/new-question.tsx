import { useMemo, useState } from "preact/hooks";
import { fillIn } from "../../../sim/teach/lessons/expression.ts";
import { ask, KIND_NAMES, KINDS, type Kind } from "../../../sim/teach/questions/ask.ts";
import { type Exercise, MOST_LINE_CHARS, scenarioToAsk } from "../../../sim/teach/questions/exercise.ts";
import { factsAtStake } from "../../../sim/teach/questions/fact.ts";
import { work } from "../../app/app.ts";
import { attempt } from "../../stage/attempt.ts";
import { focusedPolicy, focusedRun } from "../../stage/stage.ts";

const MOST_FACTS_OFFERED = 100;

/** Asks about the step at the playhead, of the policy in focus. */
export function NewQuestion({ add }: { add(question: Exercise["questions"][number]): void }) {
  const [state] = useState(work.getState);
  const [chosen, setKind] = useState<Kind>();
  const [chosenFact, setFact] = useState<number>();
  const [text, setText] = useState("");
  const { step, log } = state;
  const run = focusedRun(state);
  const { value: scenario, mistake } = useMemo(
    () => attempt(() => scenarioToAsk(state.scenario, focusedPolicy(state))),
    [],
  );
  const isPossible = !log && scenario;
  const facts = useMemo(() => (isPossible && attempt(() => factsAtStake(run, step)).value) || [], []);
  const fact = chosenFact ?? facts.at(-1);
  const offers = useMemo(
    () => (isPossible ? KIND_NAMES.map((kind) => ({ kind, ...attempt(() => ask(run, { kind, step, fact })) })) : []),
    [fact],
  );
  if (!isPossible) {
    return (
      <p>
        {log
          ? "A question cannot be made from a log. An exercise travels in a link, and a log's text never enters one. Close the log and ask about a generated conversation."
          : mistake}
      </p>
    );
  }
  const { kind, value: made } = offers.find(({ kind, value }) => value && kind === (chosen ?? kind)) ?? {};
  const answer = made?.predict?.choices?.find(({ right }) => right)?.text;
  const plain = (words = "") => fillIn(words, { scenario, runs: [run], step });
  const submit = (event: Event) => {
    event.preventDefault();
    if (kind) add({ kind, step, ...(kind === "fact" && { fact }), text: text.trim(), scenario });
    setText("");
  };
  return (
    <form onSubmit={submit}>
      <fieldset>
        <legend>
          Ask about {run.setup.policy.title} at step {step + 1}
        </legend>
        {offers.map((offer) => (
          <label key={offer.kind} class="row">
            <input
              type="radio"
              name="kind"
              checked={offer.kind === kind}
              disabled={!offer.value}
              onChange={() => setKind(offer.kind)}
            />
            {KINDS[offer.kind].title} <span class="hint">{offer.mistake}</span>
          </label>
        ))}
      </fieldset>
      {kind === "fact" && (
        <select aria-label="The fact" value={fact} onChange={(event) => setFact(Number(event.currentTarget.value))}>
          {facts.slice(-MOST_FACTS_OFFERED).map((each) => (
            <option key={each} value={each}>
              {run.setup.conversation.facts[each].text}
            </option>
          ))}
        </select>
      )}
      {made && (
        <>
          <p class="supplied">
            {plain(made.predict?.question)} <b>{answer ?? plain(made.predict?.reveal.text)}</b>
          </p>
          <div class="row">
            <input
              type="text"
              aria-label="Your line"
              placeholder="A line of your own, if you like"
              maxLength={MOST_LINE_CHARS}
              value={text}
              onInput={(event) => setText(event.currentTarget.value)}
            />
            <button type="submit" class="primary">
              Add to the exercise
            </button>
          </div>
        </>
      )}
    </form>
  );
}
