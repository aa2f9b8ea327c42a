import type { LogRequest } from "../log.ts";
import { asAmount, asCount, asFields, asText, type Fields } from "../values.ts";

/** Anthropic counts uncached input apart from the cache. */
export function anthropicRequest(usage: Fields, model: unknown): LogRequest {
  return {
    input: asCount(usage.input_tokens),
    cacheRead: asCount(usage.cache_read_input_tokens),
    cacheWrite: asCount(usage.cache_creation_input_tokens),
    output: asCount(usage.output_tokens),
    model: asText(model) || null,
    cost: null,
    cacheWrite1h: asAmount(asFields(usage.cache_creation).ephemeral_1h_input_tokens),
  };
}

/** OpenAI, and those who follow it, count the whole prompt with the cached part inside. */
export function wholePromptRequest(
  counts: Record<"prompt" | "cacheRead" | "cacheWrite" | "output", unknown>,
  model: unknown,
): LogRequest {
  const cacheRead = asCount(counts.cacheRead);
  const cacheWrite = asCount(counts.cacheWrite);
  return {
    input: Math.max(0, asCount(counts.prompt) - cacheRead - cacheWrite),
    cacheRead,
    cacheWrite,
    output: asCount(counts.output),
    model: asText(model) || null,
    cost: null,
    cacheWrite1h: null,
  };
}
