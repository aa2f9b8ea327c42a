import type { Totals } from "../engine/totals.ts";

/** The totals whose released names, which scripts rely on, say "span" for a turn. */
const RELEASED = { midTurnCuts: "midSpanCuts", failedTurns: "failedSpans" } as const;

export type ReleasedTotals = Omit<Totals, keyof typeof RELEASED> &
  Record<(typeof RELEASED)[keyof typeof RELEASED], number>;

export const releasedName = (name: string): string => RELEASED[name as keyof typeof RELEASED] ?? name;

export const currentName = (name: string): string =>
  Object.entries(RELEASED).find(([, old]) => old === name)?.[0] ?? name;

export function releasedTotals(totals: Totals): ReleasedTotals {
  return Object.fromEntries(
    Object.entries(totals).map(([name, value]) => [releasedName(name), value]),
  ) as ReleasedTotals;
}

const LATER_COLUMN = /^(lostNeeds|lostResults|waitSeconds|otherCost|starved)/;

/** Moves the columns that came after the first release to the end, since a script may count columns. */
export function inReleasedOrder<Cell>(rows: Cell[][]): Cell[][] {
  const isLater = rows[0].map((head) => LATER_COLUMN.test(String(head)));
  return rows.map((row) => [...row.filter((_, at) => !isLater[at]), ...row.filter((_, at) => isLater[at])]);
}
