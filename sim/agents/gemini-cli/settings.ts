import type { Dialect } from "../dialect.ts";
import { fileWith, keysOf, type Row } from "../keys.ts";

const ROWS: Row[] = [
  ["agent.compressionThreshold", "model.compressionThreshold"],
  ["agent.truncateToolOutputThreshold", "tools.truncateToolOutputThreshold"],
];

export const geminiCli: Dialect = {
  agent: "gemini-cli",
  file: "~/.gemini/settings.json",
  marks: ["model.compressionThreshold", "tools.truncateToolOutputThreshold", "security", "general", "ui", "ide"],
  reads: ["model.name", ...keysOf(ROWS)],
  namesModel: "model.name",
  read: () => ({ rows: ROWS }),
  offers: () => ({
    "agent.compressionThreshold": [0.8, 0.7, 0.6, 0.5, 0.4, 0.3, 0.25, 0.2, 0.18, 0.15, 0.12, 0.1, 0.08],
    "agent.truncateToolOutputThreshold": [8000, 16_000],
  }),
  write: (changes) => ({ values: fileWith(ROWS, changes), note: "" }),
};
