import { modelKeys } from "../../engine/provider/model-ids.ts";
import { asText } from "../../logs/values.ts";
import { type Dialect, type Offers, thresholdsIn, usualKey } from "../dialect.ts";
import { asJson, fileWith, keysOf, namesAt, type Row, valueAt } from "../keys.ts";
import { listedInputLimit, MOST_OUTPUT_TOKENS } from "./fit.ts";

const LIMITS = ["context", "input", "output"];
const ROWS: Row[] = [
  ...["reserved", "preserve_recent_tokens", "prune", "auto"].map(
    (name): Row => [`agent.${name}`, `compaction.${name}`],
  ),
  ...["max_bytes", "max_lines"].map((name): Row => [`agent.${name}`, `tool_output.${name}`]),
];

function limitRows(key: string): Row[] {
  const [provider, ...id] = key.split("/");
  return LIMITS.map((name) => [`agent.${name}`, ["provider", provider, "models", id.join("/"), "limit", name]]);
}

export const opencode: Dialect = {
  agent: "opencode",
  file: "~/.config/opencode/opencode.json",
  marks: [...ROWS.map(([, key]) => String(key)), "provider", "small_model", "permission", "mcp", "plugin"],
  reads: ["model", ...keysOf([...ROWS, ...limitRows("*/*")])],
  namesModel: "model",
  read(file, { model, modelKey }) {
    const id = valueAt(file, "model");
    const keys = namesAt(file, "provider").flatMap((provider) =>
      namesAt(file, ["provider", provider, "models"]).map((name) => `${provider}/${name}`),
    );
    const [onScreen] = modelKeys(model.name);
    const key = asText(id) || keys.find((each) => each === modelKey || modelKeys(each).includes(onScreen));
    return { rows: [...ROWS, ...(key ? limitRows(key) : [])] };
  },
  offers({ model: { window, name, listedWindow }, policy: { agent, cut } }, minKeep) {
    const hasInputLimit = Number(agent.input) > 0 || (!!listedWindow && listedInputLimit(name) === window);
    const isSmall = window < 4 * MOST_OUTPUT_TOKENS;
    const threshold: Offers = hasInputLimit
      ? { "agent.reserved": thresholdsIn(window).map((size) => window - size) }
      : { "agent.context": thresholdsIn(window), "agent.output": isSmall ? [window >> 2, window >> 3] : [] };
    return {
      ...threshold,
      "agent.preserve_recent_tokens": [minKeep, 30_000].filter(
        (keep) => keep > 0 && keep !== cut.atMost && keep < window / 2,
      ),
      "agent.max_bytes": [16_000],
      "agent.prune": [false, true],
    };
  },
  write(changes, { model, policies: [{ agent }] }, modelKey) {
    const known = modelKey ?? usualKey(model.name);
    if (!LIMITS.some((name) => `agent.${name}` in changes)) return asJson(fileWith(ROWS, changes));
    // OpenCode refuses a limit that lacks either of these.
    const limit = {
      "agent.context": agent.context || model.window,
      "agent.output": agent.output || MOST_OUTPUT_TOKENS,
    };
    const key = known ?? `local/${model.name}`;
    const note = known ? `The limit applies to ${key} alone.` : `Put your own provider and model in place of ${key}.`;
    return asJson(fileWith([...ROWS, ...limitRows(key)], { ...changes, ...limit }), note);
  },
};
