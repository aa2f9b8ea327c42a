// Written without Intl: no locale may reach a result, and sentences are part of results.

/** 184120 becomes "184,120". */
export function formatCount(value: number): string {
  const digits = String(Math.abs(Math.round(value))).replace(/\B(?=(\d{3})+$)/g, ",");
  return Math.round(value) < 0 ? `−${digits}` : digits;
}

export function formatDollars(value: number): string {
  const size = Math.abs(value);
  if (size < 0.0005) return "$0.00";
  const digits = size >= 1000 ? formatCount(size) : size.toFixed(size < 0.1 ? 3 : 2);
  return `${value < 0 ? "−" : ""}$${digits}`;
}

export function formatPercent(share: number): string {
  return `${formatCount(share * 100)}%`;
}

export function formatDuration(seconds: number): string {
  if (seconds < 90) return `${formatCount(seconds)} s`;
  if (seconds < 5400) return `${formatCount(seconds / 60)} min`;
  return `${(seconds / 3600).toFixed(1)} h`;
}

/** "1 turn", "3 turns". */
export function plural(count: number, noun: string, nouns = `${noun}s`): string {
  return `${formatCount(count)} ${count === 1 ? noun : nouns}`;
}

export const formatTimes = (count: number): string => ["never", "once", "twice"][count] ?? plural(count, "time");

/** For an axis: "200k". */
export const formatTokens = (tokens: number): string =>
  tokens >= 1e6 ? `${tokens / 1e6}M` : tokens >= 1e3 ? `${tokens / 1e3}k` : String(tokens);

/** "a, b and c". */
export const formatList = (clauses: readonly string[]): string =>
  clauses.length < 2 ? clauses.join("") : `${clauses.slice(0, -1).join(", ")} and ${clauses.at(-1)}`;

/** Replaces what XML forbids and a terminal would obey: control characters but for line breaks and tabs, and half a pair. */
export const printable = (text: string): string => text.replace(/[^\P{Cc}\t\n\r]|[\p{Cs}\uFFFE\uFFFF]/gu, "\uFFFD");

/** Words from elsewhere, such as an error of a user's code, ended so that others can follow them. */
export const asSentence = (text: string): string => (/[.!?…]$/.test(text.trimEnd()) ? text : `${text.trimEnd()}.`);
