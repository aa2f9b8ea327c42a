import { csvFormatRows } from "d3-dsv";
import { printable } from "../format.ts";
import type { Run } from "../policy/run.ts";
import type { PolicySpec } from "../policy/spec.ts";
import { distinct, TITLE } from "../scenario/policy-names.ts";

export type Cell = string | number | boolean | null;

/** A spreadsheet would run a cell that starts like a formula; an apostrophe keeps it text. */
const asText = (cell: Cell): string =>
  typeof cell === "string" ? printable(cell).replace(/^(?=\s*[=+\-@]|[\t\r])/, "'") : String(cell ?? "");

export function toCsv(rows: readonly (readonly Cell[])[]): string {
  return `${csvFormatRows(rows.map((row) => row.map(asText)))}\n`;
}

const COLUMNS = [
  "message",
  "kind",
  "time",
  "promptTokens",
  "accepted",
  "input",
  "cacheRead",
  "cacheWrite",
  "output",
  "cost",
  "miss",
] as const;

/** One row a request. A compaction is counted, with its summary calls' cost, on the request before it. */
export function requestsCsv(runs: readonly Run[]): string {
  const rows: Cell[][] = [["policy", "request", ...COLUMNS, "compactionsAfter", "summaryCostAfter"]];
  const names = ownNames(runs.map(({ setup }) => setup.policy));
  for (const [place, { requests, steps }] of runs.entries()) {
    const after = requests.map(() => ({ compactions: 0, cost: 0 }));
    for (const step of steps) {
      const entry = "calls" in step ? after[Math.max(0, step.afterRequests - 1)] : undefined;
      if (!entry || !("calls" in step)) continue;
      if (step.type === "compaction") entry.compactions++;
      for (const call of step.calls) entry.cost += call.cost;
    }
    requests.forEach((request, index) => {
      rows.push([
        names[place],
        index + 1,
        ...COLUMNS.map((column) => request[column]),
        after[index].compactions,
        after[index].cost,
      ]);
    });
  }
  return toCsv(rows);
}

/** What tables and CSV call each policy: its name, numbered if it is shared, so that "Pi 2" is `pi-2`. */
export function ownNames(policies: readonly PolicySpec[]): string[] {
  const numbered = (name: string, copy: number | string) => `${name}-${copy}`;
  const wanted = policies.map(({ name, title }) => {
    const copy = TITLE.exec(title)?.[1].match(/ ([2-9])$/)?.[1];
    return copy && policies.filter((other) => other.name === name).length > 1 ? numbered(name, copy) : name;
  });
  return distinct(wanted, numbered);
}
