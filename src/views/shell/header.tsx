import type { ComponentChildren } from "preact";
import { openDialog, report, useApp } from "../../app/app.ts";
import { lazy } from "../lazy.tsx";
import { Menu } from "../menu.tsx";

const FindLogs = lazy(async () => (await import("../replay/find-logs.tsx")).FindLogs);

const save = () => import("../../app/save.ts").then(({ saveScenario }) => saveScenario(), report);

const ACTIONS = [
  { name: "Save", help: "This scenario, as a JSON file", act: save },
  {
    name: "Present",
    help: "Large type for a projector, driven by a clicker",
    act: () => useApp.setState({ isPresenting: true }),
  },
  { name: "Keys", help: "What the keyboard does here", act: () => openDialog("keys") },
];

export function Header({ tabs }: { tabs: ComponentChildren }) {
  return (
    <header class="header">
      <span class="brand">
        <svg viewBox="0 0 24 24" aria-hidden="true">
          <path d="M1 21 13 3v18z" fill="var(--answers)" />
          <path d="M15 21v-5l8-9v14z" fill="var(--summary)" />
        </svg>
        Cutpoint
      </span>
      {tabs}
      <span class="actions">
        <Menu label="Open a log" title="Your agent's session logs, a trace, a scenario or your agent's settings">
          <FindLogs />
        </Menu>
        <button type="button" onClick={() => openDialog("share")}>
          Share
        </button>
        <Menu label="More">
          {ACTIONS.map(({ name, help, act }) => (
            <button key={name} type="button" class="action" aria-label={name} onClick={act}>
              {name} <span class="hint">{help}</span>
            </button>
          ))}
        </Menu>
      </span>
    </header>
  );
}
