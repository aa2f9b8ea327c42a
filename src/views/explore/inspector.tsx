import "./inspector.css";
import type { Size } from "../../../sim/conversation/conversation.ts";
import { type MessageText, messageText, systemText } from "../../../sim/conversation/text.ts";
import { estimateOf } from "../../../sim/engine/measures.ts";
import type { Step } from "../../../sim/engine/steps.ts";
import { messageFate } from "../../../sim/figures/story.ts";
import { formatCount, plural } from "../../../sim/format.ts";
import { liveAt, type Run } from "../../../sim/policy/run.ts";
import { addAtPlayhead } from "../../app/events.ts";
import { InlineKey } from "../../charts/marks.tsx";
import { currentStep, focusedRun, useShown, useStage } from "../../stage/stage.ts";
import type { Item } from "../../strips/layout.ts";
import { contentAt, nameOf } from "../../strips/names.ts";
import { Handoff } from "../facts/handoff.tsx";
import { MarkedText } from "../facts/marked-text.tsx";
import { IconButton } from "../icon.tsx";
import { useBorrowedFocus } from "./use-borrowed-focus.ts";

const MOST_CHARS = 20_000;

interface Details extends Size {
  content: string;
  fate: string;
  words: MessageText | null;
  /** Its index in the conversation, if it is one of the conversation's own. */
  message: number | null;
}

function detailsOf(run: Run, step: Step, item: Item): Details {
  const { conversation } = run.setup;
  const { session } = run.ledger;
  if (item === "system") {
    const fate = "Sent first with every request, and never compacted.";
    return { ...liveAt(run, step).system, content: item, fate, words: systemText(conversation), message: null };
  }
  if (typeof item !== "number") {
    const fate = `Added by the policy, and sent in the ${item.role}'s role.`;
    return { ...item, content: "summary", fate, words: null, message: null };
  }
  const message = session.messageAt(item);
  const [chars, tokens] = [session.chars[item], liveAt(run, step).ledger.tokensIn(null, item)];
  const whole = message === null ? chars : conversation.chars[message];
  const origin =
    message === null
      ? " The agent inserted it."
      : whole > chars
        ? ` Cut on arrival from ${plural(whole, "character")}.`
        : "";
  const words = message === null ? null : messageText(conversation, message);
  return {
    chars,
    tokens,
    content: contentAt(session, item),
    fate: messageFate(run, step, item) + origin,
    words,
    message,
  };
}

function Words({ words: { thinking, text, calls, filler } }: { words: MessageText }) {
  const fact = useShown((state) => state.marked);
  if (filler) return <p class="hint">Only its size is known, not its text.</p>;
  const parts = [
    thinking && `[thinking] ${thinking}`,
    text,
    ...calls.map((call) => `[call] ${call.name} ${call.arguments}`),
  ];
  const all = parts.filter(Boolean).join("\n\n");
  if (fact && all.includes(fact.text)) return <MarkedText text={all} sentence={fact.text} />;
  const rest = all.length > MOST_CHARS ? `\n… and ${plural(all.length - MOST_CHARS, "more character")}` : "";
  return <textarea readOnly aria-label="Its text" rows={9} value={all.slice(0, MOST_CHARS) + rest} />;
}

interface InspectorProps {
  item: Item;
  /** A lesson's scenario is not to be edited, and what becomes of a message may be the answer to its question. */
  inLesson?: boolean;
  hidesFate?: boolean;
}

/** One message of the strips: its text, its two counts, and what becomes of it. */
export function Inspector({ item, inLesson, hidesFate }: InspectorProps) {
  const stage = useStage();
  const run = useShown(focusedRun);
  const step = useShown(currentStep);
  const ref = useBorrowedFocus<HTMLDialogElement>();
  if (!step) return null;

  const { chars, tokens, content, fate, words, message } = detailsOf(run, step, item);
  const leading: Item[] = ["system", ...step.context.notes];
  const go = (direction: number) => {
    const place = (typeof item === "number" ? leading.length + item : leading.indexOf(item)) + direction;
    if (place >= 0 && place < leading.length + step.stored)
      stage.setState({ inspected: leading[place] ?? place - leading.length });
  };
  const close = () => stage.setState({ inspected: null });
  const keys: Record<string, () => void> = { ArrowLeft: () => go(-1), ArrowRight: () => go(1), Escape: close };
  return (
    <dialog open class="inspector" aria-label="Message" tabIndex={-1} ref={ref} onKeyDown={({ key }) => keys[key]?.()}>
      <div class="inspector-head">
        <h2 aria-live="polite">
          <InlineKey color={`var(--${content})`} /> {message !== null && `Message ${formatCount(message)}: `}
          {nameOf(run.ledger.session, item)}
        </h2>
        <IconButton icon="back" label="Earlier message" shortcut="←" onClick={() => go(-1)} />
        <IconButton icon="forward" label="Later message" shortcut="→" onClick={() => go(1)} />
        <IconButton icon="close" label="Close" shortcut="Esc" onClick={close} />
      </div>
      <p>
        <b>{formatCount(tokens)}</b> true tokens; Pi estimates <b>{formatCount(estimateOf(chars))}</b> from{" "}
        {plural(chars, "character")}.
      </p>
      {!hidesFate && <p>{fate}</p>}
      {typeof item === "object" && item.kind === "summary" && <Handoff />}
      {words && <Words words={words} />}
      {!inLesson && message !== null && message < step.at && (
        <button
          type="button"
          title="At the playhead, the session goes back to this message"
          onClick={() => addAtPlayhead({ type: "branch", to: message })}
        >
          Continue from here
        </button>
      )}
    </dialog>
  );
}
