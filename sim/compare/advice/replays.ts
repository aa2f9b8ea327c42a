import type { Dialect } from "../../agents/dialect.ts";
import { loggingOf } from "../../agents/logging.ts";
import type { Conversation } from "../../conversation/conversation.ts";
import { FIGURES } from "../../figures/figures.ts";
import { finishes } from "../../figures/soundness.ts";
import type { Replay } from "../../logs/replay.ts";
import { onceEach } from "../../memo.ts";
import { simulate } from "../../policy/run.ts";
import type { PolicySpec } from "../../policy/spec.ts";
import type { Source } from "../../scenario/agent-settings.ts";
import { withDialect } from "../../scenario/agent-settings.ts";
import { fitted } from "../../scenario/fitted.ts";
import { findPreset } from "../../scenario/presets.ts";
import {
  loggedModel,
  sourceOf,
  UNLISTED,
  windowQuestion,
  withLoggedModel,
} from "../../scenario/replay/logged-model.ts";
import { tariffOfLog } from "../../scenario/replay/tariff.ts";
import { hasRecordedRun, replayedConversation } from "../../scenario/replay/what-if.ts";
import type { Scenario } from "../../scenario/scenario.ts";
import { withSetting } from "../../scenario/settings.ts";
import { setupOf } from "../../scenario/setup.ts";
import { Comparison, ROW_LENGTH, writeRow } from "../comparison.ts";

// A person's own sessions, replayed under a settings file just as `cutpoint run --input LOG --policy FILE` does.

/** Logs that an agent's file treats alike: they have one model, one cache lifetime and one role. */
export interface Kin {
  base: Scenario;
  source: Source;
  logs: Replayed[];
}

/** A session or one of its sub-agents. */
export interface Replayed {
  replay: Replay;
  /** Its session's place among them all, dearest first. */
  session: number;
  bill: number;
  kin: Kin;
  conversation: Conversation;
  /** By all that decides a run. */
  rows: Map<string, Float64Array>;
}

/** Changes to the assumptions, the model or the cache, as `--set` names them. */
export type Assumed = readonly (readonly [name: string, value: unknown])[];

const STANDARD = findPreset();

/** Whether it has a bill to start from. On a guessed window, advice could stop the agent. */
function canAdviseOn(replay: Replay): boolean {
  if (!loggingOf(replay) || !tariffOfLog(replay).bill.cost || !hasRecordedRun(replay)) return false;
  return loggedModel(replay)?.name !== UNLISTED || !windowQuestion(withLoggedModel(STANDARD, replay), replay);
}

export const hasBills = (sessions: readonly Replay[]): boolean => sessions.some(canAdviseOn);

export function replayable(sessions: readonly Replay[], policy: PolicySpec): Replayed[] {
  const kins = new Map<string, Kin>();
  // The user runs the newest version that any of the logs shows.
  const version = sessions.reduce((newest, each) => Math.max(newest, each.version ?? 1), 1);
  return sessions.flatMap((whole, session) =>
    [whole, ...(whole.subAgents ?? [])].filter(canAdviseOn).map((replay) => {
      const bill = tariffOfLog(replay).bill.cost ?? 0;
      const base = withLoggedModel({ ...STANDARD, policies: [policy] }, replay);
      const source = { ...sourceOf(base, replay), version };
      const key = JSON.stringify([base.model, base.cache, source]);
      const kin = kins.get(key) ?? { base, source, logs: [] };
      const log = { replay, session, bill, kin, conversation: replayedConversation(replay, base), rows: new Map() };
      kins.set(key, kin).get(key)?.logs.push(log);
      return log;
    }),
  );
}

export class Replayer {
  private readonly scenarios = new Map<Kin, Map<string, { scenario: Scenario; key: string }>>();

  constructor(
    private readonly dialect: Dialect,
    private readonly assumed: Assumed,
  ) {}

  scenarioOf(kin: Kin, file: object): Scenario {
    return this.#under(kin, file).scenario;
  }

  /** The same for files that come to the same. */
  keyOf(kin: Kin, file: object): string {
    return this.#under(kin, file).key;
  }

  /** Some logs under one file against the same under another. */
  compare(logs: readonly Replayed[], file: object, baseline: object): Comparison {
    const comparison = new Comparison();
    for (const log of logs) comparison.add(this.#rowOf(log, file), this.#rowOf(log, baseline));
    return comparison;
  }

  #under(kin: Kin, file: object) {
    const known = this.scenarios.get(kin) ?? new Map<string, { scenario: Scenario; key: string }>();
    const text = textOfFile(file);
    let found = known.get(text);
    if (!found) {
      const read = withDialect(kin.base, 0, this.dialect, file, kin.source).scenario;
      const scenario = this.assumed.reduce((each, [name, value]) => withSetting(each, name, value), read);
      const { policy, model } = fitted(scenario.policies[0], scenario.model);
      found = { scenario, key: JSON.stringify([{ ...policy, agent: null }, model, scenario.cache, scenario.assume]) };
      this.scenarios.set(kin, known.set(text, found));
    }
    return found;
  }

  #rowOf({ kin, conversation, rows, bill }: Replayed, file: object): Float64Array {
    const { scenario, key } = this.#under(kin, file);
    let row = rows.get(key);
    if (!row) {
      const run = simulate(setupOf(scenario, scenario.policies[0], conversation), { record: false });
      row = new Float64Array(ROW_LENGTH);
      // Work that is left undone is no saving.
      writeRow(run, (name) => (name === "cost" && !finishes(run) ? bill : FIGURES[name].of(run)), row);
      rows.set(key, row);
    }
    return row;
  }
}

const textOfFile = onceEach((file: object): string => JSON.stringify(file));
