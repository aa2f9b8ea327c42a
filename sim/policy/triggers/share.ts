import { formatCount, formatPercent } from "../../format.ts";
import { flag, share, tokens } from "../../settings/param.ts";
import { defineBlock } from "../block.ts";
import type { Check, Trigger } from "../parts.ts";

export const shareTrigger = defineBlock({
  type: "share",
  title: "Share of the window",
  about:
    "Compacts on reaching a share of the window, less a margin, up to a ceiling. Codex and Gemini CLI use a share.",
  params: {
    share: share("Compact at", 0.8, "The share of the window.", { basic: true, slider: [0.05, 1] }),
    margin: tokens("Margin", 0, "Taken off that share.", { slider: [0, 100_000] }),
    ceiling: tokens("Ceiling", 0, "Compacts here however large the window is. 0 means no ceiling.", {
      slider: [0, 1_000_000],
    }),
    lapsesFrom: tokens(
      "Ceiling lapses from",
      0,
      "If the first prompt, or the first since a compaction, is this large, there is no ceiling. 0 means never.",
      { slider: [0, 1_000_000] },
    ),
    afterFirstPrompt: flag(
      "Ceiling above the first prompt",
      false,
      "The first prompt, or the first since a compaction, is added to the ceiling.",
    ),
    turnEndShare: share("At a turn's end", 0, "A lower share that applies after a final answer. 0 means the same."),
  },
  guarantees: ({ turnEndShare }) => (turnEndShare > 0 ? [] : ["only-at-threshold"]),
  create({ share, margin, ceiling: given, lapsesFrom, afterFirstPrompt, turnEndShare }): Trigger {
    const followsFirstPrompt = given > 0 && (lapsesFrom > 0 || afterFirstPrompt);
    let openedAfter = -1;
    let ceiling = given;
    const uncapped = (window: number): number => Math.floor(share * window) - margin;
    const threshold = (window: number): number =>
      ceiling > 0 ? Math.min(ceiling, uncapped(window)) : uncapped(window);
    const isDueAtTurnEnd = ({ point, tokens, window }: Check): boolean =>
      turnEndShare > 0 && point === "turnEnd" && tokens >= Math.floor(turnEndShare * window);
    return {
      threshold,
      fires(check) {
        if (followsFirstPrompt && openedAfter !== check.compactions && check.reported) {
          const first = check.reported.promptTokens;
          openedAfter = check.compactions;
          ceiling = lapsesFrom > 0 && first >= lapsesFrom ? 0 : given + (afterFirstPrompt ? first : 0);
        }
        return check.tokens >= threshold(check.window) || isDueAtTurnEnd(check);
      },
      setAlarm(alarm, view, meter) {
        const { window, compactions } = view;
        if (followsFirstPrompt && openedAfter !== compactions) alarm.now();
        const atTurnEnd = turnEndShare > 0 ? Math.floor(turnEndShare * window) : Number.POSITIVE_INFINITY;
        meter.alarmAt(Math.min(threshold(window), atTurnEnd), alarm, view);
      },
      explain({ tokens, window }) {
        if (tokens < threshold(window))
          return `${formatCount(tokens)} ≥ ${formatPercent(turnEndShare)} of ${formatCount(window)} at a turn's end`;
        if (threshold(window) < uncapped(window))
          return `${formatCount(tokens)} ≥ the ceiling of ${formatCount(ceiling)}`;
        const part = share === 1 ? "" : `${formatPercent(share)} of `;
        return `${formatCount(tokens)} ≥ ${part}${formatCount(window)}${margin > 0 ? ` − ${formatCount(margin)}` : ""}`;
      },
    };
  },
});
