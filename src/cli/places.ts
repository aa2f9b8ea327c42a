// Where each agent keeps its logs and its settings on this machine.

import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { sep } from "node:path";
import type { Dialect } from "../../sim/agents/dialect.ts";
import { merged, valueAt } from "../../sim/agents/keys.ts";
import { LOGGING } from "../../sim/agents/logging.ts";
import { parseSettings } from "../../sim/agents/settings-file.ts";
import type { Logging } from "../../sim/logs/log.ts";
import { asText } from "../../sim/logs/values.ts";
import { withDialect } from "../../sim/scenario/agent-settings.ts";
import { findPreset } from "../../sim/scenario/presets.ts";
import { inFile, readTextFile } from "./files.ts";

const inHome = (path: string): string => path.replace(/^~(?=$|[/\\])/, homedir);

export const shortened = (path: string): string =>
  path.startsWith(homedir() + sep) ? `~${path.slice(homedir().length)}` : path;

const filesOf = ({ places }: Logging): string[] => places(process.env).settings.map(inHome).filter(existsSync);

async function readSettings(paths: readonly string[]): Promise<object> {
  let file = {};
  for (const path of paths) {
    const text = await readTextFile(path);
    file = merged(file, await inFile(path, async () => (text.trim() === "" ? {} : parseSettings(text, path))));
  }
  return file;
}

/** A file with those of the shell's variables that its agent reads. The file's own outrank them. */
export function withShell({ reads }: Dialect, file: object): object {
  const set = Object.entries(process.env).filter(([name, value]) => value && reads.includes(`env.${name}`));
  return set.length > 0 ? merged({ env: Object.fromEntries(set) }, file) : file;
}

export async function usualLogs(): Promise<string[]> {
  const folders: string[] = [];
  for (const logging of LOGGING) {
    const { logs, logsKey } = logging.places(process.env);
    // Settings that cannot be read are named when they are needed.
    const named = logsKey && asText(valueAt(await readSettings(filesOf(logging)).catch(() => ({})), logsKey));
    folders.push(...logs, ...(named ? [named] : []));
  }
  return folders.map(inHome);
}

export interface OwnSettings {
  file: object;
  /** The files that it is made of, and where lines should go. */
  paths: string[];
  place: string;
}

/** An agent's settings as it would find them. Throws if it could not take them. */
export async function ownSettings(dialect: Dialect): Promise<OwnSettings> {
  const logging = LOGGING.find(({ policy }) => policy === dialect.agent) as Logging;
  const paths = filesOf(logging);
  const file = withShell(dialect, await readSettings(paths));
  const place = shortened(paths.at(-1) ?? inHome(logging.places(process.env).settings[0]));
  await inFile(place, async () => withDialect(findPreset(), 0, dialect, file));
  return { file, paths, place };
}
