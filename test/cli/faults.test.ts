import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { piLog } from "../logs/pi-log.ts";
import { CLI, cutpoint, file, scratch } from "./command.ts";

const isPosix = process.platform !== "win32";

test.skipIf(!isPosix)("output that a limit on file size cuts short is an error", () => {
  const script = `ulimit -f 1; "${process.execPath}" "${CLI}" run --json > out.json`;
  const { status, stderr } = spawnSync("sh", ["-c", script], { cwd: scratch, encoding: "utf8" });
  expect([status, stderr]).toEqual([
    2,
    expect.stringMatching(/^cutpoint: The output cannot be written \(file too large\)/),
  ]);
});

test("accuracy needs a log", async () => {
  mkdirSync(join(scratch, "empty"));
  expect(await cutpoint(["accuracy", "empty"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("no session logs"),
  });
});

test.skipIf(!isPosix)(
  "a looped link is named and skipped, and no name reaches the terminal with its control characters",
  async () => {
    mkdirSync(join(scratch, "odd"));
    symlinkSync("loop.jsonl", join(scratch, "odd/loop.jsonl"));
    file("odd/a\x1b[2J\x9b\r\n.jsonl", piLog());
    for (const form of [[], ["--json"], ["--csv"]]) {
      const { status, stdout, stderr } = await cutpoint(["report", "odd", ...form]);
      expect([status, stderr]).toEqual([0, expect.stringMatching(/^Skipped odd\/loop\.jsonl: It cannot be read/)]);
      expect(stdout.replaceAll("\r\n", "")).not.toMatch(/[^\P{Cc}\n]/u);
    }
  },
);

test("the server outlives a range that runs backwards", async () => {
  const server = spawn(process.execPath, [CLI, "--no-open", "--port", "0"]);
  try {
    const [address] = /http\S+/.exec(String((await once(server.stdout, "data"))[0]));
    expect((await fetch(address, { headers: { range: "bytes=5-2" } })).status).toBe(200);
    expect((await fetch(address)).status).toBe(200);
  } finally {
    server.kill();
  }
});
