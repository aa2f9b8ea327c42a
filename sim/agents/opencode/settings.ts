import type { Model } from "../../engine/provider/model.ts";
import { modelKeys } from "../../engine/provider/model-ids.ts";
import { formatCount } from "../../format.ts";
import { asText } from "../../logs/values.ts";
import type { BlockSpec } from "../../policy/block.ts";
import type { Dialect, Offers } from "../dialect.ts";
import { thresholdsIn, usualKey } from "../dialect.ts";
import type { Row } from "../keys.ts";
import { fileWith, keysOf, namesAt, valueAt, whenOn } from "../keys.ts";
import { listedInputLimit, MOST_OUTPUT_TOKENS } from "./fit.ts";

const LIMITS = ["context", "input", "output"];
const KEEP = "agent.preserve_recent_tokens";

const SHARED_ROWS: Row[] = [
  ...["prune", "auto"].map((name): Row => [`agent.${name}`, `compaction.${name}`]),
  ["agent.auto", "env.OPENCODE_DISABLE_AUTOCOMPACT", whenOn(false)],
  ...["max_bytes", "max_lines"].map((name): Row => [`agent.${name}`, `tool_output.${name}`]),
];
const FIRST_ROWS: Row[] = [
  ["agent.reserved", "compaction.reserved"],
  [KEEP, "compaction.preserve_recent_tokens"],
];
const SECOND_ROWS: Row[] = [
  ["agent.buffer", "compaction.buffer"],
  [KEEP, "compaction.keep.tokens"],
];
/** Version 2 still takes these where its own keys are absent. */
const CARRIED_OVER: Row[] = [["agent.buffer", "compaction.reserved"], FIRST_ROWS[1]];
const ALL_ROWS = [...FIRST_ROWS, ...SECOND_ROWS, ...SHARED_ROWS];

function limitRows(key: string): Row[] {
  const [provider, ...id] = key.split("/");
  return LIMITS.map((name) => [`agent.${name}`, ["provider", provider, "models", id.join("/"), "limit", name]]);
}

const hasInputLimit = (agent: BlockSpec, { name, window, listedWindow }: Model): boolean =>
  Number(agent.input) > 0 || (!!listedWindow && listedInputLimit(name) === window);

export const opencode: Dialect = {
  agent: "opencode",
  file: "~/.config/opencode/opencode.json",
  marks: [...keysOf(ALL_ROWS), "provider", "small_model", "permission", "mcp", "plugin"],
  reads: ["model", ...keysOf([...ALL_ROWS, ...limitRows("*/*")])],
  namesModel: "model",
  turnsOn: { "agent.auto": true },

  read(file, { model, modelKey, version }) {
    const id = valueAt(file, "model");
    const keys = namesAt(file, "provider").flatMap((provider) =>
      namesAt(file, ["provider", provider, "models"]).map((name) => `${provider}/${name}`),
    );
    const [onScreen] = modelKeys(model.name);
    const key = asText(id) || keys.find((each) => each === modelKey || modelKeys(each).includes(onScreen));
    const isSecond = version === 2 || SECOND_ROWS.some(([, own]) => valueAt(file, own) !== undefined);
    const rows = isSecond ? [...CARRIED_OVER, ...SECOND_ROWS] : FIRST_ROWS;
    return {
      rows: [...rows, ...SHARED_ROWS, ...(key ? limitRows(key) : [])],
      values: { "agent.version": isSecond ? 2 : 1 },
    };
  },

  unheeded({ policy: { agent }, model }) {
    const { name, window } = model;
    const isLimited = hasInputLimit(agent, model);
    return {
      "agent.context": isLimited && `OpenCode goes by ${name}'s input limit of ${formatCount(window)}. Set limit.input`,
      "agent.reserved": !isLimited && `${name} has no input limit to take it from. Set limit.context`,
      "agent.prune": agent.version === 2 && "OpenCode 2 does not prune",
    };
  },

  offers({ model, policy: { agent, cut } }, minKeep) {
    const { window } = model;
    const isSmall = window < 4 * MOST_OUTPUT_TOKENS;
    const margins = thresholdsIn(window).map((size) => window - size);
    const shared = {
      [KEEP]: [minKeep, 30_000].filter((keep) => keep > 0 && keep !== cut.atMost && keep < window / 2),
      "agent.max_bytes": [16_000],
    };
    if (agent.version === 2) return { "agent.buffer": margins, ...shared };
    const threshold: Offers = hasInputLimit(agent, model)
      ? { "agent.reserved": margins }
      : { "agent.context": thresholdsIn(window), "agent.output": isSmall ? [window >> 2, window >> 3] : [] };
    return { ...threshold, ...shared, "agent.prune": [false, true] };
  },

  write({ "agent.version": _, ...changes }, { model, policies: [{ agent }] }, { modelKey }) {
    const rows = [...(agent.version === 2 ? SECOND_ROWS : []), ...ALL_ROWS];
    const known = modelKey ?? usualKey(model.name);
    if (!LIMITS.some((name) => `agent.${name}` in changes)) return { values: fileWith(rows, changes), note: "" };
    // OpenCode refuses a limit that lacks either of these.
    const limit = {
      "agent.context": agent.context || model.window,
      "agent.output": agent.output || MOST_OUTPUT_TOKENS,
    };
    const key = known ?? `local/${model.name}`;
    const note = known ? `The limit applies to ${key} alone.` : `Put your own provider and model in place of ${key}.`;
    return { values: fileWith([...rows, ...limitRows(key)], { ...changes, ...limit }), note };
  },
};
