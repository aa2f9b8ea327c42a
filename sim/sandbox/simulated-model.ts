import type { Conversation } from "../conversation/conversation.ts";
import { estimateTokens } from "../conversation/estimate.ts";
import type { LossAssumptions } from "../engine/assumptions.ts";
import type { Model } from "../engine/provider/model.ts";
import { matchModel } from "../engine/provider/model-ids.ts";
import type { BeforeCompactEvent } from "../policy/parts.ts";
import { SummaryWriter } from "../policy/trimmer/summary-writer.ts";
import type { Output } from "./output.ts";
import type { PiMessage, PiModel } from "./protocol.ts";

// An assumption: extensions read it only to size their own request.
const MAX_OUTPUT_TOKENS = 32_000;

export function piModel({ name, window }: Model, provider = "simulated", id = name): PiModel {
  return { id, name: id, provider, contextWindow: window, maxTokens: MAX_OUTPUT_TOKENS };
}

/** Answers an extension's calls to a model, and has the engine bill them. */
export class SimulatedModel {
  private readonly writer: SummaryWriter;

  constructor(
    conversation: Conversation,
    assume: LossAssumptions,
    private readonly output: Output,
  ) {
    this.writer = new SummaryWriter(conversation, assume);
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
    const text = this.writer.write(prompt, size, event, event.instructions);
    return { ...answer, content: [{ type: "text", text }], stopReason: "stop" };
  }
}
