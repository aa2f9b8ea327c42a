import { useRef } from "preact/hooks";
import type { ConversationEvent } from "../../../sim/conversation/conversation.ts";
import { formatCount } from "../../../sim/format.ts";
import { usesTrimmer } from "../../../sim/sandbox/report.ts";
import { describeEvent, whyNever } from "../../../sim/scenario/event-list.ts";
import { useWork } from "../../app/app.ts";
import { removeEvent } from "../../app/events.ts";
import { fixesEvent } from "../../stage/locks.ts";
import { IconButton } from "../icon.tsx";

/** What happens to the conversation from outside, in the order in which it does. */
export function EventList() {
  const events = useWork((state) => state.scenario.events);
  const conversation = useWork((state) => state.runs[0].setup.conversation);
  const fields = useWork((state) => state.fields);
  const hasTrimmer = useWork((state) => state.runs.some(usesTrimmer));
  const list = useRef<HTMLUListElement>(null);
  // Rows are keyed by their place, so the next takes over the keyboard's focus. The last hands it back.
  const remove = (event: ConversationEvent, row: number) => {
    if (row === events.length - 1) {
      const controls = [
        ...(list.current?.parentElement?.querySelectorAll<HTMLElement>("button, input, summary") ?? []),
      ];
      const own = controls.indexOf(document.activeElement as HTMLElement);
      (controls[own - 1] ?? controls[own + 1])?.focus();
    }
    removeEvent(event);
  };
  return (
    <ul class="events" aria-label="Events" ref={list}>
      {events
        .toSorted((a, b) => a.after - b.after)
        .map((event, row) => {
          const [text, never] = [describeEvent(event), whyNever(event, conversation)];
          return (
            <li key={row}>
              <span>
                {never ? <s>{text}</s> : text}{" "}
                <span class="hint">
                  after message {formatCount(event.after)}{" "}
                  {never ?? (hasTrimmer && event.type === "compact" && "is ignored by a trimmer")}
                </span>
              </span>
              {!fixesEvent(fields, event.type) && (
                <IconButton icon="close" label={`Remove: ${text}`} onClick={() => remove(event, row)} />
              )}
            </li>
          );
        })}
    </ul>
  );
}
