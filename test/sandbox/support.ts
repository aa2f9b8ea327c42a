import { EXAMPLES } from "../../sim/sandbox/examples.ts";
import { loadSandbox } from "../../sim/sandbox/sandbox.ts";
import { conversationOf } from "../../sim/scenario/run-scenario.ts";
import { setupOf } from "../../sim/scenario/setup.ts";
import { answer, call, repeat, result, scenarioWith, traceOf, user } from "../support.ts";

const simulateWithCode = await loadSandbox();

/** With `null` for a conversation, the scenario's own is generated. */
export function runCode(code, conversation = turns(12), settings = SMALL, fields = {}) {
  const scenario = scenarioWith(settings, fields);
  return simulateWithCode(
    setupOf(scenario, { ...scenario.policies[0], code }, conversation ?? conversationOf(scenario)),
  );
}

export const SMALL = { window: 6000, reserve: 1000, keep: 1000, "summary-tokens": 200 };

/** Each turn is four messages and 1,000 tokens. */
export const turns = (count) =>
  traceOf(
    500,
    repeat(count, () => [user(100), call(100), result(700), answer(100)]),
  );

export const example = (name) => EXAMPLES.find((candidate) => candidate.name === name).code;

export const handler = (body) => `pi.on("session_before_compact", async (event, ctx) => {\n${body}\n});`;

/** What the code printed as JSON. */
export const printed = (run) => run.code.output.map((line) => JSON.parse(line));
