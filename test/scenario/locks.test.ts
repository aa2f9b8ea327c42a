import { expect, test } from "vitest";
import { findPolicy } from "../../sim/scenario/policies.ts";
import { findPreset } from "../../sim/scenario/presets.ts";
import { readScenario } from "../../sim/scenario/scenario.ts";
import { withSetting } from "../../sim/scenario/settings.ts";
import { checkLocks } from "../../src/stage/locks.ts";

const before = findPreset();
const [policy] = before.policies;

test.each([
  ["policy", { policies: [policy, findPolicy("codex")] }],
  ["policy", { policies: [{ ...policy, code: "export default () => {}" }] }],
  ["conversation", { conversation: { ...before.conversation, messages: [{ role: "user", tokens: 5 }] } }],
  ["conversation", { events: [{ type: "compact", after: 3 }] }],
  ["conversation,policy,model,window,cache,assume", { note: "Another exercise" }],
])("a lock on %s also fixes what is not a setting: %#", (lock, change) => {
  expect(() => checkLocks(before, { ...before, ...change }, { lock })).toThrow("which this link fixes");
  expect(() => checkLocks(before, { ...before, ...change }, { lock: "cache" })).not.toThrow();
});

test("what is not locked stays free, by a control or through the JSON", () => {
  for (const after of [withSetting(before, "window", "90k"), readScenario(JSON.parse(JSON.stringify(before)))])
    expect(() => checkLocks(before, after, { lock: "conversation,policy" })).not.toThrow();
});
