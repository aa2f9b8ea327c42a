import claudeHaiku55 from "../../presets/models/claude-haiku-5-5.json" with { type: "json" };
import claudeOpus45 from "../../presets/models/claude-opus-4-5.json" with { type: "json" };
import claudeOpus55 from "../../presets/models/claude-opus-5-5.json" with { type: "json" };
import claudeSonnet45 from "../../presets/models/claude-sonnet-4-5.json" with { type: "json" };
import claudeSonnet55 from "../../presets/models/claude-sonnet-5-5.json" with { type: "json" };
import deepseekV4Pro from "../../presets/models/deepseek-v4-pro.json" with { type: "json" };
import gemini31ProPreview from "../../presets/models/gemini-3.1-pro-preview.json" with { type: "json" };
import gemini4Argon from "../../presets/models/gemini-4-argon.json" with { type: "json" };
import gpt55 from "../../presets/models/gpt-5.5.json" with { type: "json" };
import gpt62Sol from "../../presets/models/gpt-6.2-sol.json" with { type: "json" };
import local32k from "../../presets/models/local-32k.json" with { type: "json" };

/** In the order listed; the first is the default. */
export const MODEL_FILES = [
  claudeOpus45,
  claudeOpus55,
  claudeSonnet55,
  claudeHaiku55,
  claudeSonnet45,
  gpt62Sol,
  gpt55,
  gemini4Argon,
  gemini31ProPreview,
  deepseekV4Pro,
  local32k,
];
