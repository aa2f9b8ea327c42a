import { isUser, ROLE_NAMES, roleOf } from "../../conversation/conversation.ts";
import { holds } from "../../engine/context.ts";
import type { Compaction } from "../../engine/steps.ts";
import { explainStep } from "../../figures/explain.ts";
import { formatCount, plural } from "../../format.ts";
import { refuse } from "../../input-error.ts";
import type { Run } from "../../policy/run.ts";
import { randomStream } from "../../random.ts";
import { MOST_WALKED, type Stride, walkOf, whyNotThere } from "../lessons/walk.ts";
import { cutByHand } from "./by-hand.ts";
import { choicesOf, compactionAt, insistFair, naming, type Question, roleAt } from "./question.ts";

/** With "nothing is kept", as many as a prediction may have. */
const MOST_OFFERED = 5;
/** So few are listed to the end, for the rules that go by the newest messages. */
const MOST_LISTED = 10;

/** What the questions about a compaction share. A walk that is too long to show is narrowed to a few messages. */
export function sceneOf(run: Run, compaction: Compaction) {
  const { firstKeptAt, reachedAt, rule, stored, fromHook } = compaction;
  const walk = walkOf(run, compaction);
  const walksBack = reachedAt !== null && !fromHook && run.setup.policy.cut.type === "recent-tokens";
  const isShort = walksBack && walk.length <= MOST_WALKED && firstKeptAt < stored;
  const rowOf = (position: number) => walk.filter((stride) => stride.position < position).length;
  const cut = rowOf(firstKeptAt);
  // The answer must not always be in the same place among them.
  const before = Math.floor(randomStream(String(compaction.promptBefore), "offered")() * MOST_OFFERED);
  const from = Math.max(0, Math.min(cut - before, walk.length - MOST_OFFERED));
  const near = walk.slice(from, from + MOST_OFFERED);
  const first = Math.max(0, Math.min(from, rowOf(reachedAt ?? firstKeptAt) - 1));
  const end = walk.length - first <= MOST_LISTED ? walk.length : from + MOST_OFFERED;
  const [listed, newer] = isShort ? [walk, []] : [walk.slice(first, end), walk.slice(end)];
  const byHand = fromHook ? null : cutByHand(run.setup.policy, rule);
  const rows = listed.map(({ position, keeps }) => ({
    role: ROLE_NAMES[roleOf(run.ledger.session.kind[position])],
    keeps,
    count: walk.length - rowOf(position),
  }));
  const isWorkable =
    listed.length <= MOST_WALKED && byHand?.find(rows, walk[0]?.keeps ?? 0) === cut - (isShort ? 0 : first);
  const name = (position: number) => `message ${formatCount(rowOf(position) + 1)}`;
  const row = ({ position, estimate }: Stride) =>
    `${formatCount(rowOf(position) + 1)}. ${roleAt(run, position)}: **${formatCount(estimate)}**`;
  const occasion = compaction.reason === "overflow" ? " after a rejected request" : "";
  const retained = walk.slice(0, cut).filter(({ position }) => holds(compaction.context, position));
  const whose = retained.every(({ position }) => isUser(run.ledger.session.kind[position])) ? " of the user's" : "";
  const besides =
    retained.length > 0
      ? ` Apart from the cut, it holds on to ${plural(retained.length, "older message")}${whose}.`
      : "";
  const opening = `${run.setup.policy.title} compacts${occasion}.${rule && ` Its rule: **${rule}**.`}${byHand ? ` ${byHand.also}` : ""}${besides}`;
  const sizes = [
    `It holds ${plural(walk.length, "message")}, and estimates them at ${plural(walk[0]?.keeps ?? 0, "token")}; the picture has the provider's count. Estimates near the cut, oldest first:`,
    listed.map(row).join("\n"),
    newer.length > 0
      ? `After these: ${plural(newer.length, "message")}, **${formatCount(newer[0].keeps)}** estimated tokens in all.`
      : "Those are the newest.",
  ];
  const at = isShort ? compaction : run.steps[run.steps.indexOf(compaction) - 1];
  if (!at) refuse("Nothing has been sent before this compaction.");
  const scene: Pick<Question, "given" | "at" | "show" | "reveal" | "hidesCut"> = {
    given: isShort ? [opening] : [opening, ...sizes],
    at,
    show: [isShort ? "walk" : "strips"],
    hidesCut: true,
    reveal: { text: explainStep(run, compaction), at: compaction, show: isShort ? ["walk", "strips"] : ["strips"] },
  };
  const met = walksBack && walk[rowOf(reachedAt)];
  const found = `${met ? `Walking back, the estimates add up to ${formatCount(met.keeps)} at ${name(met.position)}, ${roleAt(run, met.position)}. ` : ""}${firstKeptAt < stored ? `The first kept is ${name(firstKeptAt)}, ${roleAt(run, firstKeptAt)}.` : "No recent message is kept."}`;
  const endsOffered = from + MOST_OFFERED >= walk.length;
  return { scene, isShort, isWorkable, walksBack, offered: isShort ? walk : near, endsOffered, name, found };
}

function ruledCompactionAt(run: Run, index: number): Compaction {
  const compaction = compactionAt(run, index);
  const asked = run.steps
    .slice(0, run.steps.indexOf(compaction))
    .findLast(({ type }) => type === "skip" || type === "compaction");
  if (asked?.type === "skip" && asked.cause === "deferred")
    refuse("This cut was chosen earlier, when its summary was started.");
  return compaction.rule ? compaction : refuse("This cut states no rule from which a learner could work it out.");
}

export function askCut(run: Run, index: number): Question {
  const compaction = ruledCompactionAt(run, index);
  const { firstKeptAt, reachedAt, stored, midTurn } = compaction;
  const { scene, isShort, isWorkable, walksBack, offered, endsOffered, name, found } = sceneOf(run, compaction);
  insistFair(isWorkable, run, "its rule and the sizes of the messages");
  const whyNot = (guess: number): string => {
    if (!walksBack || guess === stored) return `Your cut keeps ${plural(stored - guess, "message")}. ${found}`;
    const slidPast = guess < firstKeptAt && Number(reachedAt) < firstKeptAt && guess >= Number(reachedAt) - 1;
    const belief =
      (slidPast && "wholeBudget") ||
      (midTurn && isUser(run.ledger.session.kind[guess]) && "waits") ||
      (guess > firstKeptAt + 1 && "fewMessages");
    return `${whyNotThere(run, compaction, guess)} ${found}${naming(belief)}`;
  };
  const question = "Where does the cut fall? Pick the first message that is kept.";
  const places = offered.map(({ position }) => position);
  if (isShort) {
    const whys = Object.fromEntries(places.map((guess) => [guess, guess === firstKeptAt ? "" : whyNot(guess)]));
    return { ...scene, question, whys };
  }
  const texts = Object.fromEntries(places.map((position) => [position, `Before ${name(position)}`]));
  if (endsOffered) texts[stored] = "At the very end: none is kept";
  return { ...scene, question, choices: choicesOf(texts, String(firstKeptAt), (wrong) => whyNot(Number(wrong))) };
}

export function askSplit(run: Run, index: number): Question {
  const compaction = ruledCompactionAt(run, index);
  const { midTurn, firstKeptAt, stored } = compaction;
  if (firstKeptAt >= stored) refuse("This compaction keeps no recent message, so there is no cut to look at.");
  const { scene, isWorkable, found } = sceneOf(run, compaction);
  const opensTurn = isUser(run.ledger.session.kind[firstKeptAt]);
  insistFair(isWorkable && midTurn !== opensTurn, run, "its rule and the sizes of the messages");
  return {
    ...scene,
    question: "Does the cut split a turn?",
    choices: choicesOf(
      { yes: "Yes: it falls inside a turn", no: "No: it falls between two turns" },
      midTurn ? "yes" : "no",
      () => `${found} A turn is split unless what is kept starts with a user's message.${naming(midTurn && "waits")}`,
    ),
  };
}
