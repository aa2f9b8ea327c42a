import { TOKENS } from "../../engine/measures.ts";
import { flag, tokens } from "../../settings/param.ts";
import { defineBlock } from "../block.ts";
import type { Summarizer } from "../parts.ts";
import { outputParams, outputTokens } from "./length.ts";

export const livePrefixSummarizer = defineBlock({
  type: "live-prefix",
  title: "The live request, plus an instruction",
  about:
    "Asks for the summary at the end of the conversation itself, so the call can read the cache. Claude Code does this.",
  params: {
    ...outputParams,
    instructions: tokens("Instructions", 300, "The message that asks for the summary.", { slider: [0, 2000] }),
    tools: flag("Same tools", true, "Tools come first in a prompt, so a call without them misses the cache."),
    kept: flag("Send the kept messages too", true, "Claude Code leaves them out."),
  },
  guarantees: ({ tools }) => (tools ? [] : ["fresh-call"]),
  create: (values): Summarizer => ({
    model: values.model,
    plan({ live, firstKept }) {
      const output = outputTokens(values, live);
      const call = {
        input: live.promptTokens - (values.kept ? 0 : live.sum(TOKENS, firstKept)) + values.instructions,
        output,
        extends: values.tools ? ("live" as const) : null,
      };
      return { calls: [call], tokens: output, fileListChars: 0, reach: { resultChars: null, from: 0 } };
    },
  }),
});
