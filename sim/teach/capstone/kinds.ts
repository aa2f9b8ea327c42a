import type { Fix } from "../../settings/param.ts";
import type { Dice } from "../questions/question.ts";
import type { Cause } from "./causes.ts";

/** What users say. Several causes share each complaint, which is named by the figure that it is about. */
export const COMPLAINTS = {
  compactions: [
    "It keeps stopping to compact. I spend more time waiting than working.",
    "Every time I look up, it says “Compacting…” again.",
    "It compacts, does a little work, and compacts again. Is that normal?",
  ],
  rejected: [
    "I keep getting “prompt is too long”. I thought compaction was there to prevent that.",
    "Auto-compaction is on, and the provider still refuses some of my requests.",
    "It was working away, and then the API came back with an error about length.",
  ],
  bill: [
    "Nothing fails, but my bill is far higher than my colleague's for the same work.",
    "It works well. Then I saw what one session costs.",
    "Finance has asked why my sessions cost so much more than the rest of the team's.",
  ],
};
export type Complaint = keyof typeof COMPLAINTS;

type Between = Dice["between"];

interface Kind {
  complaint: Complaint;
  /** What mends it, in words. */
  remedy: string;
  /** The settings that break a sound set-up with this window, and one mend. */
  draw(between: Between, window: number): { broken: Fix; mend: Fix };
}

const shareOf = (window: number, share: number): number => Math.round((window * share) / 1000) * 1000;

/** From the failures that users of real agents have reported. */
export const KINDS: Record<Cause, Kind> = {
  reserve: {
    complaint: "compactions",
    remedy: "Make the reserve a small part of this window.",
    draw: (between, window) => ({
      broken: { "trigger.reserve": window + between(8000, 100_000, 4000) },
      mend: { "trigger.reserve": 16_000 },
    }),
  },
  floor: {
    complaint: "compactions",
    remedy: "Keep less, so that a compaction leaves about half of the threshold free.",
    draw: (between, window) => ({
      broken: { "cut.keep": shareOf(window - 16_000, between(0.68, 0.8, 0.01)) },
      mend: { "cut.keep": shareOf(window, 0.16) },
    }),
  },
  dense: {
    complaint: "compactions",
    remedy: "Divide the budget by the gap between the provider's count and the estimate.",
    draw: (between, window) => ({
      broken: {
        "conversation.cjk": 1,
        "conversation.resultSize": 0.6,
        "cut.keep": shareOf(window - 16_000, between(0.3, 0.36, 0.01)),
      },
      mend: { "cut.keep": shareOf(window, 0.09) },
    }),
  },
  growing: {
    complaint: "bill",
    remedy: "Rewrite the summary to a fixed length each time.",
    draw: (between, window) => ({
      broken: { "summarizer.growth": shareOf(window, between(0.07, 0.1, 0.01)), "conversation.turns": 20 },
      mend: { "summarizer.accumulates": false },
    }),
  },
  retained: {
    complaint: "compactions",
    remedy: "Give old user messages a small budget.",
    draw: (between, window) => ({
      broken: {
        "retain.userTokens": shareOf(window - 16_000, between(0.3, 0.4, 0.01)),
        "conversation.pastes": 25,
        "conversation.pasteSize": 2,
        "conversation.turns": 20,
      },
      mend: { "retain.userTokens": 2000 },
    }),
  },
  allowance: {
    complaint: "rejected",
    remedy: "Reserve the output asked for, and room for one more step.",
    draw(between) {
      const output = between(24_000, 32_000, 4000);
      return {
        broken: { "model.overflow": "input-and-output", "model.requestedOutput": output },
        mend: { "trigger.reserve": output + 8000 },
      };
    },
  },
  unchecked: {
    complaint: "rejected",
    remedy: "Check the trigger between steps.",
    draw: (between) => ({
      broken: { "timing.afterStep": false, "conversation.turns": 4, "conversation.minSteps": between(40, 55) },
      mend: { "timing.afterStep": true },
    }),
  },
  oversized: {
    complaint: "rejected",
    remedy: "Cut long results as they arrive, but not so short that the model misses what it needs.",
    draw: (between) => ({
      broken: { "cap.size": between(600_000, 1_000_000, 100_000), "conversation.logVolume": between(8, 14) },
      mend: { "cap.size": 40_000 },
    }),
  },
  masking: {
    complaint: "bill",
    remedy: "Mask in large batches, or not at all.",
    draw: (between) => ({
      broken: { "mask.type": "old-results", "mask.protect": between(15, 30, 5), "mask.every": between(1, 2) },
      mend: { "mask.every": 40 },
    }),
  },
  breaks: {
    complaint: "bill",
    remedy: "Use the long cache lifetime, which outlasts these breaks.",
    draw: (between) => ({
      broken: {
        "conversation.idle": between(6, 9),
        "conversation.turns": between(36, 44),
        "conversation.spanLength": 0.1,
        "conversation.minSteps": 0,
        "cache.retention": "short",
      },
      mend: { "cache.retention": "long" },
    }),
  },
  late: {
    complaint: "bill",
    remedy: "Compact long before this window is full: a large reserve does that.",
    draw: (between) => ({
      broken: {
        window: 1_000_000,
        "conversation.resultSize": between(3, 4),
        "conversation.turns": 28,
        "cut.keep": 40_000,
      },
      mend: { "trigger.reserve": 850_000 },
    }),
  },
};

/** A sound set-up. */
export function drawSound(between: Between): Fix & { window: number } {
  const window = between(64_000, 96_000, 8000);

  return {
    window,
    "conversation.turns": between(12, 15),
    "conversation.minSteps": 9,
    "conversation.spanLength": 0.4,
    "conversation.idle": 0.3,
    "conversation.systemTokens": between(3000, 6000, 500),
    "trigger.reserve": between(14_000, 18_000, 1000),
    "cut.keep": shareOf(window, between(0.12, 0.2, 0.01)),
    "summarizer.size": between(1500, 2500, 100),
    "cap.size": between(30_000, 50_000, 5000),
  };
}
