import { useRef } from "preact/hooks";
import { addressOf } from "../../store/address.ts";
import { openFiles, saveScenario } from "../../store/files.ts";
import { getState, inform, report, setFields, useStore } from "../../store/store.ts";
import { Invitation } from "../learn/invitation.tsx";
import { VIEWS, viewOf } from "./views.ts";

async function share(): Promise<void> {
  const state = getState();
  try {
    const address = addressOf(state);
    const holds = state.log
      ? "It holds your settings and nothing from the log, so it opens on a generated conversation."
      : "It opens this scenario at this step.";
    // There is no clipboard on a page served to a room over plain HTTP, and a browser may refuse it anywhere.
    const copied = await navigator.clipboard?.writeText(address).then(
      () => true,
      () => false,
    );
    inform(`${copied ? "Link copied." : "Copy the link from the address bar."} ${holds}`);
  } catch (error) {
    report(error);
  }
}

export function Header() {
  const view = useStore(viewOf);
  const chooser = useRef<HTMLInputElement>(null);
  return (
    <header class="header">
      <span class="brand">
        <svg viewBox="0 0 24 24" aria-hidden="true">
          <path d="M1 21 13 3v18z" fill="var(--answers)" />
          <path d="M15 21v-5l8-9v14z" fill="var(--summary)" />
        </svg>
        Cutpoint
      </span>
      <nav aria-label="Views">
        {VIEWS.map(({ name, title }, index) => (
          <button
            key={name}
            type="button"
            aria-current={name === view.name ? "page" : undefined}
            onClick={() => setFields({ view: index ? name : null }, name !== view.name)}
          >
            {title}
          </button>
        ))}
      </nav>
      <p class="tagline">When a coding agent's context fills up, it swaps old messages for a summary.</p>
      <Invitation />
      <input
        ref={chooser}
        type="file"
        multiple
        hidden
        onChange={({ currentTarget }) => {
          openFiles([...(currentTarget.files ?? [])]);
          currentTarget.value = "";
        }}
      />
      <span class="actions">
        <button
          type="button"
          title="An agent's session log, a trace, a scenario or Pi's settings.json. Nothing leaves this browser."
          onClick={() => chooser.current?.click()}
        >
          Open a log
        </button>
        <button type="button" title="Save this scenario as JSON" onClick={saveScenario}>
          Save
        </button>
        <button type="button" class="primary" onClick={share}>
          Share
        </button>
      </span>
    </header>
  );
}
