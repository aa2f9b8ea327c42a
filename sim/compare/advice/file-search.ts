import type { Dialect, Offers, Values } from "../../agents/dialect.ts";
import { leavesOf, merged } from "../../agents/keys.ts";
import type { FigureName } from "../../figures/figures.ts";
import { isTurnedOff } from "../../scenario/agent-settings.ts";
import { withFix } from "../../scenario/difference.ts";
import { fitted } from "../../scenario/fitted.ts";
import { sumOf } from "../../sum.ts";
import type { Limits } from "./limits.ts";
import { breaches, readLimits } from "./limits.ts";
import type { Trial } from "./merit.ts";
import { AS_CHEAP, firstDifference, inOrderOfMerit, isAsCareful, showsLess } from "./merit.ts";
import type { Choice } from "./recommend.ts";
import { CONFIRMING_SLACK } from "./recommend.ts";
import type { Assumed, Kin, Replayed } from "./replays.ts";
import { Replayer } from "./replays.ts";
import { LEAST_LOGS_TO_CONFIRM } from "./search.ts";

// Finds what to merge into an agent's file: one key at a time, each over the sessions that it bears on.

/** How much more a choice may compact than a careful one. The cheapest may also show the model less. */
const SLACK = { careful: 1, balanced: 2.5, cheapest: Number.POSITIVE_INFINITY };
/** A line must save this share of the agent's whole bill, or it is only more to read. */
const WORTH_A_LINE = 0.005;

/** What is merged into the file, and the settings that this comes to for the dearest model. */
export interface Patch {
  values: object;
  changes: Values;
  notes: string[];
}

const NO_PATCH: Patch = { values: {}, changes: {}, notes: [] };

const together = (first: Patch, second: Patch): Patch => ({
  values: merged(first.values, second.values),
  changes: { ...first.changes, ...second.changes },
  notes: [...new Set([...first.notes, ...second.notes])].filter(Boolean),
});

export interface FileTrial extends Trial {
  patch: Patch;
  /** The user's file with the patch merged in. */
  file: object;
}

/** One place in the file, the values to try there, and the logs that they bear on. */
interface Knob {
  options: (() => Patch)[];
  logs: Replayed[];
}

/** Doing the work comes first, and then the limits. */
const faultsOf = ({ comparison, breaches }: Trial): number[] => [
  comparison.mean("failing") + comparison.mean("starved"),
  comparison.mean("thrashing"),
  breaches.length,
];

const byFaults = (one: Trial, other: Trial): number => firstDifference(faultsOf(one), faultsOf(other));

export const totalOf = ({ comparison }: Trial, name: FigureName): number => comparison.mean(name) * comparison.runs;

/** Sessions are dealt out by their bills, so that each half has some of those where the money goes. */
export function halvesOf(logs: readonly Replayed[]): [choose: readonly Replayed[], confirm: readonly Replayed[]] {
  const sessions = [...new Set(logs.map(({ session }) => session))].sort((a, b) => a - b);
  if (sessions.length < LEAST_LOGS_TO_CONFIRM) return [logs, []];
  const chosen = new Set(sessions.filter((_, place) => place % 2 === 0));
  return [logs.filter(({ session }) => chosen.has(session)), logs.filter(({ session }) => !chosen.has(session))];
}

export class FileSearch {
  readonly limits: Limits;
  readonly present: FileTrial;
  readonly isOff: boolean;
  /** The dearest first. */
  private readonly kins: Kin[];
  private readonly replayer: Replayer;

  constructor(
    private readonly dialect: Dialect,
    private readonly logs: readonly Replayed[],
    private readonly file: object,
    assumed: Assumed,
    limits: unknown,
  ) {
    const billOf = (kin: Kin): number => sumOf(kin.logs, ({ bill }) => bill);
    this.kins = [...new Set(logs.map(({ kin }) => kin))].sort((a, b) => billOf(b) - billOf(a));
    this.replayer = new Replayer(dialect, assumed);
    const main = this.replayer.scenarioOf(this.kins[0], file);
    this.limits = readLimits(limits, main);
    this.isOff = isTurnedOff(dialect, main.policies[0]);
    this.present = this.tryOn(logs, NO_PATCH);
  }

  /** Whether the user's file changes anything that is simulated. */
  get hasSettings(): boolean {
    return this.kins.some((kin) => this.replayer.keyOf(kin, this.file) !== this.replayer.keyOf(kin, {}));
  }

  tryOn(logs: readonly Replayed[], patch: Patch): FileTrial {
    const file = patch === NO_PATCH ? this.file : merged(this.file, patch.values);
    const kin = this.#mainOf(logs);
    const scenario = this.replayer.scenarioOf(kin, file);
    const comparison = this.replayer.compare(logs, file, this.file);
    const limits = { ...this.limits, minKeep: kin === this.kins[0] ? this.limits.minKeep : 0 };
    return {
      patch,
      file,
      scenario,
      comparison,
      changes: patch.changes,
      breaches: breaches(limits, scenario, comparison),
    };
  }

  /** The present settings, if nothing is better. */
  best(name: Choice["name"]): FileTrial {
    const start = this.isOff ? this.#patchOf(this.kins[0], NO_PATCH, this.dialect.turnsOn ?? {}) : NO_PATCH;
    let patch = start;
    const settings = new Set(this.kins.flatMap((kin) => Object.keys(this.#offersFor(kin, start))));
    for (const setting of settings)
      for (const knob of this.#knobsFor(setting, patch)) patch = this.#turn(knob, patch, start, SLACK[name]);
    const found = this.tryOn(this.logs, patch);
    const saves = totalOf(found, "cost") < (1 - AS_CHEAP) * totalOf(this.present, "cost");
    return (byFaults(found, this.present) || (saves ? -1 : 1)) < 0 ? found : this.present;
  }

  #offersFor(kin: Kin, patch: Patch): Offers {
    const { policies, model } = this.replayer.scenarioOf(kin, merged(this.file, patch.values));
    return this.dialect.offers(fitted(policies[0], model), Math.min(this.limits.minKeep, model.window / 4));
  }

  #patchOf(kin: Kin, patch: Patch, changes: Values): Patch {
    const scenario = withFix(this.replayer.scenarioOf(kin, merged(this.file, patch.values)), 0, changes);
    const hasOtherModels = this.kins.some(({ base }) => base.model.name !== kin.base.model.name);
    const { values, note } = this.dialect.write(changes, scenario, { ...kin.source, file: this.file, hasOtherModels });
    return { values, changes: kin.base.model.name === this.kins[0].base.model.name ? changes : {}, notes: [note] };
  }

  /** Models whose setting is written in the same place share a knob, with the values of the dearest of them. */
  #knobsFor(setting: string, patch: Patch): Knob[] {
    const knobs = new Map<string, Knob>();
    for (const kin of this.kins) {
      const offered = this.#offersFor(kin, patch)[setting] ?? [];
      const options = offered.map((value) => () => this.#patchOf(kin, patch, { [setting]: value }));
      if (options.length === 0) continue;
      const place = JSON.stringify(leavesOf(options[0]().values).map(([steps]) => steps));
      const knob = knobs.get(place) ?? { options, logs: [] };
      knobs.set(place, { ...knob, logs: [...knob.logs, ...kin.logs] });
    }
    return [...knobs.values()];
  }

  /** Sizes are offered largest first, so once one compacts too often the rest would, and those are the slowest to run. */
  #tryInTurn(options: Knob["options"], logs: readonly Replayed[], patch: Patch, start: Patch, slack: number) {
    const [now, reference] = [patch, start].map((each) => this.tryOn(logs, each));
    const mayStop = Number.isFinite(slack) && now.breaches.length === 0;
    const trials: FileTrial[] = [];
    for (const option of options) {
      const next = together(patch, option());
      const scenario = this.replayer.scenarioOf(this.#mainOf(logs), merged(this.file, next.values));
      if (mayStop && showsLess({ scenario }, reference)) continue;
      const trial = this.tryOn(logs, next);
      if (mayStop && !isAsCareful(trial, reference, "cost", slack)) break;
      trials.push(trial);
    }
    return trials;
  }

  #mainOf(logs: readonly Replayed[]): Kin {
    return this.kins.find((each) => logs.some((log) => log.kin === each)) ?? this.kins[0];
  }

  /** The first that holds on the other half, not the cheapest there: choosing by those would flatter the saving. */
  #turn({ options, logs }: Knob, patch: Patch, start: Patch, slack: number): Patch {
    const [choose, confirm] = halvesOf(logs);
    const judge = (some: readonly Replayed[], allowance: number, saving: number) => {
      const [now, reference] = [patch, start].map((each) => this.tryOn(some, each));
      const order = (trial: Trial): number => byFaults(trial, now);
      return (trial: Trial): boolean =>
        order(trial) < 0 ||
        (order(trial) === 0 &&
          totalOf(trial, "cost") <= (1 - saving) * totalOf(now, "cost") &&
          (!Number.isFinite(allowance) || isAsCareful(trial, reference, "cost", allowance)));
    };
    const trials = this.#tryInTurn(options, choose, patch, start, slack);
    const ranked = inOrderOfMerit(trials.filter(judge(choose, slack, AS_CHEAP)), "cost").sort(byFaults);
    const holds = confirm.length > 0 ? judge(confirm, CONFIRMING_SLACK * slack, 0) : null;
    const found = ranked.find((trial) => holds?.(this.tryOn(confirm, trial.patch)) ?? true);
    if (!found) return patch;
    const [before, after] = [patch, found.patch].map((each) => this.tryOn(this.logs, each));
    const isWorthIt = totalOf(before, "cost") - totalOf(after, "cost") >= WORTH_A_LINE * totalOf(this.present, "cost");
    return (byFaults(after, before) || (isWorthIt ? -1 : 1)) < 0 ? found.patch : patch;
  }
}
