import { expect, test } from "vitest";
import { opencode } from "../../sim/agents/opencode/settings.ts";
import { parseSettings } from "../../sim/agents/settings-file.ts";
import { withAgentSettings } from "../../sim/scenario/agent-settings.ts";
import { thresholdOf } from "../../sim/scenario/fitted.ts";
import { scenarioWith } from "../support.ts";

test.each([
  [{ "agent.context": 100_000 }, 100_000 - 8000],
  [{ "agent.output": 4000 }, 150_000 - 4000],
])("OpenCode's lines for %j keep the other half of the user's own limit", (changes, threshold) => {
  const scenario = scenarioWith({ policy: "opencode", "agent.context": 150_000, "agent.output": 8000, ...changes });
  const text = JSON.stringify(opencode.write(changes, scenario, {}).values);
  const { policies, model } = withAgentSettings(scenarioWith(), parseSettings(text), 0).scenario;
  expect(thresholdOf(policies[0], model)).toBe(threshold);
});
