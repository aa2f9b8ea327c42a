import { stringify } from "smol-toml";
import { dialectOf, parseSettings } from "../../../sim/agents/settings-file.ts";
import { withDialect, withNamedModel } from "../../../sim/scenario/agent-settings.ts";
import { fitted } from "../../../sim/scenario/fitted.ts";
import { readScenario, type Scenario } from "../../../sim/scenario/scenario.ts";
import type { ProgramName } from "./drivers.ts";
import { randomScript, type Script } from "./script.ts";

/** A model, the user's settings, and about where the agent will compact. With "rejects", the provider stops it sooner. */
type Variant = [model: string, settings: object, tokens: number, rejects?: "rejects"];

const limitOf = (provider: string, model: string, limit: object) => ({
  provider: { [provider]: { models: { [model]: { limit } } } },
});

const VARIANTS: Record<ProgramName, Variant[]> = {
  "claude-code": [
    ["claude-opus-5-5", {}, 367_000],
    ["claude-sonnet-5-5", { autoCompactWindow: 150_000 }, 117_000],
    ["claude-opus-4-5", {}, 200_000],
    ["claude-haiku-5-5", { env: { CLAUDE_AUTOCOMPACT_PCT_OVERRIDE: "30" } }, 294_000],
    ["claude-sonnet-4-5", { autoCompactWindow: 200_000, bashOutputMaxChars: 8000 }, 167_000],
    ["claude-opus-5-5", { modelSettings: { "claude-opus-5-5": { autoCompactWindow: 250_000 } } }, 217_000],
    ["claude-opus-5-5", {}, 367_000, "rejects"],
    ["claude-sonnet-4-6", { promptCacheTtl: "1h" }, 167_000],
    ["claude-fable-5", { autoCompactWindow: 50_000, bashOutputMaxChars: 60_000 }, 367_000],
    ["claude-opus-5-5", { autoCompactWindow: 2_000_000, bashOutputMaxChars: 128_000 }, 967_000],
  ],
  codex: [
    ["gpt-6.2-sol", {}, 450_000],
    ["gpt-5.5", {}, 244_800],
    ["gpt-6.2-sol", { model_auto_compact_token_limit: 100_000 }, 100_000],
    ["gpt-5.5", { model_context_window: 200_000 }, 180_000],
    ["gpt-6.2-sol", { model_post_turn_compact_threshold_percent: 50 }, 350_000],
    ["gpt-5.5", { tool_output_token_limit: 2000, model_auto_compact_token_limit: 120_000 }, 120_000],
    ["gpt-5.5", {}, 244_800, "rejects"],
    ["gpt-6.2-sol", { model_context_window: 1_000_000 }, 784_800],
    ["gpt-6-sol", { model_auto_compact_token_limit: 490_000 }, 244_800],
    ["gpt-5.6-sol", { tool_output_token_limit: 3000, model_auto_compact_token_limit: 150_000 }, 150_000],
  ],
  opencode: [
    ["gpt-5.5", {}, 902_000],
    ["gpt-5.5", { compaction: { reserved: 722_000 } }, 200_000],
    ["claude-opus-4-5", {}, 168_000],
    ["gpt-5.5", limitOf("openai", "gpt-5.5", { context: 400_000, input: 200_000, output: 128_000 }), 180_000],
    ["gpt-6.1-sol", { compaction: { reserved: 800_000, preserve_recent_tokens: 25_000 } }, 122_000],
    ["gpt-5.3-codex", { tool_output: { max_bytes: 16_000 } }, 252_000],
    ["gpt-5.3-codex", {}, 252_000, "rejects"],
    ["claude-opus-5-5", limitOf("anthropic", "claude-opus-5-5", { context: 150_000, output: 32_000 }), 118_000],
    ["claude-sonnet-4-5", { compaction: { reserved: 100_000 } }, 168_000],
    ["gpt-5.3-codex", { compaction: { prune: true } }, 252_000],
  ],
  "gemini-cli": [
    ["gemini-3.1-pro-preview", {}, 524_288],
    ["gemini-3.1-pro-preview", { model: { compressionThreshold: 0.2 } }, 209_716],
    ["gemini-4-argon", { model: { compressionThreshold: 0.1 } }, 104_858],
    ["gemini-3-flash-preview", { model: { compressionThreshold: 0.15 } }, 157_287],
    ["gemini-4-argon", { model: { compressionThreshold: 0.1 }, tools: { truncateToolOutputThreshold: 8000 } }, 104_858],
    ["gemini-3.1-pro-preview", { model: { compressionThreshold: 0.2 } }, 209_716, "rejects"],
  ],
};

export interface Case {
  name: string;
  agent: ProgramName;
  model: string;
  settings: string;
  script: Script;
}

/** The agent on a model, set up by pasting the text of its settings file. */
export function scenarioFor(agent: string, model: string, settings: string): Scenario {
  const { scenario } = withNamedModel(readScenario({}), model);
  const dialect = dialectOf(agent);
  const applied = dialect && withDialect(scenario, 0, dialect, parseSettings(settings, dialect.file));
  if (applied?.scenario.model.name !== model) throw new Error(`${agent} cannot be set up on ${model}.`);
  return applied.scenario;
}

export function caseWith(
  agent: ProgramName,
  [model, file, tokens, rejects]: Variant,
  seed: string,
  text?: string,
): Case {
  const settings = text ?? (agent === "codex" ? stringify(file) : JSON.stringify(file));
  const scenario = scenarioFor(agent, model, settings);
  const limit = rejects ? Math.round(0.9 * tokens) : fitted(scenario.policies[0], scenario.model).model.limit;
  // Gemini CLI shrinks old results, so its history must grow by its answers.
  const script = randomScript(seed, tokens, limit, agent === "gemini-cli" ? 0.45 : 0.7);
  return {
    name: `${seed}: ${model} ${JSON.stringify(settings)} ${rejects ?? ""}`.trim(),
    agent,
    model,
    settings,
    script,
  };
}

export function randomCase(agent: ProgramName, seed: string, index: number): Case {
  return caseWith(agent, VARIANTS[agent][index % VARIANTS[agent].length], `${seed}-${agent}-${index}`);
}
