import { conversationParams } from "../sim/conversation/settings.ts";
import { assumptionParams } from "../sim/engine/assumptions.ts";
import { MODELS } from "../sim/engine/provider/catalog.ts";
import { cacheParams, modelParams } from "../sim/engine/provider/model.ts";
import { formatCount } from "../sim/format.ts";
import { SLOT_NAMES } from "../sim/policy/spec.ts";
import { BADGES, POLICIES, SLOTS } from "../sim/scenario/policies.ts";
import { SHORT_NAMES } from "../sim/scenario/settings.ts";
import { POLICY_SOURCES } from "../sim/scenario/sources.ts";
import type { Param, Params } from "../sim/settings/param.ts";

const table = (header: string[], rows: string[][]): string =>
  [header, header.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");

const code = (text: unknown): string => (text === "" ? "" : `\`${text}\``);

function accepts(param: Param): string {
  if (param.kind === "choice") return Object.keys(param.options).map(code).join(", ");
  if (param.kind !== "number") return param.kind === "flag" ? "true or false" : "text";
  const unit = {
    count: "",
    share: "",
    times: "",
    price: " USD a million",
    tokens: " tokens",
    chars: " characters",
    seconds: " seconds",
  };
  return `${param.min} to ${formatCount(param.max)}${unit[param.unit]}`;
}

function settings(prefix: string, params: Params): string {
  const rows = Object.entries(params).map(([name, param]) => [
    code(`${prefix}.${name}`),
    `${param.label}. ${param.help}${param.assumed ? " *Assumed.*" : ""}`,
    code(param.default),
    accepts(param),
  ]);
  return rows.length === 0 ? "" : table(["Setting", "Meaning", "Default", "Accepts"], rows);
}

const blocks = SLOT_NAMES.filter((slot) => slot !== "secondTrigger").flatMap((slot) =>
  SLOTS[slot].blocks.flatMap(({ type, title, about, params }) => [
    `### ${SLOTS[slot].blocks.length > 1 ? `${code(`${slot}.type=${type}`)}: ` : ""}${title}`,
    about,
    settings(slot, params),
  ]),
);

const policies = POLICIES.map(({ name, about }) => [
  code(name),
  POLICY_SOURCES.get(name)?.idea ?? "",
  about.version && `[${about.version}](${POLICY_SOURCES.get(name)?.source})`,
  BADGES[about.badge],
]);

const models = MODELS.map(({ name, asOf, model }) => [
  code(name),
  formatCount(model.window),
  [model.input, model.output, model.cacheRead, model.cacheWrite || model.input].join(" / "),
  `${model.cache}, from ${formatCount(model.minimum)}`,
  asOf,
]);

/** The text of docs/settings.md. */
export const SETTINGS_REFERENCE = `${[
  "# Settings reference",
  "This page lists every shipped policy, model and setting. [The simulation](simulation.md#words) defines the words, and `npm run docs` writes the page from the code.",
  `To change a setting, give its name and a value, as in \`--set cut.keep=8000\`. A name works with \`--set\` or \`--vary\`, or as a path in a scenario file. A block's setting reaches every policy that has it; \`policies.1.cut.keep\` reaches the second alone. The short names are ${["model", "window", "policy", ...Object.keys(SHORT_NAMES)].map(code).join(", ")}.`,
  "## Policies",
  table(["Name", "Idea", "Source", "Badge"], policies),
  "## Models",
  table(["Name", "Window", "Input / output / read / write, USD a million", "Cache", "As of"], models),
  settings("model", modelParams),
  "## Conversation",
  settings("conversation", conversationParams),
  "## Cache",
  settings("cache", cacheParams),
  "## Assumptions",
  settings("assume", assumptionParams),
  "## Blocks",
  "The defaults are the blocks' own; a policy may set others. `secondTrigger` takes the same blocks as `trigger`.",
  ...blocks,
]
  .filter(Boolean)
  .join("\n\n")}\n`;
