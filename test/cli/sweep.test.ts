import { csvParse } from "d3-dsv";
import { describe, expect, test } from "vitest";
import { answer, repeat, user } from "../support.ts";
import { cutpoint, file, inTurn, json } from "./command.ts";

const SMALL = ["--turns", "12", "--window", "60k"];
const trace = (name, turns) =>
  file(name, {
    format: "cutpoint-trace",
    version: 1,
    system: { chars: 4000, tokens: 1000 },
    messages: repeat(turns, () => [user(1500), answer(500)]),
  });

describe("sweep", () => {
  test("one seed gives what run gives", async () => {
    const { points } = await json(["sweep", ...SMALL, "--seed", "7", "--vary", "keep=5k,10k", "--seeds", "1"]);
    expect(points.map(({ settings }) => settings)).toEqual([{ keep: 5000 }, { keep: 10_000 }]);
    expect((await json(["run", ...SMALL, "--seed", "7", "--keep", "10k"])).runs[0].totals).toMatchObject(
      points[1].totals,
    );
  });

  test("the output is the same for any number of jobs, and the size comes first", async () => {
    const args = [
      "sweep",
      ...SMALL,
      "--vary",
      "keep=2k..20k:5",
      "--vary",
      "policy=pi,break-even",
      "--seeds",
      "11",
      "--json",
    ];
    const [one, three] = await inTurn(["1", "3"], (jobs) => cutpoint([...args, "--jobs", jobs]));
    expect(one.stderr).toBe("10 points × 11 seeds = 110 runs\n");
    expect([three.status, three.stdout]).toEqual([0, one.stdout]);
  });

  test("several logs, as CSV", async () => {
    const logs = [trace("a.json", 30), trace("b.json", 70)];
    const { stdout } = await cutpoint([
      "sweep",
      "--window",
      "60k",
      "--input",
      logs[0],
      "--input",
      logs[1],
      "--vary",
      "keep=5k",
      "--csv",
      "--jobs",
      "2",
    ]);
    expect(csvParse(stdout).slice()).toMatchObject([{ keep: "5000", status: "ok", requests: "50" }]);
  });

  test("a policy that lacks a setting has one row, and intervals are named only where there are some", async () => {
    const args = ["sweep", ...SMALL, "--vary", "policy=pi,codex", "--vary", "cut.keep=5k,10k", "--seeds"];
    const [one, three] = await inTurn(["1", "3"], async (seeds) => (await cutpoint([...args, seeds])).stdout);
    expect(one.match(/^codex .*/gm)).toEqual([expect.stringMatching(/^codex +– +\$/)]);
    expect(one).not.toMatch(/95%|fail or thrash/);
    expect(three).toContain("95% intervals");
    expect((await cutpoint([...args, "1", "--csv"])).stderr).toContain("Keep recent makes no difference to codex");
  });

  test("a hook that throws marks its points, on any thread", async () => {
    const hook = file(
      "hook.js",
      'export default (pi) => pi.on("session_before_compact", () => { throw new Error("no"); });',
    );
    const { status, stdout } = await cutpoint([
      "sweep",
      "--turns",
      "12",
      "--hook",
      hook,
      "--vary",
      "window=60k,5M",
      "--seeds",
      "2",
      "--jobs",
      "2",
    ]);
    expect(status).toBe(0);
    expect(stdout).toMatch(/60,000 .* error\n5,000,000 .* \*\n/);
  });

  test.each([
    [["--vary", "kepe=5k"], 'Did you mean "keep"?'],
    [["--vary", "keep="], "no values for keep"],
    [["--vary", "keep=5k,10k", "--seeds", "6M"], "10 million"],
    [["--vary", "keep=5k", "--jobs", "0"], "--jobs"],
    [["--vary", "keep=5k", "--seeds", "0"], "a whole number of at least 1, not"],
    [[], "--vary"],
  ])("%j exits 2 with one message", async (args, message) => {
    const { status, stdout, stderr } = await cutpoint(["sweep", ...args]);
    expect([status, stdout, stderr.trim().split("\n").length]).toEqual([2, "", 1]);
    expect(stderr).toContain(message);
  });
});

describe("tune", () => {
  const args = ["tune", "local-32k", "--seeds", "4"];

  test("what it prints can be pasted, and run then gives no warning of thrashing", async () => {
    const { stdout } = await cutpoint([...args, "--model-key", "ollama/local-32k"]);
    const pasted = /^\{$.*?^\}$/ms.exec(stdout)[0];
    expect(Object.keys(JSON.parse(pasted).compaction.modelOverrides)).toEqual(["ollama/local-32k"]);
    expect(stdout).toContain("Above the best");
    const thrashes = async (more) =>
      (await json(["run", "local-32k", ...more])).runs[0].warnings.some(({ code }) => code === "thrashing");
    expect([await thrashes([]), await thrashes(["--policy", file("settings.json", pasted)])]).toEqual([true, false]);
  });

  test("re-reading is charged unless set", async () => {
    expect((await json(args)).method).toContain("Re-reading is charged");
    expect((await json([...args, "--set", "rereads=off"])).method).toContain("not charged");
  });

  test("CSV has a row for the defaults and one for the best", async () => {
    expect(csvParse((await cutpoint([...args, "--min-keep", "2500", "--csv"])).stdout).slice()).toMatchObject([
      { row: "defaults", agent: "pi", keep: "20000" },
      // 2,500 times 1, 1.5, 2 or 3. Without the limit it would be 2,000.
      { row: "best", keep: expect.stringMatching(/^(2500|3750|5000|7500)$/), status: "ok" },
    ]);
  });
});

test("tune keys its override as the Pi log does, and says when logs differ in model", async () => {
  const logOn = (model) => {
    const usage = (turn) => ({ input: 1000 * (turn + 1), output: 100 });
    const messages = repeat(100, (turn) => [
      { role: "user", content: "word".repeat(900) },
      { role: "assistant", content: "word".repeat(100), provider: "gateway", model, usage: usage(turn) },
    ]);
    return messages.map((message) => JSON.stringify({ type: "message", message })).join("\n");
  };
  const logs = [file("opus.jsonl", logOn("claude-opus-4-5-20251101")), file("other.jsonl", logOn("qwen3"))];
  const { stdout, stderr } = await cutpoint(["tune", ...logs.flatMap((log) => ["--input", log]), "--window", "32k"]);
  expect(stdout).toContain('"gateway/claude-opus-4-5-20251101": {');
  expect(stderr).toContain("all are run on claude-opus-4-5 at 32,000");
});
