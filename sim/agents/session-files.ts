import { formatCount } from "../format.ts";
import { InputError } from "../input-error.ts";
import { callsOf, type Replay, sumTotals } from "../logs/replay.ts";
import { quote } from "../settings/names.ts";
import { loggingOf } from "./logging.ts";

const MAX_FILES = 100_000;

/** Of the many files in a folder, those that are worth opening. */
export const mayBeLog = (path: string): boolean =>
  /\.(?:jsonl?|traj)(?:\.zst|\.record)?$/i.test(path) && !/\.meta\.json$|(?:^|[/\\])node_modules[/\\]/.test(path);

export function refuseManyFiles(count: number): void {
  if (count > MAX_FILES)
    throw new InputError(`There are more than ${formatCount(MAX_FILES)} files to read. Choose a smaller folder.`);
}

export interface LogFile {
  file: string;
  replay: Replay;
}

const sizeOf = ({ replay }: LogFile): number => callsOf(replay.recorded).length + replay.conversation.length;

/** The same for a file and its copy, even one that has grown since or has another name. */
function identityOf({ file, replay }: LogFile): string {
  const { format, id, parent, startedAt, totals, conversation } = replay;
  const first = callsOf(replay.recorded).find((call) => call.id)?.id;
  if (first) return JSON.stringify([format, id ?? parent, first, startedAt]);
  // Without ids, only a file with the same name and the same figures is taken for a copy.
  return JSON.stringify([format, file.split(/[/\\]/).at(-1), startedAt, totals, conversation.length]);
}

/**
 * The sessions in some logs, oldest first, however the logs arrived. Each has its sub-agents, and a call that several
 * hold is paid for by the first. A sub-agent whose session is missing stands alone.
 */
export function gatherSessions<Log extends LogFile>(logs: readonly Log[]): Log[] {
  const fullest = new Map<string, Log>();
  const kept = new Map<LogFile, string>();
  for (const log of logs) {
    const identity = identityOf(log);
    const other = fullest.get(identity);
    // A copy's name is usually its original's with something added.
    if (!other || (sizeOf(log) - sizeOf(other) || other.file.length - log.file.length) > 0) fullest.set(identity, log);
    kept.set(log, identity);
  }
  const byName = new Map<string, LogFile | undefined>();
  for (const [{ file, replay }, identity] of kept)
    for (const name of [file, replay.id]) if (name) byName.set(name, fullest.get(identity));

  const children = new Map<LogFile | undefined, Log[]>();
  const distinct = [...fullest.values()].sort(
    (a, b) =>
      (a.replay.startedAt ?? 0) - (b.replay.startedAt ?? 0) || sizeOf(a) - sizeOf(b) || (a.file < b.file ? -1 : 1),
  );
  const parents = new Map<LogFile, LogFile>();
  for (const log of distinct) {
    const names = [loggingOf(log.replay)?.parentAt?.(log.file), log.replay.parent];
    let parent = names.map((name) => byName.get(name ?? "")).find(Boolean);
    // No file can make a session its own ancestor.
    for (let above = parent; above; above = parents.get(above)) if (above === log) parent = undefined;
    if (parent) parents.set(log, parent);
    if (!children.get(parent)?.push(log)) children.set(parent, [log]);
  }
  const seen = new Set<string>();
  const whole = (log: LogFile): Replay =>
    withSubAgents(withoutSeen(log.replay, seen), (children.get(log) ?? []).map(whole));
  return (children.get(undefined) ?? []).map((log) => ({ ...log, replay: whole(log) }));
}

/** Adds what a session's sub-agents were billed. A file with no requests holds the session's own summary calls. */
export function withSubAgents(replay: Replay, all: readonly Replay[]): Replay {
  if (all.length === 0) return replay;
  const { recorded } = replay;
  const known = new Set(callsOf(recorded).map(({ id }) => id));
  const subAgents = [...(replay.subAgents ?? [])];
  const added = all.flatMap((each) => {
    const calls = callsOf(each.recorded).filter(({ id, payer }) => payer !== "parent" && !(id && known.has(id)));
    if (!calls.some(({ purpose }) => !purpose)) return recorded.statedCost === undefined ? calls : [];
    subAgents.push({ ...each, parent: each.parent ?? "", subAgents: undefined }, ...(each.subAgents ?? []));
    return calls.map((call) => ({ ...call, payer: "sub-agent" as const }));
  });
  const otherCalls = [...(recorded.otherCalls ?? []), ...added];
  return { ...replay, subAgents, recorded: { ...recorded, otherCalls } };
}

/** Marks the calls that an earlier file had, as a resumed session repeats them, and adds the rest to `seen`. */
function withoutSeen(replay: Replay, seen: Set<string>): Replay {
  const calls = callsOf(replay.recorded).filter(({ id, payer }) => id && payer !== "parent");
  const copies = new Set(calls.filter(({ id = "" }) => seen.has(id)));
  for (const { id = "" } of calls) seen.add(id);
  if (copies.size === 0) return replay;
  const marked = <Each extends (typeof calls)[number]>(call: Each): Each =>
    copies.has(call) ? { ...call, payer: "parent" } : call;
  const { requests, otherCalls, compactions } = replay.recorded;
  const recorded = { requests: requests.map(marked), otherCalls: otherCalls?.map(marked), compactions };
  const totals = sumTotals(replay.format, callsOf(recorded), replay.totals.compactions);
  return { ...replay, recorded, totals: { ...totals, skippedLines: replay.totals.skippedLines } };
}

/** Days such as "2026-12-01", both included. */
export interface Period {
  since?: string;
  until?: string;
}

/** The day on which a session began, in UTC; "" if its log has no times. */
export const dayOf = (startedAt: number | null | undefined): string =>
  startedAt ? new Date(startedAt).toISOString().slice(0, 10) : "";

export function begunIn<Log extends LogFile>(sessions: readonly Log[], { since, until }: Period): Log[] {
  for (const day of [since, until]) {
    if (day !== undefined && dayOf(Date.parse(`${day}T12:00Z`)) !== day)
      throw new InputError(`${quote(day)} is no day. Write one as 2026-12-01.`);
  }
  if (since && until && since > until) throw new InputError(`${since} is after ${until}, so no day lies between.`);
  if (!since && !until) return [...sessions];
  return sessions.filter(({ replay }) => {
    const day = dayOf(replay.startedAt);
    return day !== "" && day >= (since ?? day) && day <= (until ?? day);
  });
}
