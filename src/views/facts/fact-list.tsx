import "./facts.css";
import { useMemo, useState } from "preact/hooks";
import type { Fact } from "../../../sim/conversation/conversation.ts";
import { type FatedFact, fatedFacts } from "../../../sim/figures/handoff.ts";
import { describeFate, STANDING_LABELS, STANDINGS, type Standing, standingOf } from "../../../sim/figures/survival.ts";
import { formatCount } from "../../../sim/format.ts";
import { currentStep, focusedRun, type Stage, useShown, useStage } from "../../stage/stage.ts";

const AT_A_TIME = 60;
/** A list this short needs no filter. */
const FEW = 12;

export function NoFacts() {
  const isReplay = useShown((state) => state.log !== null);
  return (
    <p class="hint">
      {isReplay
        ? "A replay has no facts: Cutpoint cannot tell which sentences of a log matter, or what a model would have kept. Cuts and sizes are still computed."
        : "This conversation has no facts to follow."}
    </p>
  );
}

function openFact(stage: Stage, fact: Fact): void {
  const { session } = focusedRun(stage.getState()).ledger;
  const inspected = fact.message === null ? "system" : session.positionUpTo(fact.message);
  stage.setState({ marked: fact, inspected, playing: false });
}

/** Facts with their fates. A click opens the message that said one. */
export function FactRows({ facts }: { facts: readonly FatedFact[] }) {
  const stage = useStage();
  const [most, setMost] = useState(AT_A_TIME);
  return (
    <ul class="fact-rows">
      {facts.slice(0, most).map(({ fact, fate }) => (
        <li key={`${fact.message}:${fact.end}`} data-standing={standingOf(fate)}>
          <button type="button" class="fact" title="Open its message" onClick={() => openFact(stage, fact)}>
            <span class="said">{fact.text}</span> <span class="fate">{describeFate(fate)}</span>
          </button>
        </li>
      ))}
      {facts.length > most && (
        <li>
          <button type="button" class="quiet" onClick={() => setMost(4 * most)}>
            Show more of the other {formatCount(facts.length - most)}
          </button>
        </li>
      )}
    </ul>
  );
}

/** Once a fact is in the project rules, what becomes of a copy in the chat does not matter. */
function worthListing(facts: FatedFact[]): FatedFact[] {
  const rules = new Set(facts.filter(({ fact }) => fact.message === null).map(({ fact }) => fact.text));
  return facts.filter(({ fact, fate }) => fate.state !== "unsaid" && (fact.message === null || !rules.has(fact.text)));
}

/** Every fact said so far, and what has become of it at the playhead. */
export function FactList() {
  const run = useShown(focusedRun);
  const step = useShown(currentStep);
  const [only, setOnly] = useState<Standing | null>(null);
  const said = useMemo(() => worthListing(fatedFacts(run, step)), [run, step]);
  if (run.setup.conversation.facts.length === 0) return <NoFacts />;
  if (said.length <= FEW) return <FactRows facts={said} />;
  const having = (standing: Standing) => said.filter(({ fate }) => standingOf(fate) === standing);
  return (
    <>
      <fieldset class="standings" aria-label="Show only">
        {STANDINGS.map((standing) => (
          <button
            key={standing}
            type="button"
            data-standing={standing}
            aria-pressed={standing === only}
            onClick={() => setOnly(standing === only ? null : standing)}
          >
            <b>{formatCount(having(standing).length)}</b> {STANDING_LABELS[standing]}
          </button>
        ))}
      </fieldset>
      <FactRows facts={only ? having(only) : said} />
    </>
  );
}
