import { defineBlock } from "../../policy/block.ts";
import { chars, count, flag, tokens } from "../../settings/param.ts";
import { byModel, type Fit, type Fitting } from "../fitting.ts";

/** It compacts this far below its window. */
const CLAUDE_MARGIN = 33_000;
export const LEAST_COMPACT_WINDOW = 100_000;
/** Some models pass this size only if the larger window was asked for. */
export const USUAL_WINDOW = 200_000;
const OUTPUT_RESERVE = 20_000;
const [LEAST_OUTPUT, MOST_OUTPUT] = [4000, 128_000];

const WAITS_FOR_REJECTION = /^claude-\w+-4-5$/;
/** Their window of a million tokens must be asked for, and then they too wait for a rejection. */
const HELD_TO_200K = /^claude-\w+-4-6$/;
const SYSTEM_TOKENS = [
  [/^claude-(\w+-4-[0-7]|sonnet-5)$/, 21_500],
  [/^claude-fable/, 13_400],
  [/^claude-(haiku-5-5|opus-5)$/, 12_850],
] as const;

export const claudeCodeAgent = defineBlock({
  type: "claude-code",
  title: "Claude Code",
  about: "The settings of ~/.claude/settings.json, and what Claude Code does for each model.",
  params: {
    autoCompactWindow: tokens(
      "autoCompactWindow",
      0,
      "It compacts 33,000 tokens below this. Under 100,000, the model's default applies.",
      { optional: true, basic: true, slider: [0, 1_000_000] },
    ),
    bashOutputMaxChars: chars(
      "bashOutputMaxChars",
      0,
      "Longer shell output becomes a preview. It is held to between 4,000 and 128,000; 0 means 30,000.",
      { optional: true, basic: true, slider: [0, MOST_OUTPUT] },
    ),
    percent: count(
      "CLAUDE_AUTOCOMPACT_PCT_OVERRIDE",
      0,
      "Compacts at this percentage of the window less 20,000, which can be later than the default. 0 means unset.",
      { optional: true, max: 100 },
    ),
    autoCompactEnabled: flag("autoCompactEnabled", true, "Whether it compacts without being asked."),
    holdsTo200k: flag("CLAUDE_CODE_DISABLE_1M_CONTEXT", false, "Takes every model's window to be 200,000."),
  },
  create:
    ({ autoCompactWindow, bashOutputMaxChars, percent, autoCompactEnabled, holdsTo200k }): Fit | null =>
    ({ name, window }, untouched) => {
      const isSet = autoCompactWindow >= LEAST_COMPACT_WINDOW;
      const isHeld = holdsTo200k || (untouched.window && HELD_TO_200K.test(name));
      const most = Math.min(window, isHeld ? USUAL_WINDOW : window);
      const own = Math.min(isSet ? autoCompactWindow : window, most);
      const byPercent = percent > 0 ? Math.floor((percent / 100) * (own - OUTPUT_RESERVE)) : own;
      const changes: Fitting["changes"] = {};
      if (isSet || isHeld || percent > 0 || (untouched.trigger && !name.startsWith("claude-"))) {
        changes["trigger.ceiling"] = Math.max(1, Math.min(byPercent, own - CLAUDE_MARGIN));
        changes["trigger.lapsesFrom"] = 0;
      }
      const hasNoDefault = untouched.window ? WAITS_FOR_REJECTION.test(name) : HELD_TO_200K.test(name) && window >= 1e6;
      const waits = hasNoDefault && untouched.trigger && !isSet && !(holdsTo200k && window > USUAL_WINDOW);
      if (waits || !autoCompactEnabled) changes["trigger.type"] = "never";
      if (!autoCompactEnabled) changes["guard.onOverflow"] = "fail";
      if (bashOutputMaxChars > 0)
        changes["cap.size"] = Math.max(LEAST_OUTPUT, Math.min(MOST_OUTPUT, bashOutputMaxChars));
      return { window, systemTokens: byModel(name, SYSTEM_TOKENS) ?? 12_130, changes };
    },
});
