import type { Command } from "commander";
import { loggingOf } from "../../sim/agents/logging.ts";
import { DIALECTS } from "../../sim/agents/settings-file.ts";
import type { SessionsAdvice, SessionsOptions } from "../../sim/compare/advice/own-sessions.ts";
import { adviseOn } from "../../sim/compare/advice/own-sessions.ts";
import { formatList } from "../../sim/format.ts";
import { InputError } from "../../sim/input-error.ts";
import type { Replay } from "../../sim/logs/replay.ts";
import { showProgress, tell } from "./output.ts";
import { ownSettings } from "./places.ts";

// What `report` and `tune` share: the period, the user's own settings, and the advice as text.

export function addPeriodOptions(command: Command): Command {
  return command
    .option("--since <day>", "only sessions that began on this day or later, as 2026-12-01")
    .option("--until <day>", "only sessions that began on this day or earlier");
}

/**
 * The advice under the settings that each agent has on this machine, unless others are given. Settings that cannot be
 * read are handed to `onMistake`, and their agent gets none.
 */
export async function adviceFor(
  sessions: readonly Replay[],
  options: SessionsOptions,
  onMistake: (error: InputError) => void,
): Promise<SessionsAdvice[]> {
  const settings = { ...options.settings };
  const places = new Map<string, string>();
  const agents = new Set(sessions.map((each) => loggingOf(each)?.policy));
  for (const dialect of DIALECTS.filter(({ agent }) => agents.has(agent) && !(agent in settings))) {
    try {
      const { file, paths, place } = await ownSettings(dialect);
      settings[dialect.agent] = file;
      places.set(dialect.agent, place);
      if (paths.length > 0) tell(`Your present settings are read from ${formatList(paths)}.`);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      settings[dialect.agent] = null;
      onMistake(error);
    }
  }
  showProgress("Trying settings");
  const advice = adviseOn(sessions, { ...options, settings, places: Object.fromEntries(places) });
  showProgress("");
  return advice;
}

/** It ends in the lines, so that they are easy to copy. */
export function adviceText({ headline, lostContext, method, settingsNote, config }: SessionsAdvice): string {
  return config ? `${[headline, lostContext, method, settingsNote].join("\n")}\n\n${config.text}` : headline;
}
