import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { sep } from "node:path";
import type { Command } from "commander";
import {
  dearestFirst,
  formatDay,
  formatSpent,
  overviewHeadline,
  spendingRows,
  TRIALS_CAVEAT,
  thingsToTry,
  totalsOf,
  whyDear,
} from "../../sim/compare/report/overview.ts";
import { type SessionRow, Survey } from "../../sim/compare/report/survey.ts";
import { toCsv } from "../../sim/figures/csv.ts";
import { formatCount, formatDollars, formatPercent } from "../../sim/format.ts";
import { addOutputOptions, type OutputOptions, print, printCsv, printJson, table, tell } from "./output.ts";
import { eachSession, usualPlaces } from "./sessions.ts";

const MOST_SESSIONS_SHOWN = 3;
const MOST_FAULTS_SHOWN = 3;

export function addReport(program: Command): void {
  addOutputOptions(program.command("report").description("say what your sessions cost, what on, and what to try"))
    .argument("[paths...]", "logs or folders (default: where the agents keep theirs)")
    .action(async (given: string[], options: OutputOptions) => {
      const paths = given.length > 0 ? given : usualPlaces().filter(existsSync);
      const survey = new Survey();
      await eachSession(paths, survey.skipped, (file, replay) => survey.add(file, replay));
      const { sessions, skipped } = survey;
      const faults = [
        ...skipped.map(({ file, reason }) => `Skipped ${file}: ${reason}`),
        ...sessions.flatMap(({ file, warnings }) => warnings.map((warning) => `${file}: ${warning}`)),
      ];
      for (const fault of faults.slice(0, MOST_FAULTS_SHOWN)) tell(fault);
      if (faults.length > MOST_FAULTS_SHOWN)
        tell(`--json lists ${formatCount(faults.length - MOST_FAULTS_SHOWN)} more.`);

      if (options.json)
        printJson({ sessions: sessions.map(({ work: _, ...row }) => row), totals: totalsOf(sessions), skipped });
      else if (options.csv) printCsv(sessionsCsv(sessions));
      else if (sessions.length > 0) print(overviewText(sessions));
      else
        print(`There are no session logs in ${(given.length > 0 ? given : usualPlaces().map(shortened)).join(", ")}.`);
    });
}

const shortened = (path: string): string =>
  path.startsWith(homedir() + sep) ? `~${path.slice(homedir().length)}` : path;
const indented = (text: string): string => text.replace(/^/gm, "  ");

function overviewText(sessions: readonly SessionRow[]): string {
  const parts = spendingRows(sessions).map(({ label, cost, share }) => [
    label,
    formatDollars(cost),
    formatPercent(share),
  ]);
  const dearest = dearestFirst(sessions).slice(0, MOST_SESSIONS_SHOWN);
  const lines = dearest.map(
    (session) =>
      `${[formatSpent(session), formatDay(session), whyDear(session)].filter(Boolean).join("  ")}\n  ${shortened(session.file)}`,
  );
  const advice = thingsToTry(sessions);
  return [
    overviewHeadline(sessions),
    parts.length > 0 && indented(table(parts)),
    `Dearest\n${indented(lines.join("\n"))}`,
    advice.length > 0 && `To try\n${indented([...advice, TRIALS_CAVEAT].join("\n"))}`,
    "Look into one with cutpoint run --input FILE, or find settings with cutpoint tune --input FOLDER.",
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
