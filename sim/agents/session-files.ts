import { formatCount } from "../format.ts";
import { InputError } from "../input-error.ts";
import { callsOf, isOwnRequest, type Replay, sumTotals } from "../logs/replay.ts";
import { sessionOfSubAgent } from "./claude-code/sessions.ts";

const MAX_FILES = 100_000;

/** Of the many files in a folder, those that are worth opening. */
export const mayBeLog = (path: string): boolean =>
  /\.(?:jsonl?|traj)(?:\.zst|\.record)?$/i.test(path) && !/\.meta\.json$|(?:^|[/\\])node_modules[/\\]/.test(path);

/** Each session's path, with the paths of its sub-agents. One whose session is missing stands alone. */
export function groupSessions(paths: readonly string[]): Map<string, string[]> {
  if (paths.length > MAX_FILES)
    throw new InputError(`There are more than ${formatCount(MAX_FILES)} files to read. Choose a smaller folder.`);
  const groups = new Map(paths.map((path): [string, string[]] => [path, []]));
  for (const path of paths) {
    const session = sessionOfSubAgent(path);
    if (session === path || !groups.has(session)) continue;
    groups.get(session)?.push(path);
    groups.delete(path);
  }
  return groups;
}

/** Adds what a session's sub-agents were billed. A file with no requests holds the session's own summary calls. */
export function withSubAgents(replay: Replay, subAgents: readonly Replay[]): Replay {
  if (subAgents.length === 0) return replay;
  const { recorded } = replay;
  const known = new Set(callsOf(recorded).map(({ id }) => id));
  const added = subAgents.flatMap((each) => {
    const calls = callsOf(each.recorded).filter(({ id, payer }) => payer !== "parent" && !(id && known.has(id)));
    if (calls.some(isOwnRequest)) return calls.map((call) => ({ ...call, payer: "sub-agent" as const }));
    return recorded.statedCost === undefined ? calls : [];
  });
  return { ...replay, recorded: { ...recorded, otherCalls: [...(recorded.otherCalls ?? []), ...added] } };
}

/** Marks the calls that an earlier file had, as a resumed session repeats them, and adds the rest to `seen`. */
export function withoutSeen(replay: Replay, seen: Set<string>): Replay {
  const calls = callsOf(replay.recorded).filter(({ id, payer }) => id && payer !== "parent");
  const copies = new Set(calls.filter(({ id = "" }) => seen.has(id)));
  for (const { id = "" } of calls) seen.add(id);
  if (copies.size === 0) return replay;
  const marked = <Each extends (typeof calls)[number]>(call: Each): Each =>
    copies.has(call) ? { ...call, payer: "parent" } : call;
  const { requests, otherCalls, compactions } = replay.recorded;
  const recorded = { requests: requests.map(marked), otherCalls: otherCalls?.map(marked), compactions };
  return { ...replay, recorded, totals: sumTotals(replay.format, callsOf(recorded), replay.totals.compactions) };
}
