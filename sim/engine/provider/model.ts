import { choice, count, flag, price, seconds, share, times, tokens, type ValuesOf } from "../../settings/param.ts";

export const modelParams = {
  window: tokens("Context window", 200_000, "The window that the agent believes it has.", {
    basic: true,
    min: 1,
    slider: [8_000, 1_000_000],
  }),
  listedWindow: tokens(
    "Listed window",
    0,
    "While the window is this, Claude Code, Codex and OpenCode use their own figures for the model.",
    { slider: [0, 1_100_000] },
  ),
  limit: tokens("Provider's limit", 200_000, "The size above which the provider rejects a request.", {
    min: 1,
    slider: [8_000, 1_100_000],
  }),
  overflow: choice(
    "The limit counts",
    "input",
    { input: "Input alone", "input-and-output": "Input plus the output asked for" },
    "What the provider holds against its limit.",
  ),
  requestedOutput: tokens("Output asked for", 4096, "The max_tokens of each request, where the limit counts it.", {
    slider: [0, 400_000],
  }),
  input: price("Input price", 0, "Uncached input.", { slider: [0, 20] }),
  output: price("Output price", 0, "Generated tokens.", { slider: [0, 100] }),
  cacheRead: price("Cache read price", 0, "Tokens read from the cache.", { slider: [0, 2] }),
  cacheWrite: price("Cache write price", 0, "Tokens written to the cache. 0 bills them as input.", { slider: [0, 25] }),
  longWrite: times("Long-lived write", 2, "A write with the long lifetime, as a multiple of the input price.", {
    slider: [1, 4],
  }),
  tierAbove: tokens("Dearer above", 0, "A larger prompt is billed whole at the tier's prices. 0 means no tier.", {
    slider: [0, 1_000_000],
  }),
  tierInput: times("Tier: prompt prices", 1, "Multiplies the input, read and write prices.", { slider: [1, 5] }),
  tierOutput: times("Tier: output price", 1, "Multiplies the output price.", { slider: [1, 5] }),
  prefillRate: count("Prefill speed", 0, "Prompt tokens a second on a local model, whose cost is time. 0 if hosted.", {
    assumed: true,
    slider: [0, 5000],
  }),
  cache: choice(
    "Cache",
    "entry",
    { entry: "Entries at breakpoints", block: "Blocks of the shared prefix", none: "No cache" },
    "How the provider finds a prefix that it has seen.",
  ),
  minimum: tokens("Smallest cached prefix", 1024, "A shorter prefix is billed as plain input.", { slider: [0, 8192] }),
  blockSize: tokens("Block size", 1, "A block cache rounds each hit down to a multiple of this.", {
    min: 1,
    slider: [1, 2048],
  }),
  lookback: count("Lookback", 20, "How many positions from the prompt's end an entry cache tries.", {
    min: 1,
    slider: [1, 100],
  }),
  answersArePositions: flag("Answers use up lookback", true, "Each block of an answer counts as a position."),
  cachesOutput: flag("Caches its own output", false, "An answer is readable from the cache in the next request."),
  lifetime: seconds("Cache lifetime", 300, "From the start of the last request that used it.", { slider: [0, 3600] }),
  longLifetime: seconds("Long cache lifetime", 3600, "The lifetime on request.", { slider: [0, 86_400] }),
  warmable: choice(
    "Pi can warm it",
    "never",
    { never: "Never", always: "Always", "without-thinking": "Only with thinking off" },
    "Warming needs a declared lifetime, and skips models that think on a budget.",
  ),
  scale: times("Token scale", 1, "The model's tokens for each o200k token of generated text.", {
    assumed: true,
    slider: [0.5, 2],
  }),
  userFraming: tokens("Framing of a user message", 4, "Added to generated text.", { assumed: true, slider: [0, 100] }),
  callFraming: tokens("Framing of a tool call", 57, "Added to generated text.", { assumed: true, slider: [0, 100] }),
  resultFraming: tokens("Framing of a result", 12, "Added to generated text.", { assumed: true, slider: [0, 100] }),
};

export type Model = ValuesOf<typeof modelParams> & {
  name: string;

  /** The agent's own instructions and tools, below which no generated system prompt falls. */
  leastSystem?: number;
};

export const cacheParams = {
  retention: choice(
    "Cache lifetime",
    "short",
    { short: "Standard (5 minutes on Claude)", long: "Long (1 hour on Claude)" },
    "The long lifetime survives a break, and its writes cost more.",
  ),
  warming: choice(
    "Keep the cache warm",
    "agent",
    { agent: "As the agent does", off: "Off", streaming: "While the agent works", idle: "While idle too" },
    "Pi resends the last request shortly before the cache expires, when that is likely to pay. By default it does so while idle too, and the other agents never do.",
  ),
  renewsSystem: flag("A hit renews the system entry", true, "Whether a long hit renews the shorter entry inside it.", {
    assumed: true,
  }),
  resetShare: share("Unexplained resets", 0, "The share of requests that find the cache empty, as after a restart.", {
    assumed: true,
  }),
};

export type CacheSettings = ValuesOf<typeof cacheParams>;

/** Seconds for which the cache keeps a prompt. */
export const lifetimeOf = (model: Model, retention: CacheSettings["retention"]): number =>
  retention === "long" ? model.longLifetime : model.lifetime;

export const isPriced = ({ input, output }: Model): boolean => input > 0 || output > 0;
export const bills = (model: Model): boolean => model.prefillRate === 0 && isPriced(model);
