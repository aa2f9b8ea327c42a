import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { describe, expect, test } from "vitest";
import { CLI, file, json, scratch, spawned } from "./command.ts";

const agent = (name) => resolve("test/fixtures/real-agents", name);
const SHORT = ["--turns", "12", "--window", "70k"];

function tested(options, words, env = {}) {
  const { status, stdout, stderr } = spawned(
    ["test", ...options, ...(words ? ["--", process.execPath, ...words] : [])],
    {
      env: { PATH: process.env.PATH, HOME: scratch, COMPACT_AT: "45000", ...env },
    },
  );
  return { status, stdout, stderr, ...(options.includes("--json") && JSON.parse(stdout)) };
}

test("a sound agent passes, beside Pi, with the same digest each time, and its saved run has its bill and none of its words", async () => {
  const args = [[...SHORT, "--json", "--policy", "pi", "--save", "saved.json"], [agent("anthropic-agent.mjs")]];
  const { status, digest, runs, breaks } = tested(...args);
  expect([status, breaks, runs.map(({ policy }) => policy)]).toEqual([0, [], ["program", "pi"]]);
  expect(runs[0].totals.summaryCalls).toBe(runs[0].compactions.length);
  expect(runs[0].compactions.length).toBeGreaterThan(1);
  expect(tested(...args).digest).toBe(digest);
  expect((await json(["run", "--input", "saved.json"])).recorded.cost).toBeCloseTo(runs[0].totals.cost, 9);
  expect(readFileSync(join(scratch, "saved.json"), "utf8")).not.toMatch(/careful|Notes on/);
});

test.each([
  ["reminder", 0, /^Pass\.[^\n]*\n\n/],
  ["timestamp", 1, /system prompt \(system\[0\]\) changes at character \d+, which costs \$.*\n {2}before: .*It is/],
  ["shuffle", 1, /tools\[0\] changes/],
  ["window", 1, /messages\[1\] changes/],
  ["no-marks", 1, /no cache breakpoint/],
  ["lookback", 1, /more than 20 blocks/],
  ["cold-summary", undefined, /summary call has another system prompt/],
  ["orphan", 1, /Request \d+, .* a tool result has lost its call/],
  ["never", 1, /Request \d+, .* is too long/],
])("the fault %s", (FAULT, status, says) => {
  const options = FAULT === "window" ? ["--turns", "12"] : SHORT;
  const result = tested(options, [agent("anthropic-faulty.mjs")], {
    FAULT,
    ...(FAULT === "window" && { COMPACT_AT: "" }),
  });
  expect(result.stdout).toMatch(says);
  if (status !== undefined) expect(result.status).toBe(status);
});

test("a comparison names the two system prompts, and the setting that makes them alike", () => {
  const args = ["--turns", "2", "--policy", "none", "--set", "cap.type=none"];
  const loop = [resolve("docs/examples/agent.mjs")];
  const [, alike] = /add --set (conversation\.systemTokens=\d+)\./.exec(tested(args, loop).stdout);
  const { runs } = tested([...args, "--set", alike, "--json"], loop);
  expect(runs[0].totals.cost / runs[1].totals.cost).toBeCloseTo(1, 1);
  expect(tested([...args, "--set", alike], loop).stdout).not.toContain("systemTokens");
});

test("the manual's verdict is what a program with a clock in its system prompt gets", () => {
  const sample = /\$ cutpoint test -- node my-agent\.mjs\n([^`]+)/.exec(readFileSync("docs/testing.md", "utf8"))[1];
  const { stdout } = tested(["--turns", "12"], [agent("anthropic-faulty.mjs")], { FAULT: "timestamp", COMPACT_AT: "" });
  // Which digit of the time differs first is up to the clock.
  const timeless = (text) => text.replace(/character \d+/, "character").replace(/".*"/g, "…");
  expect(timeless(stdout.replace("anthropic-faulty", "my-agent"))).toContain(timeless(sample));
});

test("the manual's loop passes, and each limit can fail it", () => {
  const loop = [resolve("docs/examples/agent.mjs")];
  expect(readFileSync("docs/testing.md", "utf8")).toContain(readFileSync(loop[0], "utf8"));
  expect(tested(["--turns", "3"], loop).status).toBe(0);
  const { failures } = tested(["--turns", "3", "--json", "--max-cost", "0.01", "--min-reuse", "99.9%"], loop);
  expect(failures.map(({ code }) => code)).toEqual(["max-cost", "min-reuse"]);
});

test.each([
  ["", /exited with status 0\. It never called the provider/],
  ["setInterval(() => {}, 1000)", /made no request for 1 second/],
  ["fetch(process.env.CUTPOINT_URL + '/next').then(() => process.exit(3))", /exited with status 3/],
])("the program %j fails with its cause", (code, says) => {
  expect(tested(["--timeout", "1"], ["-e", code])).toMatchObject({ status: 1, stdout: expect.stringMatching(says) });
});

test("the user's keys and addresses never reach the program, and nobody without its address is served", () => {
  const code =
    "fetch(new URL('/next', process.env.CUTPOINT_URL)).then(({ status }) => console.log(status, JSON.stringify(process.env)))";
  const own = Object.fromEntries(
    ["OPENAI_API_KEY", "ANTHROPIC_AUTH_TOKEN", "GOOGLE_API_KEY", "ANTHROPIC_BASE_URL"].map((name) => [name, "private"]),
  );
  const { stderr } = tested([], ["-e", code], own);
  expect(stderr).toMatch(/^403 .*"ANTHROPIC_BASE_URL":"http:\/\/127\.0\.0\.1:/);
  expect(stderr).not.toContain("private");
});

test("bad input exits 2", () => {
  expect([spawned(["test"]).status, spawned(["test", "--", "no-such-program"]).status]).toEqual([2, 2]);
});

test.skipIf(process.platform !== "linux")(
  "Ctrl-C ends the program and its children, and removes its files",
  async () => {
    const code = `const url = process.env.CUTPOINT_URL, { pid } = require("child_process").spawn("sleep", ["99"]);
    fetch(url + "/next").then((turn) => turn.text()).then((content) => fetch(url + "/v1/chat/completions", { method: "POST",
      body: JSON.stringify({ model: "m", tools: [{ function: { name: "bash" } }], messages: [{ role: "user", content }] }) }))
    .then((reply) => reply.text()).then((text) => console.log(process.pid, pid, /cat ([^\\\\"]+)/.exec(text)?.[1]))`;
    const command = spawn(process.execPath, [
      CLI,
      "test",
      "--set",
      "conversation.minSteps=3",
      "--",
      process.execPath,
      "-e",
      code,
    ]);
    const [program, child, path] = String((await once(command.stderr, "data"))[0])
      .trim()
      .split(" ");
    expect(existsSync(path)).toBe(true);
    command.kill("SIGINT");
    expect((await once(command, "exit"))[0]).toBe(130);
    const isRunning = (pid) => existsSync(`/proc/${pid}`) && !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
    await expect.poll(() => [program, child].filter(isRunning)).toEqual([]);
    expect(existsSync(dirname(path))).toBe(false);
  },
);

describe("a trimmer", () => {
  const judged = (code, ...more) => tested(["--turns", "8", "--json", "--trimmer", file("trim.mjs", code), ...more]);
  const SUMMARIZES = `let summary = null, from = 1;
    export default (all, { countTokens, summarize }) => {
      const sent = () => [all[0], ...(summary ? [{ role: "user", content: summary }] : []), ...all.slice(from)];
      if (countTokens(sent()) > 40000) {
        const cut = all.findLastIndex(({ role }) => role === "assistant");
        [summary, from] = [summarize(sent().slice(1, cut - all.length)), cut];
      }
      return sent();
    };`;

  test.each([
    ["(all) => all.slice(1)", "missing-system-prompt"],
    ['(all) => all.filter(({ role }) => role !== "user")', "missing-user-message"],
    ['(all) => all.with(0, { role: "system", content: Math.floor(all.length / 24) + all[0].content })', "cache-breaks"],
  ])("%s fails, in `run` too", (code, failure) => {
    expect(judged(`export default ${code}`, "--window", "1M")).toMatchObject({
      status: 1,
      failures: [{ code: failure }],
    });
    expect(
      spawned(["run", "--turns", "8", "--trimmer", "trim.mjs", "--fail-on", "starved,pruning-breaks-cache"]).status,
    ).toBe(1);
  });

  test("pays for its summaries, which keep facts, here and in the sandbox", async () => {
    const { passed, runs } = judged(SUMMARIZES);
    const [{ totals, factsKept }] = runs;
    expect([passed, totals.summaryCalls, totals.summaryOutput]).toEqual([
      true,
      totals.compactions,
      1800 * totals.compactions,
    ]);
    expect(totals.compactions).toBeGreaterThan(1);
    expect(factsKept).toBeGreaterThan(judged(SUMMARIZES.replace(/summarize\(sent.*\)\)/, '"Notes"')).runs[0].factsKept);
    const boxed = await json([
      "run",
      "--turns",
      "8",
      "--policy",
      file("boxed.json", { extends: "none", code: SUMMARIZES }),
    ]);
    expect(boxed.runs[0].totals.cost).toBe(totals.cost);
  });

  test.each([
    ['(summarize(all), "Notes")', /pays for \d+ summary calls, but no later request holds/],
    ['summarize("The above")', /summary calls are shown [\d,]+ tokens in all/],
  ])("whose summary is %s is told what that is worth", (summary, says) => {
    const trimmer = file("trim.mjs", SUMMARIZES.replace(/summarize\(sent.*\)\)/, summary));
    expect(tested(["--turns", "8", "--trimmer", trimmer]).stdout).toMatch(says);
  });

  test("is not blamed for the miss after it drops most of the prompt at once", () => {
    const { runs, breaks } = judged(`let from = 1;
      export default (all, { countTokens }) => {
        const kept = countTokens([all[0], all.at(-1)]);
        if (all.at(-1).role === "user" && countTokens(all.slice(from, -2)) > 2 * kept) from = all.length - 1;
        return [all[0], ...all.slice(from)];
      };`);
    expect(runs[0].totals.compactions).toBeGreaterThan(1);
    expect(breaks).toEqual([]);
  });

  test("gains nothing by renaming calls, and loses the cache if the names keep changing", () => {
    const renaming = (suffix) =>
      `export default (all) => JSON.parse(JSON.stringify(all).replace(/"(call_\\d+)"/g, (_, id) => '"x' + id + ${suffix} + '"'))`;
    const costOf = (code) => judged(code).runs[0].totals.cost;
    const plain = costOf("export default (all) => all");
    expect(costOf(renaming('""'))).toBeCloseTo(plain, 9);
    expect(costOf(renaming("all.length"))).toBeGreaterThan(3 * plain);
  });

  test("starts each of a sweep's runs afresh, and is not failed by the policies beside it", () => {
    const args = ["--turns", "8", "--trimmer", file("trim.mjs", SUMMARIZES)];
    const { points } = JSON.parse(
      spawned(["sweep", ...args, "--seeds", "1", "--vary", "assume.readRate=5000,6000", "--json"]).stdout,
    );
    expect(points.map(({ totals }) => totals.cost)).toEqual(Array(2).fill(judged(SUMMARIZES).runs[0].totals.cost));
    const beside = spawned([
      "run",
      ...args,
      "--policy",
      "pi",
      "--reserve",
      "300k",
      "--fail-on",
      "threshold-not-positive",
    ]);
    expect([beside.status, beside.stderr]).toEqual([0, expect.stringContaining("threshold-not-positive")]);
    expect(beside.stdout).toContain("with none it would be 0%");
  });
});
