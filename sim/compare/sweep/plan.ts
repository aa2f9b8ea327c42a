import type { Conversation } from "../../conversation/conversation.ts";
import { ownNames } from "../../figures/csv.ts";
import { formatCount, plural } from "../../format.ts";
import { InputError } from "../../input-error.ts";
import { onceEach } from "../../memo.ts";
import type { Scenario } from "../../scenario/scenario.ts";
import { findSettings, type Setting, withSetting } from "../../scenario/settings.ts";
import { count, type Param, type ParamValue } from "../../settings/param.ts";
import { readValue } from "../../settings/read-values.ts";
import { readAxisValues } from "./axes.ts";

const MAX_RUNS = 10_000_000;
const MAX_POINTS = 250_000;
// Enough of the models, policies and blocks being varied to find one that has a setting.
const MAX_CANDIDATES = 200;

export const seedsParam = count("Seeds", 20, "How many conversations each point is run on.", {
  min: 1,
  // The limit is on runs, and has its own message.
  max: Number.POSITIVE_INFINITY,
});

export interface SweepOptions {
  /** Each setting's name with its values: a list, or text such as "5k,10k" or "5k..50k:10". The first is outermost. */
  vary?: readonly (readonly [name: string, values: string | readonly unknown[]])[];
  seeds?: number | string;
  /** Replayed in place of generated conversations, one for each seed. */
  logs?: readonly Conversation[];
  /** Settings that are set again after a varied model or policy has brought its own. */
  held?: readonly (readonly [name: string, value: unknown])[];
  /** False saves the time that following facts takes. */
  facts?: boolean;
  /** Mistakes name a setting by its label, as the page does. */
  byLabel?: boolean;
}

export interface Axis {
  name: string;
  param: Param;
  values: ParamValue[];
  /** Lower ranks are applied first. */
  rank: number;
}

/** A sweep, checked and spelled out. It is plain data, so that it can be posted to a worker. */
export interface Sweep {
  scenario: Scenario;
  axes: Axis[];
  held: NonNullable<SweepOptions["held"]>;
  /** Run beside the points. Differences are taken from the first. */
  references: Scenario[];
  /** How many conversations each point is run on, and how many of the scenario's seeds are passed over first. */
  seeds: number;
  skippedSeeds: number;
  logs: readonly Conversation[];
  facts: boolean;
}

// A model or policy brings all its settings, a block its own, and the window two: each goes before what refines it.
const Rank = { OwnPolicy: 0, Preset: 1, Block: 2, Window: 3, Plain: 4 };

function rankOf(name: string): number {
  if (/^(model|policy|policies\.\d+)$/.test(name)) return Rank.Preset;
  if (name.endsWith(".type")) return Rank.Block;
  return name === "window" ? Rank.Window : Rank.Plain;
}

/** Whether a setting picks a policy or a block, and so decides which other settings there are. */
export const shapesPolicy = (name: string): boolean => name !== "model" && rankOf(name) <= Rank.Block;

export const withOnlyPolicy = (scenario: Scenario, index = 0): Scenario => ({
  ...scenario,
  policies: [scenario.policies[index]],
});

/** The first seed is the scenario's own. After seed "7" come "7-2", "7-3" and so on. */
export const seedAt = (seed: string, index: number): string => (index === 0 ? seed : `${seed}-${index + 1}`);

type Naming = (name: string, param: Param) => string;

export function planSweep(given: Scenario, options: SweepOptions = {}): Sweep {
  const { vary = [], logs = [], held = [], facts = true, byLabel = false } = options;
  const called: Naming = (name, { label }) => (byLabel ? label : name);
  const asked = Number(readValue(seedsParam, options.seeds ?? seedsParam.default, called("seeds", seedsParam)));
  const seeds = logs.length || asked;
  const scenario = vary.some(([name]) => name === "policy") ? withOnlyPolicy(given) : given;
  const settings = findVaried(scenario, vary, logs.length > 0, called);
  const values = settings.map(({ param }, index) =>
    readAxisValues(called(vary[index][0], param), param, vary[index][1]),
  );
  refuseTooLarge(
    values.reduce((points, { count }) => points * count, scenario.policies.length),
    seeds,
  );
  const axes = vary.map(
    ([name], index): Axis => ({ name, param: settings[index].param, values: values[index].make(), rank: rankOf(name) }),
  );
  if (scenario.policies.length > 1) axes.unshift(ownPolicies(scenario));
  return { scenario, axes, held, references: [withOnlyPolicy(scenario)], seeds, skippedSeeds: 0, logs, facts };
}

function refuseTooLarge(points: number, seeds: number): void {
  if (points * seeds > MAX_RUNS) {
    throw new InputError(
      `This sweep is ${sizeInWords(points, seeds)}, and the limit is 10 million runs. Use fewer values or seeds.`,
    );
  }
  if (points > MAX_POINTS) {
    throw new InputError(`This sweep has ${plural(points, "point")}, and the limit is ${formatCount(MAX_POINTS)}.`);
  }
}

function sizeInWords(points: number, seeds: number, noun = "seed"): string {
  return `${plural(points, "point")} × ${plural(seeds, noun)} = ${plural(points * seeds, "run")}`;
}

export const pointCount = ({ axes }: Sweep): number => axes.reduce((points, { values }) => points * values.length, 1);

export const describeSize = (sweep: Sweep): string =>
  sizeInWords(pointCount(sweep), sweep.seeds, sweep.logs.length > 0 ? "log" : "seed");

/** The setting behind each name. It is enough that one of the policies or blocks being varied has it. */
function findVaried(
  scenario: Scenario,
  vary: NonNullable<SweepOptions["vary"]>,
  replays: boolean,
  called: Naming,
): Setting[] {
  const found: Setting[] = [];
  let candidates = [scenario];
  for (const [index, [name, written]] of [...vary.entries()].sort(([, [a]], [, [b]]) => rankOf(a) - rankOf(b))) {
    const owner = candidates.find((candidate) => hasSetting(candidate, name)) ?? candidates[0];
    const [setting] = findSettings(owner, name);
    if (!setting) throw new InputError(`No policy here has a "${name}" setting, so varying it would change nothing.`);
    const said = called(name, setting.param);
    if (found.some(({ path }) => path === setting.path)) throw new InputError(`${said} is varied twice.`);
    if (replays && setting.path.startsWith("conversation.")) {
      throw new InputError(`${said} shapes generated conversations, so varying it would change nothing in a log.`);
    }
    if (setting.path === "assume.loggedResets")
      throw new InputError(`${said} cannot be varied: sweep once with each value.`);
    found[index] = setting;
    if (rankOf(name) > Rank.Block) continue;
    const choices = readAxisValues(said, setting.param, written).make();
    candidates = candidates
      .flatMap((candidate) => [...new Set(choices)].map((choice) => withSetting(candidate, name, choice)))
      .slice(0, MAX_CANDIDATES);
  }
  return found;
}

/** As `findSettings`, but an unknown name stands for none. */
export function settingsNamed(scenario: Scenario, name: string): Setting[] {
  try {
    return findSettings(scenario, name);
  } catch (error) {
    if (error instanceof InputError) return [];
    throw error;
  }
}

const hasSetting = (scenario: Scenario, name: string): boolean => settingsNamed(scenario, name).length > 0;

/** A scenario that compares policies is swept once for each. */
function ownPolicies(scenario: Scenario): Axis {
  const [{ param }] = findSettings(scenario, "policy");
  return { name: "policy", param, values: ownNames(scenario.policies), rank: Rank.OwnPolicy };
}

/** A point's place on each axis. */
export function placesOf(sweep: Sweep, point: number): number[] {
  let stride = pointCount(sweep);
  return sweep.axes.map(({ values }) => {
    stride /= values.length;
    return Math.floor(point / stride) % values.length;
  });
}

export function settingsAt(sweep: Sweep, point: number): Record<string, ParamValue> {
  const places = placesOf(sweep, point);
  return Object.fromEntries(sweep.axes.map(({ name, values }, axis) => [name, values[places[axis]]]));
}

/** A policy that lacks the setting stays as it is. */
function withSettingIfAny(scenario: Scenario, name: string, value: unknown): Scenario {
  try {
    return withSetting(scenario, name, value);
  } catch (error) {
    if (hasSetting(scenario, name)) throw error;
    return scenario;
  }
}

/** For each sweep, the changes that led to the last point asked about. The next point nearly always shares all but one. */
const lastSteps = onceEach((_sweep: Sweep): { from: Scenario; name: string; value: unknown; to: Scenario }[] => []);

/** The sweep's scenario with a point's settings up to some rank, and which of its policies the point runs. */
function changedAt(sweep: Sweep, places: number[], lastRank: number): [scenario: Scenario, policy: number] {
  const varied = sweep.axes.map(({ name, values, rank }, axis) => ({ name, value: values[places[axis]], rank }));
  const held = varied.some(({ rank }) => rank === Rank.Preset) ? sweep.held : [];
  const steps = lastSteps(sweep);
  const changed = [...held.map(([name, value]) => ({ name, value, rank: rankOf(name) })), ...varied]
    .filter(({ rank }) => rank !== Rank.OwnPolicy && rank <= lastRank)
    .sort((a, b) => a.rank - b.rank)
    .reduce((from, { name, value }, index) => {
      const last = steps[index];
      if (last?.from !== from || last.name !== name || last.value !== value)
        steps[index] = { from, name, value, to: withSettingIfAny(from, name, value) };
      return steps[index].to;
    }, sweep.scenario);
  return [changed, varied[0]?.rank === Rank.OwnPolicy ? places[0] : 0];
}

/** The scenario, with one policy, that a point stands for. */
export const scenarioAt = (sweep: Sweep, point: number): Scenario =>
  withOnlyPolicy(...changedAt(sweep, placesOf(sweep, point), Rank.Plain));

// The page asks about every cell each time it draws, and the answer differs only by policy and block.
const lackedBy = new WeakMap<Sweep, Map<string, Axis[]>>();

/** The varied settings that a point's policy does not have, and so runs without. */
export function lackedAt(sweep: Sweep, point: number): Axis[] {
  const places = placesOf(sweep, point);
  const key = places.filter((_, axis) => sweep.axes[axis].rank <= Rank.Block).join();
  const known = lackedBy.get(sweep) ?? new Map<string, Axis[]>();
  lackedBy.set(sweep, known);
  let lacked = known.get(key);
  if (!lacked) {
    const [scenario, policy] = changedAt(sweep, places, Rank.Block);
    const applies = ({ path }: Setting) => !path.startsWith("policies.") || path.startsWith(`policies.${policy}.`);
    lacked = sweep.axes.filter(({ name, rank }) => rank > Rank.Block && !settingsNamed(scenario, name).some(applies));
    known.set(key, lacked);
  }
  return lacked;
}
