// Failures that users of real agents reported, each with the reporter's own numbers.

import { expect, test } from "vitest";
import { cachedShare } from "../../sim/figures/headline.ts";
import { warningsOf } from "../../sim/figures/warnings/warnings.ts";
import { summaryIn } from "../../sim/policy/parts.ts";
import { answer, call, repeat, result, runOn, traceOf, user } from "../support.ts";

const steps = (count, size, more = {}) => repeat(count, () => [call(0), result(size, more)]);
const codes = (run) => warningsOf(run).map(({ code }) => code);
const warning = (run, code) => warningsOf(run).find((candidate) => candidate.code === code);
const gaps = ({ compactions }) =>
  compactions.slice(1).map(({ afterRequests }, index) => afterRequests - compactions[index].afterRequests);

test("a reserve larger than the window asks for a compaction at every check", () => {
  const small = runOn(traceOf(100, [user(10), ...steps(5, 100), answer(10)]), { window: 8192 });
  expect(warning(small, "threshold-not-positive").message).toContain("−8,192");
  expect(small.totals.skipped).toBe(6);

  const refused = runOn(traceOf(100, [user(7912), answer(0), user(10), answer(10)]), { window: 8192, keep: 20 });
  expect(warning(refused, "summary-overflow").message).toContain("8,212 tokens against 8,192");

  const long = traceOf(100, [user(10), ...steps(20, 1000), answer(10)]);
  const capped = runOn(long, { window: 8192, reserve: 2048 });
  expect([capped.requests[0].threshold, capped.totals.failedSpans]).toEqual([6144, 1]);
  expect(runOn(long, { window: 8192, reserve: 2048, keep: 1000 }).totals.failedSpans).toBe(0);
});

test("a floor above the threshold compacts on every step", () => {
  const trace = traceOf(30_000, [user(10), ...steps(20, 8000), answer(10)]);
  const run = runOn(trace, { policy: "opencode", window: 65_536, "summary-tokens": 4975 });
  expect(run.compactions[10]).toMatchObject({ threshold: 33_536, promptAfter: 43_000 });
  expect(new Set(gaps(run))).toEqual(new Set([1]));
  expect(warning(run, "thrashing").message).toContain("30,000 of system prompt, 4,975 of summary");
  expect(codes(runOn(traceOf(2000, [user(10), ...steps(40, 1000), answer(10)]), { window: 32_768 }))).toContain(
    "thrashing",
  );
});

test("one reserve cannot serve two windows, but a share or a ceiling can", () => {
  const trace = traceOf(2000, [user(10), ...steps(40, 2000), answer(10)]);
  const switching = (settings) =>
    runOn(
      trace,
      { model: "claude-opus-5-5", ...settings },
      { events: [{ type: "model", after: 40, model: "gpt-5.5" }] },
    );
  const thresholds = (settings) => [...new Set(switching(settings).requests.map(({ threshold }) => threshold))];
  expect(thresholds({})).toEqual([983_616, 255_616]);
  expect(thresholds({ reserve: 800_000 })).toEqual([200_000, -528_000]);
  expect(thresholds({ "trigger.type": "share", "trigger.share": 0.2 })).toEqual([200_000, 54_400]);
  expect(thresholds({ "trigger.type": "share", "trigger.share": 0.9, "trigger.ceiling": 200_000 })).toEqual([200_000]);
  const run = switching({ reserve: 800_000 });
  expect(run.totals.compactions).toBe(20);
  expect(warning(run, "threshold-not-positive").message).toContain(
    "gpt-5.5's window of 272,000, the threshold is −528,000",
  );
});

test("an output allowance gets a request rejected at 78% full", () => {
  const model = { model: "gemini-4-argon", "model.overflow": "input-and-output", "model.requestedOutput": 252_973 };
  const sending = (prompt) =>
    runOn(traceOf(0, [user(10), ...steps(100, 7000), answer(0), user(prompt - 700_010), answer(0)]), model);
  const run = sending(815_916);
  expect(run.requests.find(({ accepted }) => !accepted)).toMatchObject({ promptTokens: 815_916, threshold: 1_032_192 });
  expect(warning(run, "overflow-before-trigger").message).toContain("795,603, once the output asked for is counted");
  expect([sending(795_603).totals.rejected, sending(795_604).totals.rejected]).toEqual([0, 1]);
  const retried = runOn(traceOf(0, [user(10), call(0), result(815_906), answer(0)]), model);
  expect(retried.requests.map(({ accepted }) => accepted)).toEqual([true, false, false]);
});

test("with no check inside a tool loop the prompt reaches 109% of the window", () => {
  const trace = traceOf(911, [user(0), ...steps(255, 1000), ...steps(44, 914), ...steps(1, 920), answer(0)]);
  const old = runOn(trace, { model: "gpt-5.5", policy: "pi-turn-end" });
  expect([old.totals.peakPromptTokens, old.totals.rejected]).toEqual([297_047, 0]);
  expect(warning(old, "overflow-before-trigger").message).toContain("109%");
  const today = runOn(trace, { model: "gpt-5.5" });
  expect(today.compactions[0]).toMatchObject({ tokensBefore: 255_911, threshold: 255_616, afterRequests: 255 });
  expect(codes(today)).toEqual([]);
});

test("trailing results over the budget leave no cut, unless it falls back", () => {
  const batch = [call(0, { toolCalls: 4 }), result(5544), result(5544), result(5545), result(5545)];
  const trace = traceOf(1275, [user(0), ...steps(250, 1000), ...batch, answer(0)]);
  const old = runOn(trace, { model: "gpt-5.5", "cut.fallsBack": false });
  expect(old.requests.at(-1).promptTokens).toBe(273_453);
  expect(codes(old)).toEqual(["overflow-after-trigger"]);
  expect(runOn(trace, { model: "gpt-5.5" }).compactions).toMatchObject([{ tokensBefore: 273_453, keptTokens: 22_178 }]);
  const milder = traceOf(0, [
    user(5000),
    call(3000),
    result(5),
    call(0),
    result(18_000),
    answer(0, { compactAfter: true }),
  ]);
  expect(runOn(milder).compactions[0].keptEstimate).toBe(21_005);
});

test("thinking that requests leave out overflows the summary call, and chunks recover it", () => {
  const thought = answer(0, { chars: 4 * 16_384, thinkingChars: 4 * 16_384 });
  const trace = traceOf(1000, [...repeat(4, () => [user(0), thought]), ...repeat(10, () => [user(10_000), answer(0)])]);
  const local = { window: 86_016, "summarizer.thinking": true };
  const stuck = runOn(trace, local);
  expect(stuck.steps.find(({ cause }) => cause)).toMatchObject({
    threshold: 69_632,
    overflow: { tokens: 300 + 65_536 + 50_000 },
  });
  expect([stuck.totals.compactions, stuck.totals.failedSpans]).toEqual([0, 2]);
  expect(runOn(trace, { ...local, ...warning(stuck, "summary-overflow").fix }).totals.failedSpans).toBe(0);

  // 5,343 messages of 7,901,848 characters in all, most of them thinking.
  const turn = [user(100), answer(100, { chars: 2556, thinkingChars: 2156 })];
  const long = traceOf(0, [
    user(100, { chars: 6372 }),
    ...repeat(2671, () => turn),
    user(20_000),
    answer(0, { compactAfter: true }),
  ]);
  const { overflow } = runOn(long, { window: 1_048_576, "summarizer.thinking": true }).steps.at(-1);
  expect(overflow.tokens / 1e6).toBeCloseTo(1.97, 2);
});

test("one input larger than the window defeats a summary, but not a cap", () => {
  const gemini = { policy: "gemini-cli", model: "gemini-4-argon" };
  const folder = traceOf(0, [user(10), call(10), result(5_276_502, { tool: "read" }), answer(0)]);
  expect(runOn(folder, { model: "gemini-4-argon" }).totals.failedSpans).toBe(1);
  const run = runOn(folder, gemini);
  expect(run.totals.failedSpans).toBe(1);
  expect(runOn(folder, { ...gemini, ...warning(run, "oversized-message").fix }).totals.failedSpans).toBe(0);
  const inTail = traceOf(0, [user(29_438), answer(0), user(705_211), call(0), result(0), answer(0)]);
  expect(runOn(inTail, gemini).compactions[0]).toMatchObject({ promptBefore: 734_649, promptAfter: 707_322 });
});

test("dense text keeps 65k to 90k for a budget of 20,000, and shortens the cycle", () => {
  const at = (density) =>
    runOn(traceOf(0, [user(0), ...steps(600, 1000 * density, { chars: 4000 }), answer(0)]), { "summary-tokens": 1000 });
  const kept = (run) => run.compactions.at(-2).keptTokens;
  // The walk stops on a result, so the cut moves past it and keeps 19 of the 20.
  expect([kept(at(1)), kept(at(3.5)), kept(at(4.5))]).toEqual([19_000, 66_500, 85_500]);
  expect([gaps(at(1))[0], gaps(at(3.5))[0]]).toEqual([164, 34]);
  expect([codes(at(1)), codes(at(2.2))]).toEqual([[], ["estimate-gap"]]);
});

test("inherited file lists raise the floor to 132k", () => {
  const trace = traceOf(0, [
    user(0),
    ...repeat(5100, (file) => [call(0), result(200, { kind: "fileRead", file: file + 1 })]),
    ...steps(300, 200),
    answer(0),
  ]);
  trace.files = trace.files.map((_, file) => (file === 0 ? "" : String(file).padEnd(99, "x")));
  const settings = { window: 166_384, keep: 10_000, "summarizer.size": 4500, "summarizer.turnPrefixSize": 0 };
  const run = runOn(trace, settings);
  expect(summaryIn(run.context)).toMatchObject({ chars: 528_000, fileListChars: 510_000, tokens: 132_000 });
  expect(gaps(run).at(-1)).toBeLessThan(gaps(run)[0] / 10);
  expect(summaryIn(runOn(trace, { ...settings, ...warning(run, "growing-summary").fix }).context).tokens).toBe(4500);
});

test("naive truncation orphans a result at about 130 messages, and Pi's cut does not", () => {
  const trace = traceOf(0, [user(100), ...repeat(140, () => [call(1000), result(850)]), answer(0)]);
  const naive = runOn(trace, { policy: "sliding-window", window: 240_000 });
  expect(naive.requests.at(-1)).toMatchObject({
    stored: 131,
    promptTokens: 119_250,
    rejection: "orphaned-tool-result",
  });
  expect(codes(naive)).toEqual(["orphaned-tool-result"]);
  expect(runOn(trace, { window: 240_000 }).totals).toMatchObject({ compactions: 1, rejected: 0 });
});

test("a bigger window raises the bill, and a 12% hit rate most of all", () => {
  // 186 requests that grow to 294.9k send 27.4M tokens.
  const trace = traceOf(0, [user(0), ...repeat(185, () => [call(414), result(1180)]), answer(414)]);
  const cline = {
    model: "claude-sonnet-5-5",
    "model.cacheWrite": 0,
    "model.cacheRead": 0.2,
    "trigger.type": "share",
    "cache.resetShare": 0.88,
  };
  const { totals } = runOn(trace, cline);
  expect(totals.peakPromptTokens).toBe(294_890);
  expect(cachedShare(totals)).toBeCloseTo(0.12, 1);
  expect(Math.abs(totals.cost / 49.63 - 1)).toBeLessThan(0.02);
  expect(runOn(trace, { ...cline, "trigger.ceiling": 150_000 }).totals.cost).toBeLessThan(0.6 * totals.cost);
  expect(runOn(trace, { ...cline, "cache.resetShare": 0 }).totals.cost).toBeLessThan(0.15 * totals.cost);
});

test("pruning makes a smaller prompt cost 7.4 times more, and about 40 requests repay it", () => {
  const prices = {
    model: "claude-opus-5-5",
    "model.input": 10,
    "model.cacheRead": 1,
    "model.cacheWrite": 0,
    "model.output": 50,
  };
  const pruning = { "mask.type": "old-results", "mask.protect": 2, "mask.placeholder": 0, "mask.minimumGain": 20_000 };
  const trace = traceOf(0, [
    user(100),
    call(0),
    result(40_012),
    call(0),
    result(178_888),
    answer(0),
    user(1800),
    call(200),
    result(1000),
    answer(200),
  ]);
  const [warm, pruned] = runOn(trace, { ...prices, ...pruning }).requests.slice(-2);
  expect([warm.cacheRead, pruned.input, pruned.miss]).toEqual([219_000, 182_000, "pruning"]);
  expect([warm.cost, pruned.cost].map((cost) => cost.toFixed(3))).toEqual(["0.247", "1.830"]);
  const unpruned = runOn(trace, prices).requests.at(-1);
  const savedEach = (unpruned.promptTokens - pruned.promptTokens) / 1e6;
  expect(Math.round((pruned.cost - unpruned.cost) / savedEach)).toBe(40);

  const long = traceOf(0, [user(100), ...repeat(100, () => [call(300), result(1000)]), answer(0)]);
  const everyStep = runOn(long, { policy: "observation-masking" });
  const batched = runOn(long, { policy: "observation-masking", ...warning(everyStep, "pruning-breaks-cache").fix });
  expect(batched.totals.cost).toBeLessThan(0.4 * everyStep.totals.cost);
});

test("a 45k summary call costs $0.135 fresh and $0.0135 from a warm cache", () => {
  const asked = (seconds) =>
    traceOf(0, [user(45_000), answer(0), user(0), answer(0, { chars: 4, seconds, compactAfter: true })]);
  const inputCost = (type, seconds) => {
    const settings = {
      model: "claude-sonnet-4-5",
      keep: 0,
      "summarizer.type": type,
      "summarizer.instructions": 0,
      "summarizer.size": 0,
    };
    return runOn(asked(seconds), { ...settings, ...(type === "serialized" && { "summarizer.turnPrefixSize": 0 }) })
      .totals.summaryCost;
  };
  expect(inputCost("serialized", 0)).toBeCloseTo(0.135, 9);
  expect(inputCost("live-prefix", 0)).toBeCloseTo(0.0135, 9);
  expect(inputCost("live-prefix", 301)).toBeCloseTo(0.135, 9);
});

test("compacting 300k before a five-hour break pays, above all with a cached summary call", () => {
  const work = repeat(15, () => [user(20_000), answer(0)]);
  const away = (seconds) => traceOf(0, [...work, user(0, { seconds }), answer(0)]);
  const opus = { model: "claude-opus-5-5", "summary-tokens": 2000 };
  const timer = { ...opus, policy: "when-cache-cold", "trigger.atLeast": 150_000 };
  const cached = { ...timer, "summarizer.type": "live-prefix" };
  const saving = (trace, settings) => runOn(trace, opus).totals.cost - runOn(trace, settings).totals.cost;
  // The return writes 22,000 in place of 300,000, at $5; the call reads 300,000 at $0.20, or 280,000 at $4.
  expect(saving(away(18_000), cached)).toBeCloseTo(1.39 - (0.06 + 0.0012 + 0.04), 9);
  expect(saving(away(18_000), timer)).toBeCloseTo(1.39 - (1.1212 + 0.04), 9);
  expect(saving(away(250), cached)).toBeLessThan(0);
  expect(saving(traceOf(0, work), cached)).toBeCloseTo(-0.1012, 9);
});
