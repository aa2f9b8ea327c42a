import { type Dialect, thresholdsIn } from "../dialect.ts";
import { fileWith, type Row } from "../keys.ts";
import { codexAgent } from "./fit.ts";

const NAMES = Object.keys(codexAgent.params);
const ROWS = NAMES.map((name): Row => [`agent.${name}`, name]);

export const codex: Dialect = {
  agent: "codex",
  file: "~/.codex/config.toml",
  marks: [...NAMES, "model_provider", "model_reasoning_effort", "approval_policy", "sandbox_mode", "projects"],
  reads: ["model", ...NAMES],
  namesModel: "model",
  isToml: true,
  read: () => ({ rows: ROWS }),
  offers: ({ model }) => ({
    "agent.model_auto_compact_token_limit": thresholdsIn(model.window).filter((size) => size <= 0.9 * model.window),
    "agent.tool_output_token_limit": [2000, 4000],
  }),
  write: (changes) => ({
    values: fileWith(ROWS, changes),
    note: "It goes above the first [table], in place of any lines with the same names.",
  }),
};
