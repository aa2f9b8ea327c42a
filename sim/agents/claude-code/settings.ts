import { listedModel } from "../../engine/provider/listed-models.ts";
import type { Model } from "../../engine/provider/model.ts";
import { modelKeys } from "../../engine/provider/model-ids.ts";
import { formatCount } from "../../format.ts";
import { asText } from "../../logs/values.ts";
import type { Dialect, Values } from "../dialect.ts";
import { thresholdsIn } from "../dialect.ts";
import type { Row, Taken } from "../keys.ts";
import { fileWith, keysOf, merged, namesAt, stepsOf, valueAt, whenOn } from "../keys.ts";
import { LEAST_COMPACT_WINDOW, USUAL_WINDOW } from "./fit.ts";

const WINDOW = "agent.autoCompactWindow";
const ENABLED = "agent.autoCompactEnabled";
const RETENTION = "cache.retention";
const OUTRANKED =
  "A window under modelSettings or in CLAUDE_CODE_AUTO_COMPACT_WINDOW outranks this one, so remove any.";
const LIFETIMES = { "5m": "short", "1h": "long" };

/** As version 2.1.358 resolves them. */
const ALIASES = new Map([
  ...["opus", "default", "best"].map((alias) => [alias, "claude-opus-5-6"] as const),
  ...["sonnet", "opusplan"].map((alias) => [alias, "claude-sonnet-5-6"] as const),
  ["haiku", "claude-haiku-5-5"],
  ["fable", "claude-fable-5-2"],
]);

const orAuto: Taken = (size) => (size === "auto" ? 0 : size);
/** Unlike the setting, a variable that is too small is raised. */
const raised: Taken = (size) =>
  Number(size) > 0 ? Math.max(Number(size), LEAST_COMPACT_WINDOW) : size === "auto" ? undefined : size;

const rowsFor = (models: readonly string[], isSubAgent = false): Row[] => [
  [WINDOW, "autoCompactWindow", orAuto],
  ...models.map((id): Row => [WINDOW, ["modelSettings", id, "autoCompactWindow"], orAuto]),
  [WINDOW, "env.CLAUDE_CODE_AUTO_COMPACT_WINDOW", raised],
  ["agent.percent", "env.CLAUDE_AUTOCOMPACT_PCT_OVERRIDE"],
  ["agent.holdsTo200k", "env.CLAUDE_CODE_DISABLE_1M_CONTEXT", whenOn(true)],
  ["agent.bashOutputMaxChars", "bashOutputMaxChars"],
  ["agent.bashOutputMaxChars", "env.BASH_MAX_OUTPUT_LENGTH"],
  [ENABLED, "autoCompactEnabled"],
  [ENABLED, "env.DISABLE_AUTO_COMPACT", whenOn(false)],
  [ENABLED, "env.DISABLE_COMPACT", whenOn(false)],
  [RETENTION, "env.ENABLE_PROMPT_CACHING_1H", whenOn("long")],
  [RETENTION, isSubAgent ? "subagentPromptCacheTtl" : "promptCacheTtl", LIFETIMES],
  [RETENTION, `env.CLAUDE_CODE_${isSubAgent ? "SUBAGENT_" : ""}PROMPT_CACHE_TTL`, LIFETIMES],
  [RETENTION, "env.FORCE_PROMPT_CACHING_5M", whenOn("short")],
];

const namedModel = (file: object, written = valueAt(file, "model")): string =>
  asText(valueAt(file, "env.ANTHROPIC_MODEL")) || asText(written);
const resolved = (id: string): string => ALIASES.get(modelKeys(id)[0]) ?? id;
const sectionsFor = (file: object, { name }: Model): string[] =>
  namesAt(file, "modelSettings").filter((id) => modelKeys(resolved(id)).includes(name));
const isVariable = ([, key]: Row): boolean => stepsOf(key)[0] === "env";

export const claudeCode: Dialect = {
  agent: "claude-code",
  file: "~/.claude/settings.json",
  marks: [
    ...["autoCompactWindow", "autoCompactEnabled", "bashOutputMaxChars", "promptCacheTtl", "subagentPromptCacheTtl"],
    ...["modelSettings", "env", "permissions", "statusLine", "enabledPlugins"],
  ],
  reads: ["model", "env.ANTHROPIC_MODEL", ...keysOf([...rowsFor(["*"]), ...rowsFor([], true)])],
  namesModel: "model",
  modelIn: (file) => resolved(namedModel(file)) || undefined,
  turnsOn: { [ENABLED]: true },

  read(file, { model, isNamed, written, isSubAgent }) {
    const id = namedModel(file, written);
    // A log stays on its own model, whose window is not widened by asking for another's.
    const isOther = isNamed && listedModel(resolved(id))?.name !== model.name;
    const values: Values = id.endsWith("[1m]") && !isOther ? { "model.listedWindow": 0 } : {};
    return { rows: rowsFor(sectionsFor(file, model), isSubAgent), values };
  },

  unheeded({ policy: { agent }, model }) {
    const size = Number(agent.autoCompactWindow);
    const most = agent.holdsTo200k ? Math.min(USUAL_WINDOW, model.window) : model.window;
    const isIgnored = size > 0 && size < LEAST_COMPACT_WINDOW;
    return {
      [WINDOW]:
        (!agent.autoCompactEnabled && "compaction is off") ||
        (isIgnored && "it is ignored under 100,000. CLAUDE_AUTOCOMPACT_PCT_OVERRIDE can compact earlier") ||
        (size > most && `it is held to the window of ${formatCount(most)}`),
    };
  },

  offers: ({ model: { window, cache } }) => ({
    [RETENTION]: cache === "entry" ? ["short", "long"] : [],
    [WINDOW]: [window, ...thresholdsIn(window)].filter((size) => size >= LEAST_COMPACT_WINDOW),
    "agent.bashOutputMaxChars": [8000, 16_000, 60_000],
  }),

  write(changes, { model }, { file, isSubAgent, hasOtherModels }) {
    const section = sectionsFor(file ?? {}, model).at(-1) ?? (hasOtherModels ? model.name : undefined);
    const rows = section ? rowsFor([section], isSubAgent).slice(1) : rowsFor([], isSubAgent);
    const values = fileWith(
      rows.filter((row) => !isVariable(row) || !rows.some((other) => other[0] === row[0] && !isVariable(other))),
      changes,
    );

    // Blanked in the file, a variable no longer outranks these lines, even if the shell sets it.
    const outranking = rows.filter((row) => row[0] in changes && isVariable(row) && valueAt(file, row[1]));
    const env = Object.fromEntries(outranking.map(([, key]) => [stepsOf(key)[1], ""]));
    return {
      values: outranking.length > 0 ? merged({ env }, values) : values,
      note: WINDOW in changes && !file ? OUTRANKED : "",
    };
  },
};
