import { flag } from "../../settings/param.ts";
import { defineBlock } from "../block.ts";
import type { Meter } from "../interfaces.ts";

export const usageMeter = defineBlock({
  type: "usage",
  title: "Last reported usage",
  about:
    "Trusts the provider's count of the last request, and estimates when there is none. Pi, Codex and OpenCode do this.",
  params: {
    output: flag("Count the last answer", true, "Adds the output of the last request to its prompt."),
    newer: flag("Estimate newer messages", true, "Adds a quarter of the characters that arrived since."),
  },
  create: ({ output, newer }): Meter => ({
    read: (gauge) =>
      gauge.lastPrompt === null
        ? gauge.live.promptEstimate
        : gauge.lastPrompt + (output ? gauge.lastOutput : 0) + (newer ? gauge.newerEstimate : 0),
  }),
});
