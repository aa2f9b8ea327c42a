// Figures on real sessions. Set CCUSAGE to that program's path to time it beside `report`.
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { deviation, mean } from "d3";
import { extraGrowth } from "../../sim/compare/advice/aftermath.ts";
import { findPolicy } from "../../sim/scenario/policies.ts";
import { findPreset } from "../../sim/scenario/presets.ts";
import { accuracyOf, errorOf } from "../../sim/scenario/replay/accuracy.ts";
import { withLoggedModel } from "../../sim/scenario/replay/logged-model.ts";
import { hasRecordedRun } from "../../sim/scenario/replay/what-if.ts";
import { runScenario } from "../../sim/scenario/run-scenario.ts";
import { withSetting } from "../../sim/scenario/settings.ts";
import { hasCorpus, openCorpus, unchangedError } from "../corpus.ts";
import { apart } from "./apart.ts";

const ROUNDS = 5;
const BARE = `for (const file of process.argv.slice(1)) {
  const text = require("node:fs").readFileSync(file, "utf8");
  for (const line of file.endsWith(".json") ? [text] : text.split("\\n")) try { JSON.parse(line); } catch {}
}`;
const PRINT_MEMORY = "data:text/javascript,process.on('exit',()=>console.error('KB',process.resourceUsage().maxRSS))";

const percent = (share) => `${(100 * share).toFixed(1)}%`;
const sizeOf = (prediction) => (errorOf(prediction) === null ? [] : Math.abs(errorOf(prediction)));

function spread(name, errors, target, meets) {
  const sorted = errors.toSorted((a, b) => a - b);
  const [median, p90, worst] = [0.5, 0.9, 1].map((share) => sorted[Math.ceil(share * sorted.length) - 1]);
  const measured = `median ${percent(median)}, 90th ${percent(p90)}, worst ${percent(worst)}, of ${sorted.length}`;
  return sorted.length === 0 ? [] : { name, measured, target, met: meets({ median, p90, worst }) };
}

async function errorsOf(agent, sessions) {
  const bills = sessions.flatMap(({ cost, right }) => (right.cost ? Math.abs(cost / right.cost - 1) : []));
  const uncompacted = sessions.filter(({ cost, replay }) => cost && replay.totals.compactions === 0);
  const predicted = sessions
    .filter(({ replay }) => hasRecordedRun(replay))
    .map(({ replay }) => accuracyOf(withLoggedModel(findPreset(), replay), replay));
  const errors = (name) => predicted.flatMap((each) => each[name]).flatMap(sizeOf);
  const close = ({ median, p90 }) => median <= 0.01 && p90 <= 0.05;
  return [
    spread(`${agent}: bill`, bills, "1%", ({ worst }) => worst <= 0.01),
    spread(
      `${agent}: no change`,
      await Promise.all(uncompacted.map(unchangedError)),
      "0.5%",
      ({ worst }) => worst < 0.005,
    ),
    spread(`${agent}: predicted cost`, errors("cost"), "median 1%, 90th 5%", close),
    spread(`${agent}: the same, told of resets`, errors("costWithResets"), "median 1%, 90th 5%", close),
    spread(`${agent}: prompt after compaction`, errors("promptsAfter"), "median 10%", ({ median }) => median <= 0.1),
  ].flat();
}

const THRESHOLD_KEYS = { "claude-code": "agent.autoCompactWindow", codex: "agent.model_auto_compact_token_limit" };
const THRESHOLDS = [125_000, 150_000, 175_000, 200_000];

/** The prompt's growth in the 20 requests after an added compaction, less that in the 20 before, against the real ones'. */
async function aftermathOf(agent, sessions) {
  const added = [];
  for (const { replay } of sessions.filter((each) => hasRecordedRun(each.replay))) {
    const logged = withLoggedModel({ ...findPreset(), policies: [findPolicy(agent)] }, replay);
    for (const threshold of THRESHOLDS) {
      const scenario = withSetting(logged, THRESHOLD_KEYS[agent], threshold);
      const [{ requests, compactions }] = await runScenario(scenario, { replay });
      const grown = (from) => requests[from + 20]?.promptTokens - requests[from]?.promptTokens;
      for (const { afterRequests: at } of compactions)
        if (grown(at) > 0 && grown(at - 21) > 0) added.push(grown(at) - grown(at - 21));
    }
  }
  const real = sessions.flatMap(({ replay }) => extraGrowth(replay));
  const said = (growths) =>
    `${Math.round(mean(growths))} ± ${Math.round(deviation(growths))} tokens, of ${growths.length}`;
  return {
    name: `${agent}: reading after an added compaction`,
    measured: `${said(added)}, against ${said(real)}`,
    target: "within the real ones' deviation",
    met: Math.abs(mean(added) - mean(real)) <= deviation(real),
  };
}

/** The best time of a few fresh processes, and the last one's peak memory. */
function timed(program, args, env = {}) {
  const rounds = Array.from({ length: ROUNDS }, () => {
    const start = performance.now();
    const { status, stderr, error } = spawnSync(...apart(program, args), {
      env: { PATH: process.env.PATH, ...env },
      encoding: "utf8",
    });
    if (status !== 0) throw error ?? new Error(stderr);
    return { seconds: (performance.now() - start) / 1000, megabytes: Number(/KB (\d+)/.exec(stderr)?.[1]) / 1024 };
  });
  return { ...rounds.at(-1), seconds: Math.min(...rounds.map(({ seconds }) => seconds)) };
}

function speedOf({ home, sessions }) {
  const report = timed(process.execPath, ["--import", PRINT_MEMORY, "dist/node/cli.js", "report", home]);
  const against = (name, { seconds }, most) => ({
    name: `\`report\` against ${name}`,
    measured: `${report.seconds.toFixed(2)} s against ${seconds.toFixed(2)} s: ${(report.seconds / seconds).toFixed(2)} times`,
    target: `at most ${most} times`,
    met: report.seconds <= most * seconds,
  });
  const { CCUSAGE } = process.env;
  return [
    against(
      "a bare split and parse",
      timed(process.execPath, ["-e", BARE, ...sessions.map(({ file }) => join(home, file))]),
      2,
    ),
    ...(CCUSAGE ? [against("ccusage", timed(CCUSAGE, ["session", "--offline"], { HOME: home }), 2)] : []),
    {
      name: "`report`, peak memory",
      measured: `${report.megabytes.toFixed(0)} MB`,
      target: "under 400 MB",
      met: report.megabytes < 400,
    },
  ];
}

export async function benchCorpus() {
  if (!hasCorpus) return [{ name: "The corpus", measured: "absent", target: "", met: false }];
  const corpus = await openCorpus();
  try {
    const rows = speedOf(corpus);
    for (const agent of new Set(corpus.sessions.map(({ right }) => right.format)))
      rows.push(
        ...(await errorsOf(
          agent,
          corpus.sessions.filter(({ right }) => right.format === agent),
        )),
      );
    for (const agent of Object.keys(THRESHOLD_KEYS))
      rows.push(
        await aftermathOf(
          agent,
          corpus.sessions.filter(({ right }) => right.format === agent),
        ),
      );
    return [...rows, ...(await errorsOf("all", corpus.sessions))];
  } finally {
    corpus.remove();
  }
}
