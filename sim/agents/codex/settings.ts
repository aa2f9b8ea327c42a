import { formatCount } from "../../format.ts";
import { type Dialect, thresholdsIn } from "../dialect.ts";
import { fileWith, type Row } from "../keys.ts";
import { capOf, codexAgent, USUAL_OUTPUT_TOKENS } from "./fit.ts";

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
  unheeded: ({ policy: { agent }, model: { name, window } }) => ({
    "agent.model_context_window":
      Number(agent.model_context_window) > window && `Codex holds ${name} to its cap of ${formatCount(window)}`,
    "agent.model_auto_compact_token_limit":
      Number(agent.model_auto_compact_token_limit) > 0.9 * window &&
      `it is held to 90% of the window of ${formatCount(window)}${window < capOf(name) ? ", which model_context_window raises" : ""}`,
    "agent.tool_output_token_limit":
      Number(agent.tool_output_token_limit) > USUAL_OUTPUT_TOKENS &&
      `the shell returns at most ${formatCount(USUAL_OUTPUT_TOKENS)} tokens`,
  }),
  offers: ({ model }) => ({
    "agent.model_auto_compact_token_limit": thresholdsIn(model.window).filter((size) => size <= 0.9 * model.window),
    "agent.tool_output_token_limit": [2000, 4000],
  }),
  write: (changes) => ({
    values: fileWith(ROWS, changes),
    note: "It goes above the first [table], in place of any lines with the same names.",
  }),
};
