import { sumOf } from "../../sum.ts";
import type { Call } from "../replay.ts";
import { asAmount, asFields, asText, isFields, valueAt } from "../values.ts";

const LONGEST_QUOTE = 20;

/**
 * Where a format keeps each figure: a path, or several whose values add up. It has either `input`, the uncached part,
 * or `prompt`, which has the cached part inside.
 */
export type UsageNames = Partial<
  Record<"input" | "prompt" | "cacheRead" | "cacheWrite" | "cacheWrite1h" | "output" | "cost", string | string[]>
>;

const ANTHROPIC: UsageNames = {
  input: "input_tokens",
  cacheRead: "cache_read_input_tokens",
  cacheWrite: "cache_creation_input_tokens",
  cacheWrite1h: "cache_creation.ephemeral_1h_input_tokens",
  output: "output_tokens",
};
const CHAT: UsageNames = {
  prompt: "prompt_tokens",
  cacheRead: "prompt_tokens_details.cached_tokens",
  cacheWrite: "prompt_tokens_details.cache_write_tokens",
  output: "completion_tokens",
  cost: "cost",
};
const RESPONSES: UsageNames = {
  prompt: "input_tokens",
  cacheRead: "input_tokens_details.cached_tokens",
  cacheWrite: "input_tokens_details.cache_write_tokens",
  output: "output_tokens",
};

const quoted = (value: unknown): string => JSON.stringify(value).slice(0, LONGEST_QUOTE);

/** A field that is absent counts as nothing. One that is there and is no number is named in `junk`. */
export function readUsage(usage: unknown, names: UsageNames, model: unknown): Call {
  let junk = usage === undefined || usage === null || isFields(usage) ? undefined : `usage is ${quoted(usage)}`;
  // Providers write null for a cache that was not used. For the prompt or the output, it is a count that was lost.
  const isNeeded = (path: string): boolean => [names.input, names.prompt, names.output].flat().includes(path);
  const amountAt = (path: string): number | null => {
    const value = valueAt(usage, path);
    const amount = asAmount(value);
    if (amount === null && value !== undefined && (value !== null || isNeeded(path)))
      junk ??= `${path} is ${quoted(value)}`;
    return amount;
  };
  const amount = (paths: string | string[] = []): number | null =>
    typeof paths === "string"
      ? amountAt(paths)
      : paths.length === 0
        ? null
        : sumOf(paths, (path) => amountAt(path) ?? 0);
  const count = (paths?: string | string[]): number => Math.round(amount(paths) ?? 0);
  const [cacheRead, cacheWrite] = [count(names.cacheRead), count(names.cacheWrite)];
  const call: Call = {
    input: names.prompt ? Math.max(0, count(names.prompt) - cacheRead - cacheWrite) : count(names.input),
    cacheRead,
    cacheWrite,
    output: count(names.output),
    model: asText(model) || null,
    cost: amount(names.cost),
    cacheWrite1h: amount(names.cacheWrite1h),
  };
  if (junk) call.junk = junk;
  return call;
}

/** The usage of Anthropic's API or of either of OpenAI's, or of a gateway that mixes their fields. */
export function apiCall(usage: unknown, model: unknown): Call {
  const fields = asFields(usage);
  const names = "prompt_tokens" in fields ? CHAT : "input_tokens_details" in fields ? RESPONSES : ANTHROPIC;
  const either = (part: "cacheRead" | "cacheWrite") =>
    (valueAt(usage, String(names[part])) == null ? ANTHROPIC : names)[part];
  const mixed =
    names === ANTHROPIC ? names : { ...names, cacheRead: either("cacheRead"), cacheWrite: either("cacheWrite") };
  const call = readUsage(usage, mixed, model);
  const service = fields.speed === "fast" ? "fast" : asText(fields.service_tier);
  call.service = serviceNamed(service);
  if (fields.inference_geo === "us") call.isRegional = true;
  return call;
}

/** `undefined` for the standard service, by any of its names. */
export const serviceNamed = (name: unknown): string | undefined =>
  /^(|standard|default|auto)$/.test(asText(name)) ? undefined : asText(name).slice(0, LONGEST_QUOTE);

const DEEPEST_USAGE = 4;
const USAGE_KEY = /^(usage|tokens|\w*(input|output|prompt|completion)_?tokens|\w*_usage|usageMetadata)$/i;
const hasCount = (value: unknown): boolean =>
  isFields(value) ? Object.values(value).some((each) => typeof each === "number" && each > 0) : Number(value) > 0;

/** Whether a record of any shape seems to say what a call used. */
export function carriesUsage(value: unknown, depth = DEEPEST_USAGE): boolean {
  if (depth === 0 || typeof value !== "object" || value === null) return false;
  return Object.entries(value).some(
    ([key, each]) =>
      (USAGE_KEY.test(key) && (key !== "tokens" || isFields(each)) && hasCount(each)) || carriesUsage(each, depth - 1),
  );
}
