import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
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
  // The changelog's step for keeping the figures that version 2 gave.
  const source = readFileSync(stored(version, "program.ts"), "utf8");
  const asThen = 'withSetting(withSetting(findPreset(), "rereads", false), "assume.bearings", 0)';
  file("program.ts", source.replace("findPreset()", asThen));
  const run = (...args) => execFileSync(process.execPath, args, { cwd: scratch, encoding: "utf8" });
  const options = ["--strict", "--module", "nodenext", "--target", "es2023"];
  run(resolve("node_modules/typescript/bin/tsc"), ...options, "program.ts");
  return run("program.js");
}

test("a program that follows the manual of version 2 compiles, and prints what it printed then", () => {
  expect(printedBy("2")).toBe(readFileSync(stored("2", "program.txt"), "utf8"));
});
