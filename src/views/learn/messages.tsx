import "./messages.css";
import { useLayoutEffect, useRef } from "preact/hooks";
import { messageText } from "../../../sim/conversation/text.ts";
import { holds } from "../../../sim/engine/context.ts";
import { formatCount } from "../../../sim/format.ts";
import { liveAt, type Run } from "../../../sim/policy/run.ts";
import { InlineKey } from "../../charts/marks.tsx";
import { currentStep, focusedRun, useShown, useStage } from "../../stage/stage.ts";
import type { Item } from "../../strips/layout.ts";
import { contentAt, nameOf } from "../../strips/names.ts";

const MOST_LISTED = 40;

/** A message's first line, or else the tool that it calls. */
export function gistOf({ setup: { conversation }, ledger: { session } }: Run, position: number): string {
  const message = session.messageAt(position);
  if (message === null) return "";
  const { text, calls } = messageText(conversation, message);
  return (text || calls[0]?.name || "").slice(0, 200).split("\n")[0];
}

function Row(props: { item: Item; content: string; name: string; gist: string; tokens: number; unsent?: boolean }) {
  const stage = useStage();
  return (
    <li class={props.unsent ? "unsent" : undefined}>
      <button type="button" onClick={() => stage.setState({ inspected: props.item, playing: false })}>
        <InlineKey color={`var(--${props.content})`} />
        <b>{props.name}</b>
        <span class="gist">{props.gist}</span>
        <span class="hint">{props.unsent ? "no longer sent" : `${formatCount(props.tokens)} tokens`}</span>
      </button>
    </li>
  );
}

/** The conversation up to the playhead, a line a message. */
export function Messages() {
  const run = useShown(focusedRun);
  const step = useShown(currentStep);
  const list = useRef<HTMLUListElement>(null);
  useLayoutEffect(() => list.current?.scrollTo(0, list.current.scrollHeight), [step]);
  if (!step) return null;
  const { session } = run.ledger;
  const { system, ledger } = liveAt(run, step);
  const first = Math.max(0, step.stored - MOST_LISTED);
  return (
    <ul class="messages" ref={list}>
      <Row item="system" content="system" name="system" gist="Instructions and tools" tokens={system.tokens} />
      {Array.from({ length: step.stored - first }, (_, index) => first + index).map((position) => (
        <Row
          key={position}
          item={position}
          content={contentAt(session, position)}
          name={nameOf(session, position)}
          gist={gistOf(run, position)}
          tokens={ledger.tokensIn(null, position)}
          unsent={!holds(step.context, position)}
        />
      ))}
    </ul>
  );
}
