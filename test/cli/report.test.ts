import { spawnSync } from "node:child_process";
import { copyFileSync, existsSync, mkdirSync, openSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import sqlite from "node-sqlite3-wasm";
import { describe, expect, test } from "vitest";
import { openCodeMessages } from "../logs/opencode-session.ts";
import { piLog } from "../logs/pi-log.ts";
import { CLI, cutpoint, json, scratch, spawned } from "./command.ts";

const caseText = (name) => readFileSync(`test/fixtures/cases/${name}.jsonl`, "utf8");
/** The bills of these three are worked out in cases.json and replay.test.ts. */
const [HAIKU, FABLE, PI] = [0.050775, 0.41403, 1.095];

function folder(name, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(scratch, name, path)), { recursive: true });
    writeFileSync(join(scratch, name, path), content);
  }
  return join(scratch, name);
}

const reportAt = (home, ...args) => spawned(["report", ...args], { env: { HOME: home, USERPROFILE: home } });

const home = folder("home", {
  ".pi/agent/sessions/shop/one.jsonl": piLog(),
  ".pi/agent/sessions/shop/header.jsonl": '{"type":"session","version":3}',
  ".claude/projects/shop/two.jsonl": caseText("claude-code-haiku-4-5"),
  ".claude/projects/shop/two/subagents/agent-1.jsonl": caseText("claude-code-fable-5").replaceAll("msg_", "msg_sub"),
  ".claude/projects/shop/two/subagents/agent-1.meta.json": "{}",
  ".claude/projects/shop/two-resumed.jsonl": caseText("claude-code-haiku-4-5"),
  ".claude/projects/shop/settings.json": "{}",
  "elsewhere/three.jsonl": caseText("pi-unlisted-model-with-logged-costs"),
});

test("with no path, the usual folders are summed, each request once, and a bad file is named", () => {
  const { sessions, totals, skipped } = JSON.parse(reportAt(home, "--json").stdout);
  expect(totals).toMatchObject({ sessions: 2, requests: 7 + 3 + 3, cost: expect.closeTo(PI + HAIKU + FABLE, 6) });
  expect(Object.values(totals.spending).reduce((sum, part) => sum + part)).toBeCloseTo(totals.cost, 9);
  expect(sessions.find(({ file }) => file.endsWith("two.jsonl")).subAgents.cost).toBeCloseTo(FABLE, 6);
  expect(skipped).toEqual([
    { file: expect.stringContaining("header.jsonl"), reason: expect.stringContaining("no messages") },
  ]);
});

test("a session's money is split by what it went on", async () => {
  const { spending } = (await json(["report", join(home, ".pi")])).totals;
  // 30,000 tokens were read and 110,000 more could have been, at $0.50. Writing them again cost $5.75 more.
  const millionths = { history: 70_000, misses: 90_000 * 5.75, compactions: 20_000 * 5.75, output: 700 * 25 };
  for (const [part, cost] of Object.entries(millionths)) expect(spending[part], part).toBeCloseTo(cost / 1e6, 9);
});

test("a fork says which figures count its copied requests", async () => {
  const input = join(folder("fork", { "log.jsonl": caseText("codex-fork-repeats-parent-usage") }), "log.jsonl");
  const { recorded, runs } = await json(["run", "--input", input]);
  const copied = runs[0].totals.requests - recorded.requests;
  expect((await cutpoint(["run", "--input", input])).stdout).toContain(`leave out ${copied} request`);
});

test("the report for people fits a screen, and says so if there is nothing", () => {
  const { stdout } = reportAt(home);
  expect(stdout).toMatch(/^2 sessions cost \$1\.56, in 13 requests and 1 compaction\./);
  expect(stdout).toMatch(/Dearest\n.*47% cache misses, mostly from changing the thinking level\n.*~\/\.pi.*one\.jsonl/);
  expect(stdout.trim().split("\n").length).toBeLessThanOrEqual(24);
  expect(reportAt(join(home, "elsewhere")).stdout).toContain("no session logs in ~/.pi/agent/sessions");
});

test("an unlisted model's cost is unknown everywhere, until its prices are given", async () => {
  const path = join(folder("unlisted", { "log.jsonl": piLog({ model: "gpt-5.5-mini" }) }), "log.jsonl");
  const { recorded, runs } = await json(["run", "--input", path]);
  const costs = [
    (await json(["inspect", path])).cost,
    (await json(["report", path])).totals.cost,
    recorded.cost,
    runs[0].totals.cost,
  ];
  expect(costs).toEqual([null, null, null, null]);
  expect((await cutpoint(["run", "--input", path])).stdout).not.toContain("$");
  const prices = ["input=1", "cacheRead=0.1", "cacheWrite=2", "output=10"].flatMap((each) => [
    "--set",
    `model.${each}`,
  ]);
  expect((await json(["run", "--input", path, ...prices])).recorded.cost).toBeCloseTo(0.003 + 0.34 + 0.007, 9);
});

test("sweep takes a folder, and the commands that need one log say what to do with it", async () => {
  const logs = folder("two-logs", {
    "a.jsonl": caseText("claude-code-haiku-4-5"),
    "b.jsonl": caseText("claude-code-haiku-4-5").replaceAll("msg_", "msg_b"),
  });
  const { points } = await json(["sweep", "--input", logs, "--vary", "keep=5k,10k", "--jobs", "1"]);
  expect(points.map(({ totals }) => totals.cost)).toEqual([expect.closeTo(HAIKU, 6), expect.closeTo(HAIKU, 6)]);
  for (const args of [["inspect"], ["run", "--input"]]) {
    const { status, stderr } = await cutpoint([...args, logs]);
    expect([status, stderr]).toEqual([2, expect.stringMatching(/This is a folder.*cutpoint report/)]);
  }
});

test.skipIf(!existsSync("/dev/full"))("a full disk is named, with no stack trace", () => {
  const stdio = ["ignore", openSync("/dev/full", "w"), "pipe"];
  const { status, stderr } = spawnSync(process.execPath, [CLI, "list"], { stdio, encoding: "utf8" });
  expect([status, stderr]).toEqual([2, expect.stringMatching(/^cutpoint: .*(space|full).*\n$/)]);
});

describe("OpenCode's database", () => {
  // Copied while it is open, so that its sessions are only in the write-ahead log, as when OpenCode is running.
  const live = new sqlite.Database(join(scratch, "live.db"));
  live.exec(`pragma locking_mode = exclusive; pragma journal_mode = wal;
    create table session (id, parent_id, time_created);
    create table message (id, session_id, time_created, data);
    create table part (id, message_id, session_id, time_created, data);`);
  for (const [id, parent] of [
    ["first", null],
    ["helper", "first"],
    ["second", null],
  ]) {
    live.run("insert into session values (?, ?, 0)", [id, parent]);
    for (const { info, parts } of openCodeMessages(id)) {
      live.run("insert into message values (?, ?, ?, ?)", [info.id, id, info.time.created, JSON.stringify(info)]);
      for (const part of parts)
        live.run("insert into part values (?, ?, ?, 0, ?)", [info.id, info.id, id, JSON.stringify(part)]);
    }
  }
  const openCodeHome = folder("opencode", { ".local/share/opencode/opencode.db": "" });
  const database = join(openCodeHome, ".local/share/opencode/opencode.db");
  for (const suffix of ["", "-wal"]) copyFileSync(join(scratch, `live.db${suffix}`), database + suffix);
  live.close();

  test("is found, with a child session as its parent's sub-agent", () => {
    const { sessions, totals } = JSON.parse(reportAt(openCodeHome, "--json").stdout);
    expect(sessions.map(({ file, subAgents }) => [file, subAgents.requests]).sort()).toEqual([
      [`${database}#first`, 3],
      [`${database}#second`, 0],
    ]);
    expect(totals.cost).toBeCloseTo(3 * 1.5, 9);
  });

  test("gives one session by name, and names what is wrong", async () => {
    expect(await json(["inspect", `${database}#second`])).toMatchObject({
      format: "opencode",
      requests: 3,
      compactions: 1,
    });
    expect((await cutpoint(["inspect", `${database}#third`])).stderr).toContain("no session by that name");
    const other = join(folder("other", { "notes.db": "Dear diary. ".repeat(100) }), "notes.db");
    expect((await cutpoint(["inspect", other])).stderr).toContain("not OpenCode's database");
  });
});
