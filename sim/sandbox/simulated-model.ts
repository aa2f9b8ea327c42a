import type { Conversation } from "../conversation/conversation.ts";
import { estimateTokens } from "../conversation/estimate.ts";
import type { LossAssumptions } from "../engine/assumptions.ts";
import { luckOf, roomIn } from "../engine/loss/summarizing.ts";
import type { Model } from "../engine/provider/model.ts";
import { matchModel } from "../engine/provider/model-ids.ts";
import type { BeforeCompactEvent } from "../policy/parts.ts";
import type { Output } from "./output.ts";
import type { PiMessage, PiModel } from "./protocol.ts";

const LABEL = "[Simulated summary: no model was called.]\n";
// An assumption: extensions read it only to size their own request.
const MAX_OUTPUT_TOKENS = 32_000;

/** A text of exactly `chars`, with as many of the facts as fit. */
export function simulatedSummary(chars: number, facts: readonly string[]): string {
  let text = LABEL;
  for (const fact of facts) if (text.length + fact.length < chars) text += `${fact}\n`;
  return text.padEnd(chars, "[simulated] ").slice(0, chars);
}

export function piModel({ name, window }: Model, provider = "simulated", id = name): PiModel {
  return { id, name: id, provider, contextWindow: window, maxTokens: MAX_OUTPUT_TOKENS };
}

/** Answers an extension's calls to a model, and has the engine bill them. */
export class SimulatedModel {
  /** By the first number in their text, which is unique to a planted fact, so that a prompt is read only once. */
  private readonly facts = new Map<string, number[]>();
  /** By fact: how many compactions have had the model write it down, and the last of them. */
  private readonly written = new Map<number, { times: number; by: BeforeCompactEvent }>();

  constructor(
    private readonly conversation: Conversation,
    private readonly assume: LossAssumptions,
    private readonly output: Output,
  ) {
    conversation.facts.forEach(({ text }, fact) => {
      const key = /\d+/.exec(text)?.[0] ?? "";
      this.facts.set(key, [...(this.facts.get(key) ?? []), fact]);
    });
  }

  complete(event: BeforeCompactEvent, modelId: string, prompt: string, maxTokens?: number): PiMessage {
    const known = modelId === event.model.name ? event.model : matchModel(modelId);
    if (!known)
      this.output.remark(`there are no prices for ${modelId}, so its calls are billed as ${event.model.name}.`);
    const input = estimateTokens(prompt);
    const size = event.callModel(input, {
      model: (known ?? event.model).name,
      maxTokens: typeof maxTokens === "number" && maxTokens >= 1 ? Math.floor(maxTokens) : undefined,
    });
    const output = size?.tokens ?? 0;
    const usage = {
      input: size ? input : 0,
      output,
      cacheRead: 0,
      cacheWrite: 0,
      totalTokens: size ? input + output : 0,
    };
    const answer = { role: "assistant", model: modelId, usage };
    if (!size) {
      this.output.remark(`a call to ${modelId} was rejected, because its prompt was too long.`);
      return { ...answer, content: [], stopReason: "error", errorMessage: `prompt is too long: ${input} tokens` };
    }
    const text = simulatedSummary(size.chars, this.writeDown(this.factsIn(prompt), size.tokens, event));
    return { ...answer, content: [{ type: "text", text }], stopReason: "stop" };
  }

  /** Its answer loses facts as any summary does. Asking again in one compaction changes no fact's luck. */
  private writeDown(shown: readonly number[], tokens: number, event: BeforeCompactEvent): string[] {
    const { conversation, assume, written } = this;
    const candidates = shown.map((fact) => {
      const last = written.get(fact);
      return { fact, times: last ? last.times - Number(last.by === event) : 0 };
    });
    const kept = luckOf(conversation).writtenDown(candidates, roomIn(tokens, assume), assume.fade, event.instructions);
    for (const { fact, times } of kept) written.set(fact, { times: times + 1, by: event });
    return kept.sort((a, b) => a.fact - b.fact).map(({ fact }) => conversation.facts[fact].text);
  }

  private factsIn(prompt: string): number[] {
    if (this.facts.size === 0) return [];
    const keys = new Set(["", ...(prompt.match(/\d+/g) ?? [])]);
    return [...keys]
      .flatMap((key) => this.facts.get(key) ?? [])
      .filter((fact) => prompt.includes(this.conversation.facts[fact].text));
  }
}
