import { defineBlock } from "../../policy/block.ts";
import { choice, count, tokens } from "../../settings/param.ts";
import { byModel, type Fit, type Fitting } from "../fitting.ts";

/** The part of its window that Codex reports, in its logs too. */
const USABLE = 0.95;
const NOTICE_CHARS = 200;
export const USUAL_OUTPUT_TOKENS = 10_000;

/** Newer models call tools from a script, whose output is allowed a fifth more. */
const scripted = { most: 872_000, outputChars: 4.8 };
const MODELS = [
  [/^gpt-6\.(2-sol|1-sol|1-terra)$/, { ...scripted, window: 500_000, systemTokens: 14_220 }],
  [/^gpt-6/, { ...scripted, window: 272_000, systemTokens: 12_470 }],
  [/^gpt-5\.6/, { ...scripted, window: 272_000, systemTokens: 11_600 }],
  [/^gpt-5/, { window: 272_000, most: 272_000, outputChars: 4, systemTokens: 7510 }],
] as const;

/** The largest window that Codex lets a model have. */
export const capOf = (name: string): number =>
  byModel<{ most: number }>(name, MODELS)?.most ?? Number.POSITIVE_INFINITY;

export const codexAgent = defineBlock({
  type: "codex",
  title: "Codex CLI",
  about: "The settings of ~/.codex/config.toml, and what Codex does for each model.",
  params: {
    model_auto_compact_token_limit: tokens(
      "model_auto_compact_token_limit",
      0,
      "It compacts here, or at 90% of its window if that is less. 0 means unset.",
      { optional: true, basic: true, slider: [0, 800_000] },
    ),
    model_auto_compact_token_limit_scope: choice(
      "model_auto_compact_token_limit_scope",
      "total",
      { total: "The whole prompt", body_after_prefix: "What follows the first prompt" },
      "What is counted against that limit.",
    ),
    tool_output_token_limit: tokens(
      "tool_output_token_limit",
      0,
      "Longer output loses its middle. 0 means 10,000, which is also the most that the shell returns.",
      { optional: true, basic: true, slider: [0, USUAL_OUTPUT_TOKENS] },
    ),
    model_context_window: tokens("model_context_window", 0, "Held to the most that the model allows. 0 means unset.", {
      optional: true,
      slider: [0, 1_000_000],
    }),
    model_post_turn_compact_threshold_percent: count(
      "model_post_turn_compact_threshold_percent",
      0,
      "Also compacts after a final answer, from this percentage of 95% of the window. 0 means never.",
      { optional: true, max: 100 },
    ),
  },
  create:
    (values): Fit | null =>
    (model, untouched) => {
      const known = byModel<{ window: number; most: number; outputChars: number; systemTokens: number }>(
        model.name,
        MODELS,
      );
      const isUsual = known && (untouched.window || model.window === Math.floor(USABLE * known.window));
      const usual = isUsual ? known.window : model.window;
      const window = Math.min(values.model_context_window || usual, Math.max(usual, capOf(model.name)));
      const changes: Fitting["changes"] = {};
      if (values.model_auto_compact_token_limit > 0) changes["trigger.ceiling"] = values.model_auto_compact_token_limit;
      changes["trigger.afterFirstPrompt"] = values.model_auto_compact_token_limit_scope === "body_after_prefix";
      if (values.tool_output_token_limit > 0) {
        const allowed = Math.floor(values.tool_output_token_limit * (known?.outputChars ?? 4));
        changes["cap.size"] = Math.min(allowed, 4 * USUAL_OUTPUT_TOKENS) + NOTICE_CHARS;
      }
      if (values.model_post_turn_compact_threshold_percent > 0) {
        changes["timing.turnEnd"] = true;
        changes["trigger.turnEndShare"] = (USABLE * values.model_post_turn_compact_threshold_percent) / 100;
      }
      return { window, accepted: isUsual ? known.most : 0, systemTokens: known?.systemTokens ?? 9100, changes };
    },
});
