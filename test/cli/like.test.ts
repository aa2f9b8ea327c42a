import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readLink } from "../../sim/scenario/link.ts";
import { piLog } from "../logs/pi-log.ts";
import { cutpoint, file, json, scratch } from "./command.ts";

mkdirSync(join(scratch, "logs"));
mkdirSync(join(scratch, "empty"));
const log = file("logs/MARKER.jsonl", piLog({ model: "claude-haiku-4-5" }));
const linked = async (...args) => readLink((await cutpoint(["link", ...args])).stdout);

test("a link holds the fitted work on the log's model, and runs as --like does", async () => {
  const { stdout, stderr } = await cutpoint(["link", "--like", log]);
  expect(stderr).toMatch(
    /^As fitted to 1 session, .*\(logged: 10,000\), 1\.0 steps a turn \(1\.0\) and .*\(\$0\.031\)/,
  );
  const link = readLink(stdout);
  expect(link.view).toEqual({});
  expect(link.scenario.model.name).toBe("claude-haiku-4-5");
  expect(JSON.stringify(link)).not.toContain("MARKER");
  expect((await json(["run", stdout.trim()])).digest).toBe((await json(["run", "--like", "logs"])).digest);
});

test("what is given outranks what is fitted", async () => {
  const flags = ["--model", "claude-opus-4-5", "--turns", "3", "--set", "cache.retention=long"];
  expect((await linked("--like", log, ...flags)).scenario).toMatchObject({
    model: { name: "claude-opus-4-5" },
    conversation: { turns: 3, spanLength: 0 },
    cache: { retention: "long" },
  });
  const { model, cache } = (await linked("local-32k")).scenario;
  expect((await linked("local-32k", "--like", log)).scenario).toMatchObject({
    model,
    cache,
    conversation: { spanLength: 0 },
  });
});

test("it takes the place of a link's trace", async () => {
  expect((await linked((await cutpoint(["link", "--input", log])).stdout.trim(), "--like", log)).view).toEqual({});
});

test.each([["sweep", "--vary", "keep=5k,20k"], ["tune"]])("%s takes several logs", async (...command) => {
  const { status, stderr } = await cutpoint([
    ...command,
    "--seeds",
    "2",
    "--like",
    "logs",
    "--like",
    file("b.jsonl", piLog({ day: 2 })),
  ]);
  expect(status, stderr).toBe(0);
  expect(stderr).toContain("As fitted to 2 sessions");
});

test.each([
  [["run", "--like", "missing"], /missing: .*no such file/i],
  [["run", "--like", "empty"], /empty: There are no session logs in this folder/],
  [["run", "--like", file("other.json", {})], /other.json: This is JSON, but not a log/],
  [["run", "--like", log, "--input", log], /--like.*cannot be used with.*--input/],
  [["tune", "--like", log, "--input", log], /--like.*cannot be used with.*--input/],
])("%j is refused with one message", async (args, message) => {
  const { status, stdout, stderr } = await cutpoint(args);
  expect([status, stdout, stderr.trim().split("\n").length]).toEqual([2, "", 1]);
  expect(stderr).toMatch(message);
});
