import { readTrace } from "../sim/logs/trace.ts";
import { simulate } from "../sim/policy/run.ts";
import { readScenario } from "../sim/scenario/scenario.ts";
import { withSetting } from "../sim/scenario/settings.ts";
import { setupOf } from "../sim/scenario/setup.ts";

/** A scenario from a file's fields, then settings by their command-line names. Unasked, it inserts no request. */
export function scenarioWith(settings = {}, fields = {}) {
  return Object.entries(settings).reduce(
    (scenario, [name, value]) => withSetting(scenario, name, value),
    readScenario({
      ...fields,
      cache: { warming: "off", ...fields.cache },
      assume: { rereads: false, bearings: 0, ...fields.assume },
    }),
  );
}

export function runOn(conversation, settings = {}, fields = {}, plugins = undefined) {
  const scenario = scenarioWith(settings, fields);
  return simulate(setupOf(scenario, scenario.policies[0], conversation, plugins));
}

/** Messages of a trace, at four characters a token unless `more` says otherwise. */
const sized =
  (role) =>
  (tokens, more = {}) => ({ role, tokens, chars: 4 * tokens, ...more });
export const user = sized("user");
export const answer = sized("assistant");
export const call = (tokens, more = {}) => answer(tokens, { toolCalls: 1, ...more });
export const result = (tokens, more = {}) => sized("toolResult")(tokens, { tool: "bash", ...more });

export function traceOf(systemTokens, messages) {
  const system = { chars: 4 * systemTokens, tokens: systemTokens };
  return readTrace({ format: "cutpoint-trace", version: 1, system, messages });
}

export const repeat = (times, make) => Array.from({ length: times }, (_, index) => make(index)).flat();
