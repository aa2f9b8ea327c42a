import { describe, expect, test } from "vitest";
import { digestOf } from "../../sim/figures/digest.ts";
import { InputError } from "../../sim/input-error.ts";
import { withAgentSettings } from "../../sim/scenario/agent-settings.ts";
import { findPreset, PRESETS } from "../../sim/scenario/presets.ts";
import { runScenario } from "../../sim/scenario/run-scenario.ts";
import { readScenario } from "../../sim/scenario/scenario.ts";
import { settingsOf, withSetting } from "../../sim/scenario/settings.ts";
import { parseNumber, readValue } from "../../sim/settings/read-values.ts";
import { scenarioWith } from "../support.ts";

test.each([
  ["20000", 20_000],
  ["20,000", 20_000],
  ["20k", 20_000],
  [" 20 K ", 20_000],
  ["1M", 1_000_000],
  ["1.1k", 1100],
  ["80%", 0.8],
  [".5", 0.5],
  ["1_000", 1000],
  ["", null],
  ["k", null],
  ["1,5", null],
  ["20,00", null],
  ["1e3", null],
  ["0x10", null],
])("the count %j is %j", (written, value) => expect(parseNumber(written)).toBe(value));

test("a count written with a dot for thousands is refused, not read as 20", () => {
  expect(() => scenarioWith({ keep: "20.000" })).toThrow(/keep.*20\.000/);
});

describe("a mistake in a scenario is named", () => {
  test.each([
    [[], "A scenario must be an object, not a list"],
    [{ format: "cutpoint-trace" }, "This is not a scenario"],
    [{ version: 3 }, "needs a newer Cutpoint"],
    [{ generator: 2 }, "conversation generator is version 2"],
    [{ policy: "pi" }, 'There is no field "policy". Did you mean "policies"?'],
    [{ conversation: { turns: -1 } }, "conversation.turns must be a whole number from 0"],
    [{ conversation: { turns: null } }, "conversation.turns"],
    [{ conversation: { messages: [{ role: "robot" }] } }, "conversation.messages[0].role"],
    [{ policies: [] }, "at least one policy"],
    [{ policies: Array(7).fill("pi") }, "the limit is 6"],
    [{ policies: ["pi", "codx"] }, 'policies[1]: There is no policy "codx". Did you mean "codex"?'],
    [{ policies: [{ cut: { keeep: 1 } }] }, 'policies[0].cut: There is no field "keeep". Did you mean "keep"?'],
    [{ policies: [{ cut: "whole-turn" }] }, 'Did you mean "whole-turns"?'],
    [{ policies: [{ summarizer: { model: "haiku" } }] }, "policies[0].summarizer.model"],
    [{ model: "gpt" }, 'model: There is no model "gpt"'],
    [{ events: [{ type: "compact" }] }, "events[0].after"],
    [{ events: [{ type: "branch", after: 3, to: 9 }] }, "events[0].to must be an earlier message"],
    [JSON.parse('{"__proto__": {}}'), 'There is no field "__proto__"'],
  ])("%j", (raw, message) => {
    expect(() => readScenario(raw)).toThrow(InputError);
    expect(() => readScenario(raw)).toThrow(message);
  });
});

test.each(PRESETS)("$name saves and loads as JSON", ({ name }) => {
  expect(readScenario(JSON.parse(JSON.stringify(findPreset(name))))).toEqual(findPreset(name));
});

test("a model of the user's own needs only a name and a window", () => {
  expect(readScenario({ model: { name: "mine", window: "64k" } }).model).toMatchObject({
    name: "mine",
    window: 64_000,
    limit: 64_000,
  });
});

test("every setting accepts its own default and value, and the ends of its slider", () => {
  for (const policy of ["pi", "gemini-cli", "opencode", "when-cache-cold"]) {
    const scenario = scenarioWith({ policy });
    for (const { path, param, value } of settingsOf(scenario)) {
      for (const accepted of [param.default, value, ...(param.slider ?? [])])
        expect(readValue(param, accepted, path)).toBe(accepted);
      // Setting the window, even to its own size, holds every agent to it.
      if (path !== "window") expect(withSetting(scenario, path, value)).toEqual(scenario);
    }
  }
});

test("a setting reaches every policy that has it, or the one named", () => {
  const three = readScenario({ policies: ["pi", "codex", "pi-turn-end"] });
  const keeps = (scenario) => scenario.policies.map(({ cut }) => cut.keep);
  expect(keeps(withSetting(three, "keep", "5k"))).toEqual([5000, undefined, 5000]);
  expect(keeps(withSetting(three, "policies.2.cut.keep", 7))).toEqual([20_000, undefined, 7]);
  expect(keeps(withSetting(withSetting(three, "keep", 9), "cut.type", "whole-turns"))).toEqual([9, 20_000, 9]);
});

test("the digest follows the result, not the name", async () => {
  const digest = async (settings, fields) =>
    digestOf(await runScenario(scenarioWith({ turns: 25, ...settings }, fields)));
  expect(await digest({}, { title: "Mine", policies: [{ extends: "pi", name: "mine" }] })).toBe(await digest({}));
  const others = await Promise.all(
    [{}, { keep: 5000 }, { seed: 2 }, { "model.output": 26 }].map((settings) => digest(settings)),
  );
  expect(new Set(others).size).toBe(4);
});

describe("Pi's settings.json", () => {
  const compaction = {
    reserveTokens: 9000,
    keepRecentTokens: 7000,
    modelOverrides: { "anthropic/claude-opus-5-5": { reserveTokens: 400_000 } },
  };
  const applied = (json, scenario = findPreset()) =>
    withAgentSettings(scenario, json, 0, { path: "agent/settings.json" }).scenario;
  const values = ({ policies: [{ trigger, cut }], model }) => [model.name, trigger.reserve, cut.keep];

  test("sets the reserve and the budget, and an override only for its own model", () => {
    expect(values(applied({ theme: "dark", compaction }))).toEqual(["claude-opus-4-5", 9000, 7000]);
    expect(values(applied({ compaction }, scenarioWith({ model: "claude-opus-5-5" })))).toEqual([
      "claude-opus-5-5",
      400_000,
      7000,
    ]);
    expect(values(applied({ compaction, defaultModel: "claude-opus-5-5" }))).toEqual([
      "claude-opus-5-5",
      400_000,
      7000,
    ]);
  });

  test("finds the override of a model that is not in the catalogue", () => {
    const json = {
      defaultModel: "qwen3",
      compaction: { modelOverrides: { "ollama/qwen3": { keepRecentTokens: 4000 } } },
    };
    expect(values(applied(json, scenarioWith({ model: "local-32k" })))).toEqual(["local-32k", 16_384, 4000]);
  });

  test("takes the default provider's override, and no other provider's", () => {
    const modelOverrides = { "ollama/qwen3": { reserveTokens: 1111 }, "openrouter/qwen3": { reserveTokens: 2222 } };
    const reserveOn = (defaultProvider) =>
      values(applied({ defaultProvider, defaultModel: "qwen3", compaction: { modelOverrides } }))[1];
    expect(["ollama", "openrouter", "groq"].map(reserveOn)).toEqual([1111, 2222, 16_384]);
  });

  test("switches automatic compaction off, and warming on", () => {
    const scenario = applied({ compaction: { enabled: false }, cacheWarming: "idle" });
    expect([scenario.policies[0].trigger.type, scenario.cache.warming]).toEqual(["never", "agent"]);
  });

  test("names a bad value", () => {
    expect(() => applied({ compaction: { reserveTokens: "lots" } })).toThrow(
      "compaction.reserveTokens must be a whole number",
    );
  });
});

test("spaces around a typed seed or name change nothing", () => {
  expect(withSetting(withSetting(findPreset(), "seed", " shop "), "model", "gpt-5.5 ")).toEqual(
    withSetting(withSetting(findPreset(), "seed", "shop"), "model", "gpt-5.5"),
  );
});
