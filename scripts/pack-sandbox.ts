// Code that runs in the sandbox is needed as text, and JSON is the one kind of text that both Vite and Node import.
// Run `npx tsx scripts/pack-sandbox.ts` after changing sim/sandbox/guest/ or presets/extensions/.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { transform } from "sucrase";

const at = (path: string): URL => new URL(`../${path}`, import.meta.url);

function readFolder(folder: string): [name: string, text: string][] {
  return readdirSync(at(folder))
    .sort()
    .map((name) => [name, readFileSync(at(`${folder}/${name}`), "utf8").replaceAll("\r\n", "\n")]);
}

function packGuest(): string {
  const modules = readFolder("sim/sandbox/guest").map(([name, text]) => {
    const { code } = transform(text, { transforms: ["typescript", "imports"], disableESTransforms: true });
    return `"./${name}"(exports) {${code.replace(/^\s*(\/\/.*|\/\*\*.*\*\/)?\n|^ +/gm, "")}}`;
  });
  return `(function (serve, code) {
const modules = {${modules.join(",\n")}}, loaded = {};
const require = (name) => (loaded[name] || modules[name]((loaded[name] = {})), loaded[name]);
return require("./main.ts").enter;
})`;
}

function packExamples(): Record<string, string> {
  return Object.fromEntries(readFolder("presets/extensions").map(([name, text]) => [name.replace(/\.ts$/, ""), text]));
}

export const PACKED = {
  "sim/sandbox/guest.generated.json": packGuest(),
  "sim/catalog/examples.generated.json": packExamples(),
};

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  for (const [path, value] of Object.entries(PACKED)) writeFileSync(at(path), `${JSON.stringify(value, null, 2)}\n`);
}
