import { tuneScenario } from "../../../sim/compare/advice/advice.ts";
import { type Case, caseWith, scenarioFor } from "./cases.ts";
import type { ProgramName } from "./drivers.ts";

const MODELS: Record<ProgramName, string[]> = {
  "claude-code": ["claude-opus-5-5"],
  codex: ["gpt-6.2-sol"],
  opencode: ["gpt-5.5", "claude-opus-5-5"],
  "gemini-cli": ["gemini-3.1-pro-preview"],
};

/** For each choice that `tune` offers, a conversation in which the agent's file is the advice, word for word. */
export async function advisedCases(agent: ProgramName, seed: string): Promise<Case[]> {
  const cases: Case[] = [];
  for (const model of MODELS[agent]) {
    const { choices } = await tuneScenario(scenarioFor(agent, model, ""));
    for (const { name, config, threshold } of choices) {
      if (config && threshold) cases.push(caseWith(agent, [model, {}, threshold], `${seed}-${name}`, config.text));
    }
  }
  return cases;
}
