// Installs the package as a stranger would, from a tarball and from git, and uses it. The git install takes HEAD.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "@playwright/test";
import sqlite from "node-sqlite3-wasm";
import { launchOptions } from "../test/browser/chromium.ts";

const scratch = mkdtempSync(join(tmpdir(), "cutpoint-install-"));
const run = (cwd: string, command: string, ...args: string[]): string =>
  execFileSync(command, args, { cwd, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"], maxBuffer: 1 << 26 });

function packTarball(): string {
  const printed = run(".", "npm", "pack", "--json", "--silent", "--pack-destination", scratch);
  const { filename, files } = Object.values(JSON.parse(printed))[0] as { filename: string; files: { path: string }[] };
  const paths = files.map(({ path }) => path);
  assert.deepEqual(
    paths.filter((path) => /(^|\/)(test|fixtures)\/|\.(test|spec)\./.test(path)),
    [],
    "the package holds no tests",
  );
  assert(paths.includes("dist/cutpoint.html"), "the package holds the offline copy");
  return join(scratch, filename);
}

async function digestOfServedPage(folder: string): Promise<string | null> {
  const server = spawn(join(folder, "node_modules/.bin/cutpoint"), ["--port", "0", "--no-open"], { cwd: folder });
  const printed = once(server.stdout, "data");
  const browser = await chromium.launch(launchOptions());
  try {
    const page = await browser.newPage();
    const address = /http\S+/.exec(String(await printed))?.[0] ?? "";
    await page.goto(address);
    const digest = await page.locator("[data-digest]").getAttribute("data-digest");
    const body =
      '<script type="module" src="figure.js"></script><cutpoint-figure link="pi-defaults"></cutpoint-figure>';
    await page.route("**/post.html", (route) => route.fulfill({ contentType: "text/html", body }));
    await page.goto(new URL("post.html", address).href);
    assert.equal(await page.locator("cutpoint-figure[data-digest]").getAttribute("data-digest"), digest, "figure.js");
    return digest;
  } finally {
    server.kill();
    await browser.close();
  }
}

function runLibraryExample(folder: string): string {
  const example = /^```ts library\.ts\n(.*?)^```/ms.exec(readFileSync("docs/command-line.md", "utf8"))?.[1];
  const mistake = "// @ts-expect-error The types must be real, not any.\npi.totals.noSuchTotal;\n";
  writeFileSync(join(folder, "library.ts"), example + mistake);
  run(folder, resolve("node_modules/.bin/tsc"), "--strict", "--module", "nodenext", "--target", "es2023", "library.ts");
  return run(folder, process.execPath, "library.js");
}

/** Each of these two needs a dependency that nothing else loads. */
function formatsReported(folder: string): string[] {
  const database = new sqlite.Database(join(folder, "opencode.db"));
  database.exec(`create table session as select 's' id, null parent_id, 0 time_created;
    create table message as select 'm' id, 's' session_id, 1 time_created,
      '{"role":"assistant","modelID":"gpt-5.5","time":{"created":1},"tokens":{"input":900,"output":9}}' data;
    create table part as select 'p' id, 'm' message_id, 's' session_id, 1 time_created, '{"type":"text","text":"Hi"}' data;`);
  database.close();
  const logs = [resolve("test/fixtures/cases/codex-rollout-compressed.jsonl.zst"), "opencode.db"];
  const { sessions } = JSON.parse(run(folder, "npx", "--no", "--", "cutpoint", "report", "--json", ...logs));
  return sessions.map(({ format }: { format: string }) => format).sort();
}

try {
  const sources = { tarball: packTarball(), git: `git+${pathToFileURL(".").href.replace(/\/$/, "")}` };
  for (const [name, source] of Object.entries(sources)) {
    const folder = join(scratch, name);
    mkdirSync(folder);
    writeFileSync(join(folder, "package.json"), '{ "private": true, "type": "module" }');
    run(folder, "npm", "install", "--silent", source);
    const { digest } = JSON.parse(run(folder, "npx", "--no", "--", "cutpoint", "run", "--json"));
    assert.equal(await digestOfServedPage(folder), digest, "the page shows what the command prints");
    assert.match(runLibraryExample(folder), /^Pi compacts .* Mine is/);
    writeFileSync(join(folder, "same.ts"), "export default (messages: object[]) => messages;");
    assert.match(
      run(folder, "npx", "--no", "--", "cutpoint", "run", "--turns", "3", "--trimmer", "same.ts"),
      /^same.ts never compacts/,
    );
    const agent = resolve("docs/examples/agent.mjs");
    assert.match(run(folder, "npx", "--no", "--", "cutpoint", "test", "--turns", "2", "--", "node", agent), /^Pass/);
    assert.deepEqual(formatsReported(folder), ["codex", "opencode"], "report reads a compressed log and a database");
    console.log(
      `Installed from ${name}: the command, a trimmer, a test, a report, the page, a figure and the typed library work.`,
    );
  }
} finally {
  rmSync(scratch, { recursive: true });
}
