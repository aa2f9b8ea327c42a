import { expect, test } from "vitest";
import { liveAt } from "../../sim/policy/run.ts";
import { conversationOf } from "../../sim/scenario/run-scenario.ts";
import { runOn, scenarioWith } from "../support.ts";

const conversation = conversationOf(scenarioWith({ turns: 12 }));
const [GPT, OPUS] = ["gpt-5.5", "claude-opus-5-5"];
const switches = (...models) => ({
  events: models.map((model, index) => ({ type: "model", after: 40 * (index + 1), model })),
});
const prompts = (run, from, to) =>
  run.requests.filter(({ at }) => at > from && at <= to).map(({ promptTokens }) => promptTokens);

test.each(["none", "observation-masking"])(
  "under %s, each model counts the whole prompt as if it had been there all along",
  (policy) => {
    const run = runOn(conversation, { policy, model: GPT }, switches(OPUS, GPT));
    const [gpt, opus] = [GPT, OPUS].map((model) => runOn(conversation, { policy, model }));
    expect(prompts(opus, 40, 80)).not.toEqual(prompts(gpt, 40, 80));
    expect(prompts(run, 0, 200)).toEqual([...prompts(gpt, 0, 40), ...prompts(opus, 40, 80), ...prompts(gpt, 80, 200)]);
    // Earlier steps keep the counts that they were sent with.
    for (const request of run.requests) expect(liveAt(run, request).promptTokens).toBe(request.promptTokens);
  },
);

test("going back to before a switch stays with the new model", () => {
  const branch = { type: "branch", after: 60, to: 20 };
  const run = runOn(conversation, { policy: "none", model: GPT }, { events: [...switches(OPUS).events, branch] });
  const opus = runOn(conversation, { policy: "none", model: OPUS }, { events: [branch] });
  expect(prompts(run, 60, 200)).toEqual(prompts(opus, 60, 200));
});
