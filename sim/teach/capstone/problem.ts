import type { Conversation } from "../../conversation/conversation.ts";
import { generateConversation } from "../../conversation/generate.ts";
import { InputError } from "../../input-error.ts";
import type { Run } from "../../policy/run.ts";
import { simulate } from "../../policy/run.ts";
import { randomStream } from "../../random.ts";
import { withFix } from "../../scenario/difference.ts";
import { readScenario, type Scenario } from "../../scenario/scenario.ts";
import { type Setting, settingsOf } from "../../scenario/settings.ts";
import { setupOf } from "../../scenario/setup.ts";
import type { Fix } from "../../settings/param.ts";
import { readValue } from "../../settings/read-values.ts";
import { diceOf } from "../questions/question.ts";
import { CAUSE_NAMES, type Cause, causesOf } from "./causes.ts";
import { withDecoys } from "./decoys.ts";
import { SHOWN } from "./figures.ts";
import { objectionsTo, stepsKept, targetOf, type Yardstick } from "./judge.ts";
import { COMPLAINTS, drawSound, KINDS } from "./kinds.ts";

export const SET_SIZE = 6;
const MOST_DRAWS = 300;

/** The same for every problem, so that they give nothing away. None is an assumption, which no user could change. */
const CONTROLS = [
  "trigger.reserve",
  "timing.afterStep",
  "timing.turnEnd",
  "cut.keep",
  "retain.userTokens",
  "summarizer.accumulates",
  "cap.size",
  "mask.type",
  "mask.protect",
  "mask.every",
  "cache.retention",
];

const BASE = readScenario({
  model: "claude-opus-4-5",
  cache: { warming: "off" },
  assume: { bearings: 0 },
  policies: [
    {
      extends: "pi",
      cap: { lines: 0, tools: "" },
      summarizer: { fileLists: false, turnPrefixSize: 0 },
    },
  ],
});

export interface Problem extends Yardstick {
  cause: Cause;
  /** The complaint in the user's words. */
  words: string;
  scenario: Scenario;
  /** One good mend, whose run is `sound`. */
  mend: Fix;
}

/** The controls by name. Those of masking are there only while it is on. */
export function controlsOf(scenario: Scenario): [name: string, setting: Setting][] {
  const settings = new Map(settingsOf(scenario).map((each) => [each.path.replace("policies.0.", ""), each]));
  return CONTROLS.flatMap((name) => {
    const setting = settings.get(name);
    return setting ? [[name, setting]] : [];
  });
}

/** A value that no control offers is ignored, so a stored answer cannot mend a problem with a larger window. */
export function withMend(scenario: Scenario, values: Fix): Scenario {
  return CONTROLS.filter((name) => Object.hasOwn(values, name)).reduce((changed, name) => {
    const setting = controlsOf(changed).find(([offered]) => offered === name)?.[1];
    try {
      return setting?.apply(changed, readValue(setting.param, values[name], setting.param.label)) ?? changed;
    } catch (error) {
      if (error instanceof InputError) return changed;
      throw error;
    }
  }, scenario);
}

const runOn = (conversation: Conversation, scenario: Scenario): Run =>
  simulate(setupOf(scenario, scenario.policies[0], conversation));

export const runMend = ({ broken, scenario }: Problem, values: Fix): Run =>
  runOn(broken.setup.conversation, withMend(scenario, values));

/** The different causes of a seed's set, in order. */
export function causesFor(seed: string): Cause[] {
  const random = randomStream(seed, "capstone");
  const left = [...CAUSE_NAMES];
  return Array.from({ length: SET_SIZE }, () => left.splice(Math.floor(random() * left.length), 1)[0]);
}

/** A conversation may fail to bring the fault out, or bring out a second one. Then another is drawn. */
export function drawProblem(seed: string, index: number): Problem {
  const cause = causesFor(seed)[index];
  const { complaint, draw } = KINDS[cause];
  const { between, pick } = diceOf(randomStream(seed, `capstone ${index}`));
  const words = pick(COMPLAINTS[complaint]);
  for (let draws = 0; draws < MOST_DRAWS; draws++) {
    const settings = drawSound(between);
    const { broken: fault, mend } = withDecoys(cause, settings, draw(between, settings.window), between);
    const scenario = withFix(BASE, 0, { ...fault, "conversation.seed": String(between(1, 1e9)) });
    const conversation = generateConversation(scenario.conversation);
    const broken = runOn(conversation, scenario);
    if (causesOf(broken).join() !== cause) continue;
    const sound = runOn(conversation, withMend(scenario, mend));
    const problem = { cause, complaint, words, scenario, mend, broken, sound };
    if (isFair(problem)) return problem;
  }
  throw new Error(`No problem could be drawn from the seed "${seed}".`);
}

/** The symptom is plain, the mend is good, and there is enough to remember for forgetting it to show. */
function isFair(problem: Problem): boolean {
  const { complaint, broken, sound } = problem;
  return (
    SHOWN[complaint].of(broken) > 1.15 * targetOf(problem) &&
    (complaint === "rejected" || broken.totals.failedSpans === 0) &&
    stepsKept(sound) >= 5 &&
    SHOWN.facts.of(sound) >= 0.3 &&
    objectionsTo(sound, problem).length === 0
  );
}
