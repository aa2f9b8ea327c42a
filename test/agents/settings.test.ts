// The thresholds are those that the real programs showed with these very lines.
import { describe, expect, test } from "vitest";
import { parseSettings, whoseSettings } from "../../sim/agents/settings-file.ts";
import { withAgentSettings } from "../../sim/scenario/agent-settings.ts";
import { fitted, thresholdOf } from "../../sim/scenario/fitted.ts";
import { linkFragment, readLink } from "../../sim/scenario/link.ts";
import { runScenario } from "../../sim/scenario/run-scenario.ts";
import { answer, repeat, scenarioWith, traceOf, user } from "../support.ts";

const thresholdIn = ({ policies: [policy], model }) => thresholdOf(policy, model);
const pasted = (text, settings = {}, source = {}) =>
  withAgentSettings(scenarioWith(settings), parseSettings(text), 0, source);

test.each([
  ["claude-code", "claude-opus-5-5", 367_000],
  ["claude-code", "claude-haiku-5-5", 367_000],
  ["claude-code", "claude-opus-4-5", null],
  ["claude-code", "deepseek-v4-pro", 967_000],
  ["codex", "gpt-6.2-sol", 450_000],
  ["codex", "gpt-5.5", 244_800],
  ["opencode", "gpt-5.5", 902_000],
  ["opencode", "claude-opus-4-5", 168_000],
  ["gemini-cli", "gemini-3.1-pro-preview", 524_288],
])("%s on %s compacts at %s", (policy, model, threshold) => {
  expect(thresholdIn(scenarioWith({ policy, model }))).toBe(threshold);
});

test("a window or a trigger that is set by hand outranks the agent's own", () => {
  const on = (settings) => thresholdIn(scenarioWith(settings));
  expect(on({ policy: "codex", model: "gpt-6.2-sol", window: "272k" })).toBe(244_800);
  expect(on({ policy: "codex", model: "gpt-6.2-sol", "trigger.share": 0.5 })).toBe(250_000);
  expect(on({ policy: "claude-code", window: "200k" })).toBe(167_000);
  expect(on({ policy: "claude-code", "trigger.margin": "50k" })).toBe(150_000);
});

test("agents compared on one model each have their own window and system prompt", async () => {
  const runs = await runScenario(
    scenarioWith({ model: "gpt-6.2-sol", turns: 1 }, { policies: ["pi", "codex", "opencode"] }),
  );
  expect(runs.map(({ setup, system }) => [setup.model.window, system.tokens])).toEqual([
    [272_000, 4000],
    [500_000, 14_220],
    [922_000, 6300],
  ]);
});

test("Claude Code passes 367,000 tokens if its first prompt is already large", async () => {
  const compactsAt = async (opening) => {
    const conversation = traceOf(1000, [user(opening), answer(10), ...repeat(100, () => [user(10_000), answer(10)])]);
    const [run] = await runScenario(scenarioWith({ policy: "claude-code", model: "claude-opus-5-5" }), {
      conversation,
    });
    return run.compactions[0].threshold ?? 0;
  };
  expect(await compactsAt(180_000)).toBe(367_000);
  expect(await compactsAt(190_000)).toBe(967_000);
});

const OPUS = { model: "claude-opus-5-5" };
const LIMIT = '{"limit":{"context":400000,"input":200000,"output":128000}}';

test.each([
  ['{"autoCompactWindow":150000}', OPUS, "claude-code", 117_000],
  ['{"autoCompactWindow":50000}', OPUS, "claude-code", 367_000],
  ['{"autoCompactWindow":2000000}', OPUS, "claude-code", 967_000],
  ['{"model":"claude-opus-4-6"}', { policy: "claude-code" }, "claude-code", 167_000],
  ['{"model":"claude-opus-4-6[1m]"}', { policy: "claude-code" }, "claude-code", null],
  ['{"model":"claude-opus-4-6[1m]","autoCompactWindow":300000}', {}, "claude-code", 267_000],
  ['{"autoCompactWindow":200000}', {}, "claude-code", 167_000],
  [
    '{"model":"claude-opus-5-5","modelSettings":{"claude-opus-5-5":{"autoCompactWindow":150000}}}',
    {},
    "claude-code",
    117_000,
  ],
  ['{"modelSettings":{"claude-haiku-5-5":{"autoCompactWindow":150000}}}', OPUS, "claude-code", 367_000],
  ['{"env":{"CLAUDE_AUTOCOMPACT_PCT_OVERRIDE":"50"}}', OPUS, "claude-code", 490_000],
  ['{"env":{"CLAUDE_AUTOCOMPACT_PCT_OVERRIDE":"30"}}', {}, "claude-code", null],
  ['{"env":{"DISABLE_AUTO_COMPACT":"1"}}', OPUS, "claude-code", null],
  ['model = "gpt-6.2-sol"\nmodel_auto_compact_token_limit = 490_000 # late', {}, "codex", 450_000],
  ['model = "gpt-6.2-sol"\nmodel_context_window = 1000000', {}, "codex", 784_800],
  ['\uFEFFmodel = "gpt-5.5"\r\nmodel_context_window = 200000\r\n[projects."/a"]\r\nx = 1', {}, "codex", 180_000],
  ['model = "gpt-6.2-sol"', {}, "codex", 450_000],
  ['{ // mine\n "model":"openai/gpt-5.5","compaction":{"reserved":100000,},}', {}, "opencode", 822_000],
  ['{"compaction":{"reserved":100000}}', {}, "opencode", 168_000],
  [`{"provider":{"openai":{"models":{"gpt-5.5":${LIMIT}}}}}`, { model: "gpt-5.5" }, "opencode", 180_000],
  ['{"model":{"name":"gemini-4-argon","compressionThreshold":0.2}}', {}, "gemini-cli", 209_715],
  ['{"compaction":{"reserveTokens":50000}}', { policy: "codex" }, "pi", 150_000],
])("%s sets up its agent", (text, settings, agent, threshold) => {
  const { scenario } = pasted(text, settings);
  expect([scenario.policies[0].name, thresholdIn(scenario)]).toEqual([agent, threshold]);
  expect(readLink(linkFragment(scenario)).scenario).toEqual(scenario);
});

describe("a settings file", () => {
  test("sets the cache lifetime and the output cap, and says what was taken", () => {
    const { scenario, notes } = pasted('{"promptCacheTtl":"1h","bashOutputMaxChars":2500,"theme":"dark"}', OPUS);
    expect([scenario.cache.retention, fitted(scenario.policies[0], scenario.model).policy.cap.size]).toEqual([
      "long",
      4000,
    ]);
    expect(notes[1]).toBe('Passed over: "theme".');
    expect(notes[0]).toBe(
      "Claude Code compacts at 367,000 tokens on claude-opus-5-5. Taken from the file: bashOutputMaxChars, promptCacheTtl.",
    );
  });

  test("with no telling key is known by its path, or else is the agent's on screen", () => {
    const paths = [".claude/settings.json", "C:\\me\\.gemini\\settings.json", "opencode.jsonc", "a/settings.json"];
    expect(paths.map((path) => whoseSettings({}, path)?.agent)).toEqual([
      "claude-code",
      "gemini-cli",
      "opencode",
      undefined,
    ]);
    expect(pasted('{"model":{"name":"gemini-4-argon"}}', { policy: "gemini-cli" }).scenario.model.name).toBe(
      "gemini-4-argon",
    );
    expect(() => pasted('{"model":"gpt-5.5"}')).toThrow("whose settings");
  });

  test("applies Pi's override for a log's unlisted model", () => {
    const text = '{"compaction":{"modelOverrides":{"ollama/qwen3":{"reserveTokens":9000}}}}';
    const { scenario } = pasted(text, { model: "local-32k" }, { modelKey: "ollama/qwen3" });
    expect(scenario.policies[0].trigger.reserve).toBe(9000);
  });

  test.each([
    ['{"autoCompactWindow":"big"}', "autoCompactWindow must be a whole number"],
    ['{"promptCacheTtl":"2h"}', "promptCacheTtl"],
    ['{"autoCompactWindow" 1}', "line 1, column 22"],
    ["model = gpt", "line 1"],
    [" \n", "empty"],
  ])("%s is refused, with the cause", (text, cause) => expect(() => pasted(text)).toThrow(cause));
});

test("Claude Code's window from the environment outranks the model's own, which outranks the general one", () => {
  const own = { autoCompactWindow: 300_000, modelSettings: { "claude-opus-5-5": { autoCompactWindow: 200_000 } } };
  const thresholds = [own, { ...own, env: { CLAUDE_CODE_AUTO_COMPACT_WINDOW: "150000" } }].map((file) =>
    thresholdIn(pasted(JSON.stringify(file), OPUS).scenario),
  );
  expect(thresholds).toEqual([200_000 - 33_000, 150_000 - 33_000]);
});

test.each([
  ["ANTHROPIC_MODEL", (id) => ({ env: { ANTHROPIC_MODEL: id } })],
  ["model", (id) => ({ model: id })],
])("[1m] in %s widens a log's window only if it names that log's model", (_key, fileWith) => {
  const { scenario } = pasted('{"model":"claude-opus-4-6"}', { policy: "claude-code" });
  const thresholdWith = (id) =>
    thresholdIn(withAgentSettings(scenario, fileWith(id), 0, { keepsModel: true }).scenario);
  expect(["claude-sonnet-4-6[1m]", "claude-opus-4-6[1m]"].map(thresholdWith)).toEqual([200_000 - 33_000, null]);
});
