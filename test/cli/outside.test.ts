import { mkdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { cutpoint, file, json, scratch, spawned } from "./command.ts";

const inFolder = (name) => resolve("test/fixtures/outside", name);
const cases = JSON.parse(readFileSync(inFolder("cases.json"), "utf8"));

// Each case's value is worked out by hand beside it.
test.each(cases)("$command", async ({ command, path, right, matches }) => {
  const args = command
    .split(" ")
    .map((word) => (/^(opencode|codex|claude-code|pi|gemini)-/.test(word) ? inFolder(word) : word));
  const { status, stdout, stderr } = await cutpoint(args);
  expect(status).toBe(0);
  if (path) expect(path.split(".").reduce((value, name) => value[name], JSON.parse(stdout))).toBeCloseTo(right, 6);
  else expect(stdout + stderr).toMatch(new RegExp(matches));
});

test("a sub-agent's expiries are shown, and its own lifetime is advised", async () => {
  const { stdout } = await cutpoint(["report", inFolder("claude-code-sub-agent-cache-expires")]);
  expect(stdout).toMatch(/\$4\.45 for expiry[\s\S]*\$3\.52[\s\S]*"subagentPromptCacheTtl": "1h"/);
});

test("one Codex rollout finds its sub-agent's beside it", async () => {
  const { subAgents } = await json(["inspect", inFolder("codex-spawned-sub-agent/rollout-parent.jsonl")]);
  expect(subAgents.cost).toBeCloseTo(0.33, 6);
});

// The thresholds are those at which Claude Code 2.1.358 and OpenCode 2.2.5 compacted against a mock.
test.each([
  [{ model: "opus", autoCompactWindow: "auto" }, "compacts at 367,000 tokens on claude-opus-5-6"],
  [{ model: "opus", env: { CLAUDE_CODE_DISABLE_1M_CONTEXT: "1" } }, "compacts at 167,000"],
  [{ model: "opus", env: { CLAUDE_CODE_AUTO_COMPACT_WINDOW: "50000" } }, "compacts at 67,000"],
  [{ model: "opus", autoCompactWindow: 50_000 }, "autoCompactWindow is not followed: it is ignored under 100,000"],
  [{ env: { DISABLE_COMPACT: "yes" } }, "Claude Code's automatic compaction is off."],
  [{ autoCompactEnabled: false, env: { DISABLE_COMPACT: "0" } }, "Claude Code's automatic compaction is off."],
  [{ model: "openai/gpt-5.5", compaction: { keep: { tokens: 9000 } } }, "compacts at 783,700"],
])("the settings %j", async (settings, note) => {
  expect((await cutpoint(["run", "--turns", "1", "--policy", file("own.json", settings)])).stderr).toContain(note);
});

test.each([
  [{ compaction: { enabled: false } }, /^Pi's automatic compaction is off\..*"enabled": true/s],
  [{ autoCompactEnabled: false }, /^Claude Code's automatic compaction is off\..*"autoCompactEnabled": true/s],
])("tune says first that compaction is off in %j, and turns it on", async (settings, says) => {
  expect((await cutpoint(["tune", "--seeds", "2", "--policy", file("off.json", settings)])).stdout).toMatch(says);
});

test("report and tune find logs and settings where the agent's variables put them", () => {
  mkdirSync(join(scratch, "moved/sessions"), { recursive: true });
  file("moved/sessions/rollout.jsonl", readFileSync(inFolder("codex-priority-tier.jsonl"), "utf8"));
  file("moved/config.toml", "model_auto_compact_token_limit = 123000");
  const env = { HOME: scratch, USERPROFILE: scratch, CODEX_HOME: join(scratch, "moved") };
  const run = (...args) => JSON.parse(spawned([...args, "--json"], { env }).stdout);
  const tuned = run("tune", "--input", "moved/sessions");
  expect(tuned.defaults.threshold).toBe(123_000);
  expect(run("report").advice).toEqual(tuned.advice);
});

test("a record with usage that no reader knows is named", async () => {
  const log = readFileSync(inFolder("pi-usage-on-tool-result.jsonl"), "utf8");
  const strange = file(
    "strange.jsonl",
    `${log}{"type":"sidecar","id":"z","work":{"usage":{"input":900,"output":5}}}\n`,
  );
  expect((await cutpoint(["inspect", strange])).stderr).toMatch(/usage in records of the kind "sidecar"/);
});
