import { CHARS } from "../../engine/measures.ts";
import { choice, flag, times } from "../../settings/param.ts";
import { defineBlock } from "../block.ts";
import type { Meter } from "../interfaces.ts";

export const estimateMeter = defineBlock({
  type: "estimate",
  title: "Estimate from characters",
  about: "Divides the characters by a constant and never asks the provider. LangChain does this; Cline calibrates it.",
  params: {
    charsPerToken: times("Characters a token", 4, "The divisor. The total is rounded up.", {
      min: 0.1,
      slider: [1, 6],
    }),
    scope: choice(
      "Counts",
      "request",
      { request: "The whole request", history: "History only" },
      "History leaves out the system prompt and tools.",
    ),
    calibrate: flag("Calibrate", false, "Scales the estimate up to the last reported prompt, by at most four times."),
  },
  create: ({ charsPerToken, scope, calibrate }): Meter => ({
    read({ live, lastPrompt }) {
      const system = scope === "request" ? live.system.chars : 0;
      const estimate = Math.ceil((system + live.sumNotes((note) => note.chars) + live.sum(CHARS)) / charsPerToken);
      return calibrate && lastPrompt !== null ? Math.min(4 * estimate, Math.max(estimate, lastPrompt)) : estimate;
    },
  }),
});
