import { defineBlock } from "../../policy/block.ts";
import { chars, share } from "../../settings/param.ts";
import type { Fit, Fitting } from "../fitting.ts";

export const geminiCliAgent = defineBlock({
  type: "gemini-cli",
  title: "Gemini CLI",
  about: "The settings of ~/.gemini/settings.json, and what Gemini CLI does for each model.",
  params: {
    compressionThreshold: share(
      "model.compressionThreshold",
      0,
      "It compacts at this share of the window. 0 means a half.",
      { optional: true, basic: true },
    ),
    truncateToolOutputThreshold: chars(
      "tools.truncateToolOutputThreshold",
      0,
      "Longer shell output loses its middle. 0 means 40,000.",
      { optional: true, basic: true, slider: [0, 200_000] },
    ),
  },
  create:
    ({ compressionThreshold, truncateToolOutputThreshold }): Fit | null =>
    ({ name, window }) => {
      const changes: Fitting["changes"] = {};
      if (compressionThreshold > 0) changes["trigger.share"] = compressionThreshold;
      if (truncateToolOutputThreshold > 0) changes["cap.size"] = truncateToolOutputThreshold;
      const isNewest = name.startsWith("gemini-4");
      if (isNewest) changes["summarizer.model"] = "gemini-3.1-pro-preview";
      return { window, systemTokens: isNewest ? 10_200 : 11_400, changes };
    },
});
