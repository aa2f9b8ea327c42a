import type { ComponentChildren } from "preact";
import { openDialog, useWork } from "../../app/app.ts";
import { lazy } from "../lazy.tsx";
import { Menu } from "../menu.tsx";

const FindLogs = lazy(async () => (await import("../replay/find-logs.tsx")).FindLogs);
const MoreActions = lazy(async () => (await import("./more-actions.tsx")).MoreActions);

export function Header({ tabs }: { tabs: ComponentChildren }) {
  // A link that is still opening would undo whatever was pressed.
  const isOpening = useWork(({ runs }) => runs.length === 0);
  return (
    <header class="header" inert={isOpening}>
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
          <MoreActions />
        </Menu>
      </span>
    </header>
  );
}
