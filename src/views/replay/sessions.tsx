import "./sessions.css";
import { useMemo, useState } from "preact/hooks";
import {
  dearestFirst,
  formatDay,
  formatSpent,
  overviewHeadline,
  spendingRows,
  subAgentMissesIn,
  whyDear,
} from "../../../sim/compare/report/overview.ts";
import { type SessionRow, sessionRowOf } from "../../../sim/compare/report/survey.ts";
import { formatCount, formatDollars, formatPercent, plural } from "../../../sim/format.ts";
import type { Spending } from "../../../sim/scenario/replay/spending.ts";
import { workOfLog } from "../../../sim/scenario/work.ts";
import { setFields, useWork, work } from "../../app/app.ts";
import { openSession, shelvedIn, tuneOn } from "../../app/logs.ts";
import { type ShelvedLog, useShelf } from "../../app/shelf.ts";
import { attempt } from "../../stage/attempt.ts";
import { Fold } from "../controls/setting-list.tsx";
import { Figures } from "../figures.tsx";
import { FindLogs } from "./find-logs.tsx";
import { OwnAdvice } from "./own-advice.tsx";
import { WorkLike } from "./work-like.tsx";

const FIRST_ROWS = 10;
const MORE_ROWS = 200;
const NO_LOGS: ShelvedLog[] = [];
const COLORS: Record<keyof Spending, string> = {
  history: "var(--cacheRead)",
  misses: "var(--cacheWrite)",
  compactions: "var(--summary)",
  fresh: "var(--input)",
  output: "var(--answers)",
  subAgents: "var(--thinking)",
};

function WhatOn({ sessions }: { sessions: SessionRow[] }) {
  const rows = spendingRows(sessions);
  if (rows.length === 0) return null;
  return (
    <section>
      <h2>What it went on</h2>
      <table class="spending" aria-label="What it went on">
        <tbody>
          {rows.map(({ part, label, cost, share }) => (
            <tr key={part}>
              <th scope="row">{label}</th>
              <td class="number">{formatDollars(cost)}</td>
              <td class="number">{formatPercent(share)}</td>
              <td class="bar">
                <div style={{ width: `${100 * share}%`, background: COLORS[part] }} />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      <p class="hint">{subAgentMissesIn(sessions)}</p>
    </section>
  );
}

function Day({ field, label }: { field: string; label: string }) {
  const day = useWork(({ fields }) => fields[field]);
  return (
    <label>
      {label}{" "}
      <input
        type="date"
        value={day ?? ""}
        onChange={({ currentTarget }) => setFields({ [field]: currentTarget.value || null })}
      />
    </label>
  );
}

function Dearest({ sessions }: { sessions: (SessionRow & { log: ShelvedLog })[] }) {
  const [count, setCount] = useState(FIRST_ROWS);
  const sorted = useMemo(() => dearestFirst(sessions), [sessions]);
  return (
    <section class="dearest">
      <h2>Dearest first</h2>
      <ol aria-label="Sessions">
        {sorted.slice(0, count).map((session) => (
          <li key={`${session.file} ${session.startedAt}`}>
            <button type="button" onClick={() => openSession(session.log)}>
              <b>{formatSpent(session)}</b>
              <span>{whyDear(session)}</span>
              <span class="hint">
                {[formatDay(session), session.format, session.model].filter(Boolean).join(" · ")}
              </span>
              <span class="hint file" title={session.file}>
                {session.file.split("/").slice(-2).join("/")}
              </span>
            </button>
          </li>
        ))}
      </ol>
      {count < sorted.length && (
        <button type="button" onClick={() => setCount(count + MORE_ROWS)}>
          Show {formatCount(Math.min(MORE_ROWS, sorted.length - count))} more
        </button>
      )}
    </section>
  );
}

/** What all the opened sessions cost, what on, and what to set. */
export function Sessions() {
  const { logs: all, skipped } = useShelf();
  const [since, until] = [useWork(({ fields }) => fields.since), useWork(({ fields }) => fields.until)];
  const { value: logs = NO_LOGS, mistake } = useMemo(
    () => attempt(() => shelvedIn(all, work.getState().fields)),
    [all, since, until],
  );
  const sessions = useMemo(() => logs.map((log) => ({ ...sessionRowOf(log), log })), [logs]);
  if (all.length === 0) {
    return (
      <main class="sessions">
        <h1>No sessions are open. Logs stay on your machine, so they must be opened again after a reload.</h1>
        <FindLogs />
      </main>
    );
  }
  const faults = [
    ...skipped,
    ...sessions.flatMap(({ file, warnings }) => warnings.map((reason) => ({ file, reason }))),
  ];
  return (
    <main class="sessions">
      <h1>
        <Figures>
          {mistake ?? (logs.length > 0 ? overviewHeadline(sessions) : "No session began in that period.")}
        </Figures>
      </h1>
      <p class="period row">
        <Day field="since" label="Since" /> <Day field="until" label="Until" />
      </p>
      {logs.length > 0 && (
        <>
          <WhatOn sessions={sessions} />
          <OwnAdvice sessions={logs} />
          <p class="work-like row">
            <button type="button" class="primary" onClick={() => tuneOn(logs)}>
              Find settings for these sessions
            </button>
            <WorkLike logs={() => logs.map(({ replay }) => workOfLog(replay))} />
          </p>
          <Dearest sessions={sessions} />
        </>
      )}
      {faults.length > 0 && (
        <Fold title={`${plural(faults.length, "file")} could not be read in full`}>
          {faults.map(({ file, reason }) => (
            <p key={file + reason} class="hint">
              {file}: {reason}
            </p>
          ))}
        </Fold>
      )}
    </main>
  );
}
