import { MODELS } from "../../../sim/catalog/models.ts";
import type { ConversationEvent } from "../../../sim/conversation/conversation.ts";
import { formatCount, formatDuration } from "../../../sim/format.ts";
import { addAtPlayhead, removeEvent } from "../../store/events.ts";
import { useStore } from "../../store/store.ts";
import { Fold } from "../controls/setting-list.tsx";
import { IconButton } from "../icon.tsx";
import { lazy } from "../lazy.tsx";

const CompactForm = lazy(async () => (await import("../facts/compact-form.tsx")).CompactForm);

function describe(event: ConversationEvent): string {
  if (event.type === "compact") return `/compact ${event.instructions ?? ""}`.trim();
  if (event.type === "pause") return `Pause for ${formatDuration(event.seconds)}`;
  if (event.type === "model") return `Switch to ${event.model}`;
  return event.type === "branch" ? `Go back to message ${formatCount(event.to)}` : "Reset the cache";
}

function NewEvent() {
  return (
    <>
      <CompactForm />
      <button type="button" onClick={() => addAtPlayhead({ type: "cache-reset" })}>
        Reset the cache
      </button>
      <select
        aria-label="Switch model at the playhead"
        value=""
        onChange={({ currentTarget }) => {
          addAtPlayhead({ type: "model", model: currentTarget.value });
          currentTarget.value = "";
        }}
      >
        <option value="" disabled>
          Switch model to…
        </option>
        {MODELS.map(({ name, title }) => (
          <option key={name} value={name}>
            {title}
          </option>
        ))}
      </select>
    </>
  );
}

/** What happens to the conversation from outside, and ways to add more. */
export function Events() {
  const events = useStore((state) => state.scenario.events);
  return (
    <>
      <Fold title="Add an event at the playhead">
        <NewEvent />
      </Fold>
      {events.length > 0 && (
        <ul class="events" aria-label="Events">
          {events.map((event, index) => (
            <li key={`${index}${event.type}`}>
              <span>
                {describe(event)} <span class="hint">after message {formatCount(event.after)}</span>
              </span>
              <IconButton icon="close" label={`Remove: ${describe(event)}`} onClick={() => removeEvent(index)} />
            </li>
          ))}
        </ul>
      )}
    </>
  );
}
