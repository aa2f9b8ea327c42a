import { TOKENS } from "../../engine/measures.ts";
import type { ModelCall } from "../../engine/provider/provider.ts";
import { count, tokens } from "../../settings/param.ts";
import { defineBlock } from "../block.ts";
import type { Summarizer } from "../parts.ts";
import { outputParams, outputTokens } from "./length.ts";

export const otherSystemSummarizer = defineBlock({
  type: "other-system",
  title: "Fresh call, whole messages",
  about:
    "Sends the old messages whole under another system prompt. Gemini CLI does, then asks again to check its draft.",
  params: {
    ...outputParams,
    instructions: tokens("Instructions", 800, "The summarizer's system prompt.", { assumed: true, slider: [0, 2000] }),
    passes: count("Passes", 1, "Each further pass repeats the call with the draft added.", { min: 1, max: 5 }),
  },
  guarantees: () => ["fresh-call"],
  create: (values): Summarizer => ({
    model: values.model,
    plan({ live, from, firstKept }) {
      const output = outputTokens(values, live);
      const input = values.instructions + live.context.noteTokens + live.sum(TOKENS, from, firstKept);
      const calls = Array.from(
        { length: values.passes },
        (_, pass): ModelCall => ({
          input: input + pass * output,
          output,
          extends: pass > 0 ? "previous-call" : null,
        }),
      );
      return { calls, tokens: output, fileListChars: 0, reach: { resultChars: null, from: 0 } };
    },
  }),
});
