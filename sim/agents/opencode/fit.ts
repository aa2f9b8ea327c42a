import { defineBlock } from "../../policy/block.ts";
import { chars, count, flag, tokens } from "../../settings/param.ts";
import { byModel, type Fit, type Fitting } from "../fitting.ts";

export const MOST_OUTPUT_TOKENS = 32_000;
const USUAL_RESERVED = 20_000;
/** Version 2 leaves the larger of these free, and keeps a fixed amount. */
const SECOND = { bufferShare: 0.15, leastBuffer: 16_000, keep: 15_000 };

const INPUT_LIMITS = [
  [/^gpt-(5\.[4-9]|6)(?!.*(mini|nano))/, 922_000],
  [/^gpt-5(?!.*spark)/, 272_000],
] as const;
const SYSTEM_TOKENS = [
  [/^claude/, 7900],
  [/codex/, 7120],
  [/^gpt-6/, 6300],
] as const;

/** The input limit that OpenCode's own catalogue gives a model, or 0. */
export const listedInputLimit = (name: string): number => byModel<number>(name, INPUT_LIMITS) ?? 0;

const PRUNE = {
  "mask.type": "old-results",
  "mask.unit": "tokens",
  "mask.protect": 40_000,
  "mask.skipTurns": 2,
  "mask.minimumGain": 20_001,
  "mask.placeholder": 33,
  "mask.point": "turnEnd",
};

const limit = (name: string, help: string) =>
  tokens(`limit.${name}`, 0, `${help} It is set for one model. 0 means unset.`, {
    optional: true,
    slider: [0, 1_000_000],
  });

export const opencodeAgent = defineBlock({
  type: "opencode",
  title: "OpenCode",
  about: "The settings of ~/.config/opencode/opencode.json, and what OpenCode does for each model.",
  params: {
    version: count("Version", 1, "Version 2 has another threshold and other keys.", { min: 1, max: 2 }),
    buffer: tokens(
      "compaction.buffer",
      0,
      "Version 2 compacts this far below the model's limit. 0 means 15% of it, and at least 16,000.",
      { optional: true, slider: [0, 900_000] },
    ),
    reserved: tokens(
      "compaction.reserved",
      USUAL_RESERVED,
      "Version 1 compacts this far below the model's input limit. A model without one ignores it.",
      { basic: true, slider: [0, 900_000] },
    ),
    preserve_recent_tokens: tokens(
      "compaction.preserve_recent_tokens",
      0,
      "Recent steps that a compaction keeps. 0 means a quarter of the threshold, from 2,000 to 15,000.",
      { optional: true, basic: true, slider: [0, 100_000] },
    ),
    prune: flag("compaction.prune", false, "Clears old results when a turn ends."),
    auto: flag("compaction.auto", true, "Whether it compacts without being asked."),
    max_bytes: chars("tool_output.max_bytes", 0, "Longer output is cut. 0 means 51,200.", {
      optional: true,
      slider: [0, 200_000],
    }),
    max_lines: count("tool_output.max_lines", 0, "The same in lines. 0 means 2,000.", {
      optional: true,
      slider: [0, 5000],
    }),
    context: limit("context", "Without an input limit, it compacts at this less the output limit."),
    input: limit("input", "The model's input limit."),
    output: limit("output", "The output that it asks for, up to 32,000."),
  },
  create:
    (values): Fit | null =>
    (model, untouched) => {
      const listed = untouched.window ? listedInputLimit(model.name) : 0;
      const input = values.input || listed;
      const output = Math.min(values.output || MOST_OUTPUT_TOKENS, MOST_OUTPUT_TOKENS);
      const window = input || values.context || model.window;
      const isSecond = values.version === 2;
      const changes: Fitting["changes"] = values.prune && !isSecond ? { ...PRUNE } : {};
      const buffer = values.buffer || Math.max(Math.floor(SECOND.bufferShare * window), SECOND.leastBuffer);
      const margin = isSecond ? buffer : input > 0 ? values.reserved : output;
      if (untouched.trigger) changes["trigger.margin"] = changes["cut.margin"] = margin;
      const keep = values.preserve_recent_tokens || (isSecond ? SECOND.keep : 0);
      if (keep > 0) changes["cut.atLeast"] = changes["cut.atMost"] = keep;
      if (isSecond) changes["summarizer.type"] = "live-prefix";
      // OpenAI's parts each carry an id as well.
      if (model.name.startsWith("gpt-")) changes["cut.json"] = 150;
      if (values.max_bytes > 0) changes["cap.size"] = values.max_bytes;
      if (values.max_lines > 0) changes["cap.lines"] = values.max_lines;
      if (!values.auto) Object.assign(changes, { "trigger.type": "never", "guard.onOverflow": "fail" });
      return {
        window,

        accepted: listed,
        systemTokens: byModel(model.name, SYSTEM_TOKENS) ?? 7600,
        requestedOutput: values.output > 0 ? output : undefined,
        changes,
      };
    },
});
