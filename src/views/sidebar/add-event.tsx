import "./add-event.css";
import { useState } from "preact/hooks";
import { MODELS } from "../../../sim/engine/provider/catalog.ts";
import { times } from "../../../sim/settings/param.ts";
import { readValue } from "../../../sim/settings/read-values.ts";
import { openDialog, useWork } from "../../app/app.ts";
import { addAtPlayhead, type NewEvent } from "../../app/events.ts";
import { attempt } from "../../stage/attempt.ts";
import { fixesEvent } from "../../stage/locks.ts";
import { CompactForm } from "../facts/compact-form.tsx";
import { closeMenu } from "../menu.tsx";
import { Picker } from "../picker.tsx";

const MINUTES = times("The pause in minutes", 15, "Idle time before the next request.", { min: 0.1, max: 100_000 });

function PauseForm({ add }: { add(event: NewEvent): void }) {
  const [typed, setTyped] = useState(String(MINUTES.default));
  const [isTried, setTried] = useState(false);
  const { value: minutes, mistake } = attempt(() => Number(readValue(MINUTES, typed, MINUTES.label)));
  const submit = (event: Event) => {
    event.preventDefault();
    setTried(minutes === undefined);
    if (minutes !== undefined) add({ type: "pause", seconds: Math.round(60 * minutes) });
  };
  return (
    <form class="pause-form" onSubmit={submit}>
      <button type="submit">Pause here</button>
      <label>
        for
        <input
          type="text"
          inputMode="decimal"
          aria-label="Pause for minutes"
          value={typed}
          onInput={(event) => setTyped(event.currentTarget.value)}
        />
        minutes
      </label>
      {isTried && mistake && <p role="alert">{mistake}</p>}
    </form>
  );
}

/** A menu's content: all that can be made to happen at the playhead. */
export function AddEvent() {
  const isFixed = useWork(({ fields }) => fixesEvent(fields, "compact"));
  const isModelFixed = useWork(({ fields }) => fixesEvent(fields, "model"));
  const add = (event: NewEvent) => {
    addAtPlayhead(event);
    closeMenu();
  };
  if (isFixed) return <p class="hint">This link fixes the conversation, so nothing can be added to it.</p>;
  return (
    <div class="add-event">
      <CompactForm label="/compact here" add={add} />
      <PauseForm add={add} />
      <button type="button" onClick={() => add({ type: "cache-reset" })}>
        Reset the cache
      </button>
      <Picker
        label="Switch model at the playhead"
        prompt="Switch model…"
        options={MODELS}
        disabled={isModelFixed}
        onPick={(model) => add({ type: "model", model })}
      />
      <button type="button" onClick={() => openDialog("exercise")}>
        Make this a question
      </button>
    </div>
  );
}
