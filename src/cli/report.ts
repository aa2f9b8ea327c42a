import { existsSync } from "node:fs";
import type { Command } from "commander";
import type { Period } from "../../sim/agents/session-files.ts";
import { begunIn } from "../../sim/agents/session-files.ts";
import type { SessionsAdvice } from "../../sim/compare/advice/own-sessions.ts";
import { briefly } from "../../sim/compare/advice/own-sessions.ts";
import {
  dearestFirst,
  formatDay,
  formatSpent,
  overviewHeadline,
  spendingRows,
  subAgentMissesIn,
  totalsOf,
  whyDear,
} from "../../sim/compare/report/overview.ts";
import type { SkippedFile } from "../../sim/compare/report/survey.ts";
import { type SessionRow, sessionRowOf } from "../../sim/compare/report/survey.ts";
import { toCsv } from "../../sim/figures/csv.ts";
import { formatCount, formatDollars, formatPercent, plural } from "../../sim/format.ts";
import { addOutputOptions, type OutputOptions, oneLine, print, printCsv, printJson, table, tell } from "./output.ts";
import { addPeriodOptions, adviceFor, adviceText } from "./own-advice.ts";
import { shortened, usualLogs } from "./places.ts";
import { readSessions } from "./sessions.ts";

const MOST_SESSIONS_SHOWN = 3;
const MOST_FAULTS_SHOWN = 3;

export function addReport(program: Command): void {
  const command = program.command("report").description("say what your sessions cost, what on, and what to set");
  addOutputOptions(addPeriodOptions(command))
    .argument("[paths...]", "logs or folders (default: where the agents keep theirs)")
    .action(async (given: string[], options: OutputOptions & Period) => {
      // Refuses a misspelt day before any file is read.
      begunIn([], options);
      const usual = given.length > 0 ? [] : await usualLogs();
      const skipped: SkippedFile[] = [];
      const all = await readSessions([...given, ...usual.filter(existsSync)], skipped);
      const logs = begunIn(all, options);
      const sessions = logs.map(sessionRowOf);
      const faults = [
        ...skipped.map(({ file, reason }) => `Skipped ${file}: ${reason}`),
        ...sessions.flatMap(({ file, warnings }) => warnings.map((warning) => `${file}: ${warning}`)),
      ];
      for (const fault of faults.slice(0, MOST_FAULTS_SHOWN)) tell(oneLine(fault));
      if (faults.length > MOST_FAULTS_SHOWN)
        tell(`--json lists ${formatCount(faults.length - MOST_FAULTS_SHOWN)} more.`);

      if (options.csv) return printCsv(sessionsCsv(sessions));
      const advice = await adviceFor(
        logs.map(({ replay }) => replay),
        { isCarefulOnly: true },
        ({ message }) => tell(`${message} That agent gets no advice.`),
      );
      if (options.json) printJson({ sessions, totals: totalsOf(sessions), skipped, advice: advice.map(briefly) });
      else if (sessions.length > 0) print(overviewText(sessions, advice));
      else if (all.length > 0) print(`None of the ${plural(all.length, "session")} began in that period.`);
      else print(`There are no session logs in ${[...given, ...usual.map(shortened)].join(", ")}.`);
    });
}

const indented = (text: string): string => text.replace(/^/gm, "  ");

function overviewText(sessions: readonly SessionRow[], advice: readonly SessionsAdvice[]): string {
  const parts = spendingRows(sessions).map(({ label, cost, share }) => [
    label,
    formatDollars(cost),
    formatPercent(share),
  ]);
  const dearest = dearestFirst(sessions).slice(0, MOST_SESSIONS_SHOWN);
  const lines = dearest.map(
    (session) =>
      `${[formatSpent(session), formatDay(session), whyDear(session)].filter(Boolean).join("  ")}\n  ${oneLine(shortened(session.file))}`,
  );

  return [
    overviewHeadline(sessions),
    parts.length > 0 && indented(table(parts)),
    subAgentMissesIn(sessions),
    `Dearest\n${indented(lines.join("\n"))}`,
    "cutpoint run --input FILE looks into one. cutpoint tune --input FOLDER has other choices, and takes your limits.",
    ...advice.toSorted((a, b) => Number(!!a.config) - Number(!!b.config)).map(adviceText),
  ]
    .filter(Boolean)
    .join("\n\n");
}

function sessionsCsv(sessions: readonly SessionRow[]): string {
  const rows = sessions.map((session) => {
    const { file, format, model, requests, compactions, peakPromptTokens, usage, cost, subAgents } = session;
    return [
      file,
      format,
      model ?? "",
      formatDay(session),
      requests,
      compactions,
      peakPromptTokens,
      ...Object.values(usage),
      cost ?? "",
      subAgents.requests,
      subAgents.cost ?? "",
    ];
  });
  const heads =
    "file format model day requests compactions peakPromptTokens input cacheRead cacheWrite output cost subAgentRequests subAgentCost";
  return toCsv([heads.split(" "), ...rows]);
}
