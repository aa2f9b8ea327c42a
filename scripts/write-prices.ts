// Rewrites the list of prices from the newest release of its two sources. Usage: npm run prices
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { type CurrentModel, type DatedModel, listOf, type Reasons } from "./price-list.ts";

const TARGET = new URL("../presets/prices.generated.json", import.meta.url);
const CURRENT = "@earendil-works/pi-ai";
const DATED = "@pydantic/genai-prices";
/** Each maker's name in the two sources. Resellers are left out, because an id alone does not say which one was used. */
const MAKERS = {
  anthropic: "anthropic",
  openai: "openai",
  google: "google",
  deepseek: "deepseek",
  xai: "x-ai",
  mistral: "mistral",
  moonshotai: "moonshotai",
  minimax: "minimax",
  zai: "zai",
  xiaomi: "xiaomi",
  meta: "meta",
};

const each = (keys: string[], reason: Reasons[string]): Reasons => Object.fromEntries(keys.map((key) => [key, reason]));
const REASONS: Reasons = {
  "gemini-2-5-pro": ["dated", "pi-ai gives it a Flash model's price, without its dearer tier."],
  ...each(
    ["gemini-3-6-flash", "gemini-3-7-flash", "gemini-3-8-flash", "gemini-flash-latest"],
    ["dated", "pi-ai already has the price that begins on 2027-01-01."],
  ),
  ...each(["deepseek-flash", "deepseek-v4-pro"], ["current", "pi-ai has the price of peak hours, the dearer of two."]),
  ...each(
    ["magistral-medium-latest", "ministral-3b-latest", "mistral-large-latest", "mistral-small-latest"],
    ["current", "An alias moves to each new model, and genai-prices has an older one's price."],
  ),
  "mistral-large-4": ["dated", "pi-ai rounds it."],
  ...each(["voxtral-small-2507", "voxtral-small-latest"], ["dated", "pi-ai lacks the rise of 2026-08-11."]),
};

const folder = mkdtempSync(join(tmpdir(), "cutpoint-prices-"));
const readJson = (path: string) => JSON.parse(readFileSync(join(folder, "node_modules", path), "utf8"));
try {
  const packages = [CURRENT, DATED].map((name) => `${name}@latest`);
  execFileSync("npm", ["install", "--ignore-scripts", "--loglevel=error", "--prefix", folder, ...packages]);
  const { findProvider } = createRequire(join(folder, "index.js"))(DATED);
  const asOf = new Date().toISOString().slice(0, 10);
  const disagreements: string[] = [];
  const makers = Object.entries(MAKERS).map(([maker, providerId]) => {
    const all: DatedModel[] = findProvider({ providerId })?.models ?? [];
    // Google resells other makers' models.
    const dated = all.filter(({ id }) => maker !== "google" || id.startsWith("gemini"));
    const byApi: Record<string, Record<string, CurrentModel>> = readJson(
      `${CURRENT}/dist/providers/data/${maker}.json`,
    );
    const { listings, unexplained } = listOf(dated, Object.values(byApi).flatMap(Object.values), asOf, REASONS);
    disagreements.push(...unexplained);
    const rows = [...listings].map(([key, listing]) => `"${key}":${JSON.stringify(listing)}`);
    return `"${maker}":{\n${rows.sort().join(",\n")}}`;
  });
  const source = [CURRENT, DATED].map((name) => `${name} ${readJson(`${name}/package.json`).version}`).join(" and ");
  if (disagreements.length > 0) {
    console.error(`The sources disagree. Look each up, and add it to REASONS:\n${disagreements.join("\n")}`);
    process.exitCode = 1;
  } else writeFileSync(TARGET, `{"asOf":"${asOf}","source":"${source}","makers":{\n${makers.join(",\n")}}}\n`);
} finally {
  rmSync(folder, { recursive: true });
}
