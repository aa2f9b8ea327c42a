import { isResult } from "../../conversation/conversation.ts";
import { holds } from "../../engine/context.ts";
import { needOfFact } from "../../engine/loss/needs.ts";
import { placeAfterCap } from "../../engine/loss/verbatim.ts";
import { factFates, LOSS_LABELS } from "../../figures/facts.ts";
import { standingOf } from "../../figures/survival.ts";
import { formatCount } from "../../format.ts";
import { refuse } from "../../input-error.ts";
import type { Run } from "../../policy/run.ts";
import { sceneOf } from "./cut.ts";
import { choicesOf, compactionAt, insistFair, naming, type Question, roleAt } from "./question.ts";

/** The facts that the model has word for word as a compaction begins, by their numbers. */
export function factsAtStake(run: Run, index: number): number[] {
  const { before, stored } = compactionAt(run, index);
  return factFates(run, { context: before, stored }).flatMap(({ state }, fact) =>
    state === "verbatim" || state === "pinned" ? [fact] : [],
  );
}

/** Asks only what is exact: whether a summary then holds a fact that reached it is an assumption. */
export function askFact(run: Run, index: number, chosen?: number): Question {
  const compaction = compactionAt(run, index);
  const atStake = factsAtStake(run, index);
  const fact = chosen ?? atStake.at(-1) ?? -1;
  if (!atStake.includes(fact)) refuse("The model has no such marked fact word for word before this compaction.");
  const { summary, firstKeptAt, stored } = compaction;
  if (summary && !summary.source) refuse("Code writes this summary, so no rule says what it holds.");
  const { conversation } = run.setup;
  const { session } = run.ledger;
  const { text, message } = conversation.facts[fact];
  const position = message === null ? null : run.ledger.session.positionOf(message);
  const fate = factFates(run, compaction)[fact];
  const { scene, isShort, isWorkable, name, found } = sceneOf(run, compaction);

  const inResult = position !== null && isResult(session.kind[position]);
  const end = inResult && placeAfterCap(session, position, needOfFact(conversation, fact))?.to;
  const place =
    position === null
      ? "the project rules"
      : `${name(position)}, ${roleAt(run, position)}${end ? `, and ends at character **${formatCount(end)}**` : ""}`;
  const reach = summary?.source?.reach;
  const shown = !reach
    ? "No summary is written."
    : `The summarizer is shown ${reach.resultChars ? `the first **${formatCount(reach.resultChars)}** characters` : "all"} of each tool result${reach.from > 0 ? `, and nothing before ${name(reach.from)}` : ""}.`;
  const cut = firstKeptAt < stored ? `It keeps ${name(firstKeptAt)} and all after it.` : "It keeps no recent message.";
  const isLost = fate.state === "gone" && standingOf(fate) === "lost";
  const right = isLost ? "lost" : fate.state === "verbatim" || fate.state === "pinned" ? "kept" : "summary";
  const isHeld = position !== null && position < firstKeptAt && holds(compaction.context, position);
  const isSeen =
    reach && (position ?? 0) >= reach.from && (end || 0) <= (reach.resultChars ?? Number.POSITIVE_INFINITY);
  const byHand = position === null || position >= firstKeptAt || isHeld ? "kept" : isSeen ? "summary" : "lost";
  insistFair(byHand === right && (isWorkable || !isShort), run, "its cut and what its summarizer is shown");
  const outcome = isLost
    ? `It is lost: ${LOSS_LABELS[fate.cause]}.`
    : right === "kept"
      ? "That is still sent as it was."
      : "That goes to the summarizer, which sees the fact. Whether a summary holds it is never certain.";
  const why = `${position === null ? "" : `${found} `}The fact is in ${place}. ${outcome}`;
  const beliefs = {
    kept: right === "summary" ? "compression" : "remembers",
    summary: isLost && fate.cause === "beyond-result-cut" && "betterModel",
    lost: false,
  } as const;
  return {
    ...scene,
    given: [
      `${scene.given[0]} ${isShort ? "" : `${cut} `}${shown}`,
      `The fact “${text}” is in ${place}.${isHeld ? " It holds on to that one." : ""}`,
    ],
    question: "Does this fact survive the compaction?",
    choices: choicesOf(
      {
        kept: "Yes, word for word",
        summary: "Perhaps: the summarizer sees it",
        lost: "No: it is not kept, and no summarizer sees it",
      },
      right,
      (wrong) => why + naming(beliefs[wrong]),
    ),
    reveal: { ...scene.reveal, show: [scene.reveal.show[0], "facts"] },
  };
}
