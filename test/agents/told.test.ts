import { expect, test } from "vitest";
import { parseSettings, whoseSettings } from "../../sim/agents/settings-file.ts";
import { withSettingsAmong } from "../../sim/scenario/agent-settings.ts";
import { scenarioWith } from "../support.ts";

const pasted = (text, scenario = scenarioWith(), focus = 0, source = {}) =>
  withSettingsAmong(scenario, parseSettings(text), focus, source);
const comparing = (...policies) => scenarioWith({}, { policies });

test.each([
  ['{"compaction":{"reserveToken":1}}', "pi", "compaction.reserveToken", "compaction.reserveTokens"],
  ['{"compation":{"reserveTokens":1}}', "pi", "compation", "compaction"],
  ['{"keepRecentTokens":1}', "pi", "keepRecentTokens", "compaction.keepRecentTokens"],
  [
    '{"compaction":{"modelOverrides":{"a/b":{"reserve_tokens":1}}}}',
    "pi",
    "compaction.modelOverrides.a/b.reserve_tokens",
    "compaction.modelOverrides.a/b.reserveTokens",
  ],
  ['{"autoCompactWindw":1}', "claude-code", "autoCompactWindw", "autoCompactWindow"],
  ['{"env":{"DISABLE_AUTOCOMPACT":"1"}}', "claude-code", "env.DISABLE_AUTOCOMPACT", "env.DISABLE_AUTO_COMPACT"],
  ["model_autocompact_token_limt = 1", "codex", "model_autocompact_token_limt", "model_auto_compact_token_limit"],
  ['{"compaction":{"prnue":true}}', "opencode", "compaction.prnue", "compaction.prune"],
  ['{"model":{"compresionThreshold":0.2}}', "gemini-cli", "model.compresionThreshold", "model.compressionThreshold"],
])("%s is %s's, and its slip is named", (text, agent, key, meant) => {
  const { scenario, slips, notes } = pasted(text);
  expect([scenario.policies[0].name, slips]).toEqual([agent, [`"${key}" is ignored. Did you mean "${meant}"?`]]);
  expect(notes).toContain(slips[0]);
});

test.each([
  ['{"defaultProvider":"a","branchSummary":{"reserveTokens":1},"retry":{"enabled":true}}', '"branchSummary", "retry"'],
  ['{"hooks":{"Stop":[]},"env":{"DISABLE_AUTOUPDATER":"1"}}', '"env.DISABLE_AUTOUPDATER", "hooks"'],
  ['{"ui":{},"hooks":{"BeforeTool":[]}}', '"ui", "hooks"'],
  ['{"mcp":{},"mode":{"build":{}},"compaction":{"tail_turns":2}}', '"compaction.tail_turns", "mcp", "mode"'],
  [[..."abcdefgh"].map((key) => `${key} = 1`).join("\n"), '"a", "b", "c", "d", "e", "f" and 2 more'],
])("the other keys of %s are named, and taken for no slip", (text, named) => {
  const { slips, notes } = pasted(text);
  expect([slips, notes.at(-1)]).toEqual([[], `Passed over: ${named}.`]);
});

test("settings that do not tell whose they are, are still not taken for a scenario or a policy", () => {
  for (const file of [{ theme: "dark" }, { model: "opus", theme: "dark" }]) expect(whoseSettings(file)).toBe("anyone");
  const own = [{}, [], { model: "gpt-5.5" }, { modle: "x" }, { policy: "pi" }, { title: "x", theme: 1 }, { name: "x" }];
  for (const file of own) expect(whoseSettings(file)).toBeUndefined();
  for (const policy of ["pi", "gemini-cli"])
    expect(() => pasted('{"theme":"dark"}', scenarioWith({ policy }))).toThrow("Nothing here bears on compaction");
});

test("a change of model is told, and so is a model that is not taken", () => {
  const text = '{"defaultModel":"gpt-5.5"}';
  expect(pasted(text, comparing("pi", "codex")).notes).toContain(
    "The model is now gpt-5.5, in place of claude-opus-4-5, for every policy.",
  );
  expect(pasted(text, scenarioWith(), 0, { keepsModel: true }).notes).toContain(
    'The model stays claude-opus-4-5, though the file names "gpt-5.5".',
  );
  expect(pasted(text, scenarioWith({ model: "gpt-5.5" })).notes).toHaveLength(1);
});

test("settings go to their own agent in a comparison, and else say whom they replace", () => {
  const text = '{"compaction":{"reserveTokens":30000}}';
  const { scenario, index, notes } = pasted(text, comparing("codex", { extends: "pi", title: "Mine" }));
  expect(scenario.policies.map(({ title }) => title)).toEqual(["Codex CLI", "Mine"]);
  expect([index, scenario.policies[1].trigger.reserve, notes.length]).toEqual([1, 30_000, 1]);
  expect(pasted(text, comparing("opencode", "codex"), 1).notes[0]).toBe("Pi takes the place of Codex CLI.");
  expect(pasted(text, scenarioWith({ keep: 5000 })).notes[0]).toBe("Your earlier changes to Pi are replaced.");
});
