import { mkdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { growingLog } from "../logs/growing-log.ts";
import { piLog } from "../logs/pi-log.ts";
import { cutpoint, file, json, scratch } from "./command.ts";

const casePath = (name) => resolve(`test/fixtures/cases/${name}.jsonl`);

test("a folder is tuned for each of its agents, against the settings in that agent's own file", async () => {
  for (const folder of ["logs", ".claude"]) mkdirSync(join(scratch, folder));
  const text = readFileSync(casePath("claude-code-fable-5"), "utf8");
  for (let copy = 0; copy < 12; copy++) file(`logs/${copy}.jsonl`, text.replaceAll("msg_", `msg_${copy}_`));
  file("logs/pi.jsonl", piLog());
  expect(await json(["tune", "--input", "logs"])).toMatchObject({
    agent: "claude-code",
    defaults: { threshold: 367_000 },
  });

  file(".claude/settings.json", { model: "claude-haiku-4-5", autoCompactWindow: 300_000 });
  const { stdout, stderr } = await cutpoint(["tune", "--input", "logs", "--json"]);
  expect(JSON.parse(stdout).defaults.threshold).toBe(267_000);
  expect(JSON.parse(stdout).advice.map(({ agent, sessions }) => [agent, sessions])).toEqual([
    ["claude-code", 12],
    ["pi", 1],
  ]);
  expect(stderr).toContain("Your present settings are read from");
  expect((await json(["tune", "--input", "logs", "--policy", "pi"])).advice).toMatchObject([
    { agent: "pi", sessions: 1 },
  ]);
});

test("a log's agent stands in for a policy that is none, and settings that the log belies are named", async () => {
  const input = ["tune", "--input", file("growing.jsonl", growingLog())];
  const { stdout, stderr } = await cutpoint([...input, "--policy", "when-cache-cold"]);
  expect(stderr).toContain("so this tunes Claude Code");
  expect(stderr).toContain("compact at 367,000 tokens, but a logged session grew to 600,000");
  const fitting = await cutpoint([...input, "--policy", file("settings.json", { autoCompactWindow: 700_000 })]);
  expect(fitting.stderr).not.toContain("taken as yours");
  expect(stdout).toContain("Claude Code");
});

test("a log that compacts under 30,000 tokens on an unlisted model gets a question, and then lines that apply", async () => {
  const input = ["--input", casePath("pi-local-32k-model")];
  const asked = await cutpoint(["tune", ...input]);
  expect([asked.status, asked.stderr]).toEqual([2, expect.stringContaining("its context window with --window")]);

  const told = [...input, "--window", "32768", "--set", "model.prefillRate=500"];
  const { choices } = await json(["tune", ...told]);
  const { config, settings } = choices.findLast((choice) => choice.config);
  expect(settings.reserve).toBeLessThan(32_768);
  const { stderr } = await cutpoint(["run", ...told, "--policy", file("advice.json", config.text)]);
  expect(stderr).toContain(`Pi now reserves ${settings.reserve.toLocaleString("en")} tokens`);
});

test("an agent's settings are no scenario, and a mistake in them names the file", async () => {
  const asScenario = await cutpoint(["run", file("config.toml", 'model = "gpt-5.5"')]);
  expect([asScenario.status, asScenario.stderr]).toEqual([2, expect.stringContaining("Pass them with --policy")]);
  const wrong = await cutpoint(["run", "--policy", file("config.toml", 'model_context_window = "big"')]);
  expect([wrong.status, wrong.stderr]).toEqual([2, expect.stringContaining("config.toml: model_context_window must")]);
});

test("a policy file is a policy, even under an agent's name for its settings", async () => {
  const policy = file("opencode.json", { extends: "opencode", name: "mine", trigger: { margin: 100_000 } });
  const [run] = (await json(["run", "--policy", policy])).runs;
  expect(run.policy).toBe("mine");
  expect(run.compactions[0].tokensBefore).toBeLessThan(168_000);
});
