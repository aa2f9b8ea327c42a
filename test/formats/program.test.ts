import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { file, scratch } from "../cli/command.ts";

const stored = (version, name) => join("test/fixtures/formats", version, name);

beforeAll(() => {
  mkdirSync(join(scratch, "node_modules"));
  symlinkSync(resolve("."), join(scratch, "node_modules/cutpoint"));
  file("package.json", { type: "module" });
});

function printedBy(version) {
  copyFileSync(stored(version, "program.ts"), join(scratch, "program.ts"));
  const run = (...args) => execFileSync(process.execPath, args, { cwd: scratch, encoding: "utf8" });
  const options = ["--strict", "--module", "nodenext", "--target", "es2023"];
  run(resolve("node_modules/typescript/bin/tsc"), ...options, "program.ts");
  return run("program.js");
}

test("a program written against the first release still compiles, and prints what it printed then", () => {
  // Codex's figures were corrected against the real program, so its line and the digest after it keep only their shape.
  const withoutCodexFigures = (text) => text.replace(/^\["codex",\d+,\d+,\d+,\d+,\[.*\n\["\w{16}",true\]$/m, "codex");
  // Every cut inside a turn is now said to split it, as the headline and the chart count it.
  const then = readFileSync(stored("1", "program.txt"), "utf8").replaceAll("from inside a turn", "splitting a turn");
  expect(withoutCodexFigures(printedBy("1"))).toBe(withoutCodexFigures(then));
});

test("so does one written against the second", () => {
  expect(printedBy("2")).toBe(readFileSync(stored("2", "program.txt"), "utf8"));
});
