import { modelKeys } from "../../engine/provider/catalog.ts";
import { asText } from "../../logs/values.ts";
import { withSetting } from "../../scenario/settings.ts";
import { type Dialect, thresholdsIn } from "../dialect.ts";
import { asJson, fileWith, keysOf, namesAt, type Row, valueAt, withNamedModel, withRows } from "../keys.ts";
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
  apply(given, file, index) {
    const model = valueAt(file, "model");
    const named = withNamedModel(given, model);
    if (asText(model).endsWith("[1m]")) named.scenario = withSetting(named.scenario, "model.listedWindow", 0);
    const own = namesAt(file, "modelSettings").filter((id) => modelKeys(id).includes(named.scenario.model.name));
    return withRows(named, index, this.agent, file, rowsFor(own));
  },
  offers: ({ model: { window, cache } }) => ({
    [WINDOW]: [window, ...thresholdsIn(window)].filter((size) => size >= LEAST_COMPACT_WINDOW),
    "agent.bashOutputMaxChars": [8000, 16_000, 60_000],
    "cache.retention": cache === "entry" ? ["short", "long"] : [],
  }),
  write: (changes) => asJson(fileWith(rowsFor([]), changes), WINDOW in changes ? OUTRANKED : ""),
};
