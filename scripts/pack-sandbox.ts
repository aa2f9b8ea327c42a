// Code that runs in the sandbox is needed as text, and JSON is the one kind of text that both Vite and Node import.
// Run `npx tsx scripts/pack-sandbox.ts` after changing sim/sandbox/guest/, what it imports, or presets/extensions/.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { posix } from "node:path";
import { fileURLToPath } from "node:url";
import { transform } from "sucrase";

const at = (path: string): URL => new URL(`../${path}`, import.meta.url);

const readText = (path: string): string => readFileSync(at(path), "utf8").replaceAll("\r\n", "\n");

/** The guest's entry and all that it imports, each import named by its path in the project. */
function packGuest(): string {
  const entry = "sim/sandbox/guest/main.ts";
  const paths = new Set([entry]);
  const modules: string[] = [];
  for (const path of paths) {
    const { code } = transform(readText(path), { transforms: ["typescript", "imports"], disableESTransforms: true });
    const linked = code.replace(/require\('(\.[^']+)'\)/g, (_, relative) => {
      const imported = posix.join(path, "..", relative);
      paths.add(imported);
      return `require("${imported}")`;
    });
    modules.push(`"${path}"(exports) {${linked.replace(/^\s*(\/\/.*|\/\*\*.*\*\/)?\n|^ +/gm, "")}}`);
  }
  return `(function (serve, code) {
const modules = {${modules.join(",\n")}}, loaded = {};
const require = (name) => (loaded[name] || modules[name]((loaded[name] = {})), loaded[name]);
return require("${entry}").enter;
})`;
}

function packExamples(): Record<string, string> {
  const names = readdirSync(at("presets/extensions")).sort();
  return Object.fromEntries(names.map((name) => [name.replace(/\.ts$/, ""), readText(`presets/extensions/${name}`)]));
}

export const PACKED = {
  "sim/sandbox/guest.generated.json": packGuest(),
  "sim/sandbox/examples.generated.json": packExamples(),
};

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  for (const [path, value] of Object.entries(PACKED)) writeFileSync(at(path), `${JSON.stringify(value, null, 2)}\n`);
}
