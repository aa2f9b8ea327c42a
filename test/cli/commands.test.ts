import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { get } from "node:http";
import { resolve } from "node:path";
import { describe, expect, test } from "vitest";
import { digestOf } from "../../sim/figures/digest.ts";
import { findPreset } from "../../sim/scenario/presets.ts";
import { runScenario } from "../../sim/scenario/run-scenario.ts";
import { CLI, cutpoint, file, json, spawned } from "./command.ts";

const recorded = JSON.parse(readFileSync("test/fixtures/pi/cut-on-failed-retry.json", "utf8"));
const realLog = resolve("../shared/logs/pi-v1-two-compactions.jsonl");

test("run reproduces a real Pi run from standard input, and exits 0 although spans fail", async () => {
  const { window, reserve, keep, summaryTokens } = recorded.settings;
  const flags = [
    "--window",
    `${window / 1000}k`,
    "--reserve",
    reserve.toLocaleString("en-US"),
    "--keep",
    `${keep}`,
    "--summary-tokens",
    `${summaryTokens}`,
    ...["--set", "rereads=off"],
  ];
  const [run] = (await json(["run", "--input", "-", ...flags], JSON.stringify(recorded.trace))).runs;
  expect(run).toMatchObject({
    policy: "pi",
    requests: recorded.expected.requests,
    compactions: recorded.expected.compactions,
  });
  expect(run.totals.failedSpans).toBe(recorded.expected.failedSpans);
  expect(run.totals.failedSpans).toBeGreaterThan(0);
});

test("a preset, its link, its file and the library give one digest", async () => {
  const { digest } = await json(["run", "checkout-502"]);
  expect(digest).toBe(digestOf(await runScenario(findPreset("checkout-502"))));
  const link = (await cutpoint(["link", "checkout-502", "--base", "https://example.org/c/"])).stdout.trim();
  expect(link).toMatch(/^https:\/\/example\.org\/c\/#until=end&s=.*&end\s*$/);
  expect((await json(["run", link])).digest).toBe(digest);
  const asWindowsSaves = `\uFEFF${JSON.stringify(findPreset("checkout-502"), null, 2).replaceAll("\n", "\r\n")}`;
  expect((await json(["run", file("saved.txt", asWindowsSaves)])).digest).toBe(digest);
});

test("policies may be names, files, Pi settings or code", async () => {
  const policies = [
    "pi",
    file("mine.json", { extends: "pi", name: "mine", cut: { keep: 5000 } }),
    file("settings.json", { compaction: { keepRecentTokens: 5000 } }),
    file("cancel.ts", 'pi.on("session_before_compact", () => ({ cancel: true }));'),
  ];
  const { runs } = await json(["run", ...policies.flatMap((policy) => ["--policy", policy])]);
  expect(runs.map(({ policy }) => policy)).toEqual(["pi", "mine", "pi", "cancel.ts"]);
  expect(runs[1].totals).toEqual((await json(["run", "--keep", "5k"])).runs[0].totals);
  expect(runs[2].totals).toEqual(runs[1].totals);
  expect(runs[3].compactions).toEqual([]);
});

test("--hook supplies the summary, and a hook that throws is a result", async () => {
  const supply =
    'export default (pi: any) => pi.on("session_before_compact", async ({ preparation: p }) => ({ compaction: { summary: "short", firstKeptEntryId: p.firstKeptEntryId, tokensBefore: p.tokensBefore } }));';
  expect((await json(["run", "--hook", file("supply.ts", supply)])).runs[0].compactions[0]).toMatchObject({
    fromHook: true,
    summaryChars: 5,
  });
  const thrown = await json([
    "run",
    "--hook",
    file("throw.js", 'pi.on("session_before_compact", () => {\n  throw new Error("no");\n});'),
  ]);
  expect(thrown.runs[0].warnings[0]).toMatchObject({ code: "policy-error", message: expect.stringMatching(/line 2/i) });
});

test("people get a table, with the same warnings as programs, on standard error", async () => {
  for (const preset of ["local-32k", "big-pastes", "masking-and-the-cache", "no-check-in-the-loop"]) {
    const { stdout, stderr } = await cutpoint(["run", preset]);
    expect(stdout).toMatch(/^policy +requests +compactions/m);
    expect(stderr).not.toBe("");
    expect(stderr).toBe((await cutpoint(["run", preset, "--json"])).stderr);
  }
});

test("CSV has a row a request, and keeps a name that looks like a formula as text", async () => {
  const args = ["run", "--turns", "5", "--policy", file("formula.json", { extends: "pi", name: "=1+1" })];
  const [header, ...rows] = (await cutpoint([...args, "--csv"])).stdout.trim().split("\n");
  expect(header).toMatch(/^policy,request,message/);
  expect(rows).toHaveLength((await json(args)).runs[0].totals.requests);
  expect(rows[0]).toMatch(/^'=1\+1,1,/);
});

test("list names everything, and inspect counts a trace", async () => {
  const listed = await json(["list"]);
  expect(Object.keys(listed)).toEqual(["presets", "policies", "models", "lessons"]);
  expect(listed.models).toContainEqual({ name: "claude-opus-4-5", title: "Claude Opus 4.5" });
  expect((await cutpoint(["list", "--settings", "codex"])).stdout).toContain("policy.retain.userTokens");
  expect(await json(["inspect", file("trace.json", recorded.trace)])).toMatchObject({
    format: "trace",
    skippedLines: 0,
  });
});

test.skipIf(!existsSync(realLog))("a real Pi log is inspected and replayed (needs ../shared/logs)", async () => {
  const usage = { input: 3689, cacheRead: 54_693_675, cacheWrite: 1_685_320, output: 187_895 };
  expect(await json(["inspect", realLog])).toEqual({
    format: "pi",
    // (3,689 × 5 + 54,693,675 × 0.5 + 1,685,320 × 6.25 + 187,895 × 25) / 1e6
    cost: expect.closeTo(42.5959075, 6),
    subAgents: { requests: 0, cost: 0 },
    requests: 471,
    compactions: 2,
    peakPromptTokens: 184_915,
    usage,
    skippedLines: 0,
  });
  expect((await json(["run", "--input", realLog])).runs[0].totals).toMatchObject({
    requests: 471,
    output: 187_895,
    failedSpans: 0,
  });
});

describe("bad input exits 2 with one line that names the cause", () => {
  test.each([
    [["run", "pi-default"], 'Did you mean "pi-defaults"?'],
    [["run", "missing.json"], "missing.json: It cannot be read"],
    [["run", "."], "This is a folder"],
    [["run", file("broken.json", '{\n  "title": "x",\n}')], "line 3"],
    [["run", file("log.json", recorded.trace)], "Pass it with --input"],
    [["run", "--input", file("scenario.json", { title: "x" })], "not a log"],
    [["run", "http://a/#s=1.abcdefgh"], "damaged"],
    [["run", "--keep", "-5"], "keep must be a whole number"],
    [["run", "--turns", "1M"], "1,000,000 messages"],
    [["run", "--set", "keep"], "--set takes a name"],
    [["run", "--set", "cut.kep=1"], 'Did you mean "policy.cut.keep"?'],
    [["run", "--hook", "missing.ts"], "missing.ts"],
    [["run", "--json", "--csv"], "cannot be used with"],
    [["inspect"], "missing required argument"],
    [["rn"], 'Did you mean "run"?'],
    [["--port", "http"], "--port must be"],
  ])("%j", async (args, cause) => {
    const { status, stdout, stderr } = await cutpoint(args);
    expect([status, stdout]).toEqual([2, ""]);
    expect(stderr).toContain(cause);
    expect(stderr.trim().split("\n")).toHaveLength(1);
  });
});

test.skipIf(process.platform === "win32")("the built command runs directly, as npx runs it after a rebuild", () => {
  expect(execFileSync(CLI, ["list"], { encoding: "utf8" })).toContain("pi-defaults");
});

test.each([[[]], [["--host", "127.0.0.1"]]])("serving with %j gives the page and nothing outside it", async (host) => {
  const server = spawn(process.execPath, [CLI, ...host, "--port", "0", "--no-open"]);
  try {
    const { port, hostname } = new URL(/http\S+/.exec(String(await once(server.stdout, "data")))[0]);
    expect(hostname).toBe("127.0.0.1");
    const status = async (path) => (await once(get({ hostname, port, path }), "response"))[0].resume().statusCode;
    const paths = ["/", "/../node/cli.js", "/%2e%2e/%2e%2e/package.json", "/%", "/.vite/manifest.json", "/"];
    expect(await Promise.all(paths.map(status))).toEqual([200, 404, 404, 404, 404, 200]);
    expect(spawned(["--port", port, "--no-open"])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("in use"),
    });
  } finally {
    server.kill();
  }
});

test("the CSV tells two Pi policies apart", async () => {
  const { stdout } = await cutpoint(["run", "--policy", "pi", "--policy", "pi", "--set", "turns=2", "--csv"]);
  expect([...new Set(stdout.match(/^[^,]+(?=,)/gm))]).toEqual(["policy", "pi", "pi-2"]);
});
