import { modelKeys } from "../../engine/provider/model-ids.ts";
import { asText } from "../../logs/values.ts";
import type { Values } from "../dialect.ts";
import { type Dialect, thresholdsIn } from "../dialect.ts";
import { asJson, fileWith, keysOf, namesAt, type Row, valueAt } from "../keys.ts";
import { LEAST_COMPACT_WINDOW } from "./fit.ts";

const WINDOW = "agent.autoCompactWindow";
const OUTRANKED =
  "A window under modelSettings or in CLAUDE_CODE_AUTO_COMPACT_WINDOW outranks this one, so remove any.";
const OFF = { "1": false, true: false, "0": true, false: true };

const rowsFor = (models: readonly string[]): Row[] => [
  [WINDOW, "autoCompactWindow"],
  ...models.map((id): Row => [WINDOW, ["modelSettings", id, "autoCompactWindow"]]),
  [WINDOW, "env.CLAUDE_CODE_AUTO_COMPACT_WINDOW"],
  ["agent.percent", "env.CLAUDE_AUTOCOMPACT_PCT_OVERRIDE"],
  ["agent.bashOutputMaxChars", "bashOutputMaxChars"],
  ["agent.autoCompactEnabled", "autoCompactEnabled"],
  ["agent.autoCompactEnabled", "env.DISABLE_AUTO_COMPACT", OFF],
  ["cache.retention", "promptCacheTtl", { "5m": "short", "1h": "long" }],
];

export const claudeCode: Dialect = {
  agent: "claude-code",
  file: "~/.claude/settings.json",
  marks: [
    ...["autoCompactWindow", "autoCompactEnabled", "bashOutputMaxChars", "promptCacheTtl", "modelSettings"],
    ...["env", "permissions", "statusLine", "enabledPlugins"],
  ],
  reads: ["model", ...keysOf(rowsFor(["*"]))],
  namesModel: "model",
  read(file, { model }) {
    const own = namesAt(file, "modelSettings").filter((id) => modelKeys(id).includes(model.name));
    const values: Values = asText(valueAt(file, "model")).endsWith("[1m]") ? { "model.listedWindow": 0 } : {};
    return { rows: rowsFor(own), values };
  },
  offers: ({ model: { window, cache } }) => ({
    [WINDOW]: [window, ...thresholdsIn(window)].filter((size) => size >= LEAST_COMPACT_WINDOW),
    "agent.bashOutputMaxChars": [8000, 16_000, 60_000],
    "cache.retention": cache === "entry" ? ["short", "long"] : [],
  }),
  write: (changes) => asJson(fileWith(rowsFor([]), changes), WINDOW in changes ? OUTRANKED : ""),
};
