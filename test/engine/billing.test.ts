import { describe, expect, test } from "vitest";
import { answer, call, repeat, result, runOn, traceOf, user } from "../support.ts";

const usage = (run) =>
  run.requests.map(({ cacheRead, cacheWrite, input, miss }) => [cacheRead, cacheWrite, input, miss]);

/** Prompts of 6,000 and 9,000 tokens, with `gap` seconds from the start of one to the start of the next. */
const twoTurns = (gap, system = 5000) =>
  traceOf(system, [user(6000 - system), answer(1000, { seconds: 20 }), user(2000, { seconds: gap - 20 }), answer(500)]);

describe("an entry cache", () => {
  test("writes a prompt, then reads it and writes the rest", () => {
    const run = runOn(twoTurns(60));
    expect(usage(run)).toEqual([
      [0, 6000, 0, "first"],
      [6000, 3000, 0, null],
    ]);
    // 9,000 written at $6.25, 6,000 read at $0.50 and 1,500 output at $25, a million.
    expect(run.totals.cacheWriteCost).toBeCloseTo(0.05625, 12);
    expect(run.totals.cacheReadCost).toBeCloseTo(0.003, 12);
    expect(run.totals.outputCost).toBeCloseTo(0.0375, 12);
    expect(run.totals.cost).toBeCloseTo(0.09675, 12);
  });

  test("lives for 300 seconds from the start of the request, generation included", () => {
    expect(usage(runOn(twoTurns(300)))[1]).toEqual([6000, 3000, 0, null]);
    expect(usage(runOn(twoTurns(301)))[1]).toEqual([0, 9000, 0, "expiry"]);
  });

  test("lives for an hour on request, at twice the input price", () => {
    const run = runOn(twoTurns(3600), { "cache.retention": "long" });
    expect(usage(run)[1]).toEqual([6000, 3000, 0, null]);
    expect(run.totals.cacheWriteCost).toBeCloseTo(0.09, 12);
    expect(usage(runOn(twoTurns(3601), { "cache.retention": "long" }))[1][3]).toBe("expiry");
  });

  test("bills a prompt below the minimum as plain input", () => {
    const run = runOn(traceOf(3000, [user(1095), answer(0), user(1), answer(0), user(10), answer(0)]));
    expect(usage(run)).toEqual([
      [0, 0, 4095, "first"],
      [0, 4096, 0, "minimum"],
      [4096, 10, 0, null],
    ]);
    expect(run.totals.inputCost).toBeCloseTo(0.020475, 12);
  });

  const compacted = (system) =>
    traceOf(system, [
      ...repeat(3, () => [user(3000), answer(0, { seconds: 200 })]),
      user(3000),
      answer(0, { compactAfter: true }),
      user(100),
      answer(0),
    ]);
  const small = { keep: 3000, "summary-tokens": 500 };

  test("keeps only the system prompt across a compaction, and only if that meets the minimum", () => {
    expect(usage(runOn(compacted(5000), small)).at(-1)).toEqual([5000, 3600, 0, "compaction"]);
    expect(usage(runOn(compacted(4000), small)).at(-1)).toEqual([0, 7600, 0, "compaction"]);
  });

  test("lets the system entry lapse if long hits do not renew it", () => {
    expect(usage(runOn(compacted(5000), { ...small, "cache.renewsSystem": false })).at(-1)[0]).toBe(0);
  });

  test("finds an entry 19 positions back but not 20", () => {
    // The answer is one position, and each user message another.
    const behind = (users) =>
      usage(runOn(traceOf(5000, [user(1000), answer(10), ...repeat(users, () => user(1)), answer(1)])))[1];
    expect(behind(18)).toEqual([6000, 28, 0, null]);
    expect(behind(19)).toEqual([5000, 1029, 0, "lookback"]);
  });

  test("is emptied by a reset and by a model switch", () => {
    expect(usage(runOn(twoTurns(60), {}, { events: [{ type: "cache-reset", after: 1 }] }))[1]).toEqual([
      0,
      9000,
      0,
      "reset",
    ]);
    const run = runOn(twoTurns(60), {}, { events: [{ type: "model", after: 1, model: "claude-sonnet-4-5" }] });
    expect(usage(run)[1]).toEqual([0, 9000, 0, "model"]);
    expect(run.requests[1].cost).toBeCloseTo((9000 * 3.75 + 500 * 15) / 1e6, 12);
  });

  test("on DeepSeek also holds the answer, and charges no write", () => {
    expect(usage(runOn(twoTurns(60), { model: "deepseek-v4-pro" }))).toEqual([
      [0, 0, 6000, "first"],
      [7000, 0, 2000, null],
    ]);
  });
});

test("a block cache rounds a hit down to whole blocks", () => {
  const run = runOn(twoTurns(60), { model: "gpt-5.5" });
  expect(usage(run)).toEqual([
    [0, 0, 6000, "first"],
    [4096, 0, 4904, null],
  ]);
  expect(run.totals.cost).toBeCloseTo((10_904 * 5 + 4096 * 0.5 + 1500 * 30) / 1e6, 12);
  expect(usage(runOn(twoTurns(1801), { model: "gpt-5.5" }))[1]).toEqual([0, 0, 9000, "expiry"]);
  expect(usage(runOn(twoTurns(60), { model: "gpt-5.5", "model.minimum": 5000 }))[1]).toEqual([0, 0, 9000, "minimum"]);
});

test("with no cache every token is input", () => {
  expect(usage(runOn(twoTurns(60), { "model.cache": "none" }))).toEqual([
    [0, 0, 6000, "no-cache"],
    [0, 0, 9000, "no-cache"],
  ]);
});

test("a tier reprices the whole request, strictly above its threshold", () => {
  const cost = (prompt) => runOn(traceOf(0, [user(prompt), answer(1000)]), { model: "claude-haiku-5-5" }).totals.cost;
  expect(cost(100_000)).toBeCloseTo(0.0125 + 0.0005, 12);
  expect(cost(100_001)).toBeCloseTo((100_001 * 0.625 + 1000 * 2.5) / 1e6, 12);
});

test("a local model costs seconds, for the tokens that it has not seen", () => {
  // 6,000, then 9,000 less the 6,992 that whole blocks of 16 cover, at 500 a second.
  const { totals } = runOn(twoTurns(9999), { model: "local-32k" });
  expect(totals.prefillSeconds).toBeCloseTo(8008 / 500, 9);
  expect(totals.cost).toBe(0);
});

test("each provider has its own overflow rule", () => {
  const accepts = (model, prompt) =>
    runOn(traceOf(0, [user(prompt), answer(1)]), { model, policy: "none" }).requests[0].accepted;
  const limits = { "claude-opus-4-5": 200_000, "gpt-6.2-sol": 922_000, "local-32k": 32_768 - 1024 };
  for (const [model, limit] of Object.entries(limits))
    expect([accepts(model, limit), accepts(model, limit + 1)]).toEqual([true, false]);
});

describe("warming", () => {
  const warmings = (run) => run.requests.filter(({ kind }) => kind === "warming").map(({ time }) => time);
  const slowTool = (prompt, seconds) =>
    traceOf(1000, [user(prompt - 1000), call(10), result(10, { seconds }), answer(1)]);
  const away = (prompt, seconds) => traceOf(1000, [user(prompt - 1000), answer(10), user(10, { seconds }), answer(1)]);
  const opus = (mode) => ({ model: "claude-opus-5-5", "cache.warming": mode });

  test("resends every 270 seconds while a tool runs, from about 11k tokens", () => {
    const run = runOn(slowTool(11_000, 600), opus("streaming"));
    expect(warmings(run)).toEqual([270, 540]);
    expect(run.requests[1]).toMatchObject({ message: null, cacheRead: 11_000, output: 1 });
    expect(run.requests.at(-1).cacheRead).toBe(11_000);
    expect(warmings(runOn(slowTool(10_800, 600), opus("streaming")))).toEqual([]);
  });

  test("while idle needs about 96k tokens, and stops after half an hour", () => {
    expect(warmings(runOn(away(97_000, 5000), opus("idle")))).toEqual([270, 540, 810, 1080, 1350, 1620]);
    expect(warmings(runOn(away(96_000, 5000), opus("idle")))).toEqual([]);
    expect(warmings(runOn(away(97_000, 5000), opus("streaming")))).toEqual([]);
  });

  test("follows the model in use", () => {
    const trace = traceOf(1000, [
      user(10),
      answer(10),
      user(99_000),
      call(10),
      result(10, { seconds: 600 }),
      answer(1),
    ]);
    const switching = (from, to) =>
      runOn(trace, { model: from, "cache.warming": "streaming" }, { events: [{ type: "model", after: 1, model: to }] });
    expect(warmings(switching("gpt-6.2-sol", "claude-opus-5-5"))).toEqual([270, 540]);
    expect(warmings(switching("claude-opus-5-5", "gpt-6.2-sol"))).toEqual([]);
  });

  test("needs a declared lifetime, and stops when the context changes", () => {
    expect(warmings(runOn(slowTool(200_000, 5000), { model: "gpt-6.2-sol", "cache.warming": "idle" }))).toEqual([]);
    const changed = traceOf(1000, [
      user(99_000),
      answer(10),
      user(10),
      answer(10, { compactAfter: true }),
      user(10, { seconds: 900 }),
      answer(1),
    ]);
    expect(warmings(runOn(changed, { ...opus("idle"), keep: 1 }))).toEqual([]);
  });
});

describe("summary calls", () => {
  const story = traceOf(5000, [
    user(1000),
    call(100),
    result(4000),
    answer(200),
    user(300),
    call(100),
    result(2000),
    answer(400, { compactAfter: true }),
  ]);
  const callsOf = (settings) => runOn(story, settings).compactions[0].calls;

  test("Pi's are fresh, see 2,000 characters of each result, and are two on a split turn", () => {
    // History: 300 + 1,000 + 100 + 500 + 200. Turn prefix: 300 + 300 + 100 + 500.
    expect(callsOf({ keep: 400 })).toMatchObject([
      { input: 2100, output: 1800, cacheRead: 0, cacheWrite: 0 },
      { input: 1200, output: 500, cacheRead: 0 },
    ]);
    expect(runOn(story, { keep: 400 }).totals.summaryCost).toBeCloseTo((3300 * 5 + 2300 * 25) / 1e6, 12);
  });

  test("may use another model", () => {
    const [only] = callsOf({ keep: 2800, "summarizer.model": "claude-haiku-5-5" });
    expect(only.cost).toBeCloseTo((2100 * 0.1 + 1800 * 0.5) / 1e6, 12);
  });

  test("of a fixed size bill that much output in all", () => {
    const run = runOn(story, { keep: 400, "summary-tokens": 777 });
    expect([run.totals.summaryOutput, run.compactions[0].summaryChars]).toEqual([777, 3108]);
  });

  test("that extend the live prompt read the cache, unless the tools are left out", () => {
    const live = { "summarizer.type": "live-prefix", keep: 400 };
    expect(callsOf(live)).toMatchObject([{ cacheRead: 12_700, input: 700 }]);
    expect(callsOf({ ...live, "summarizer.tools": false })).toMatchObject([{ cacheRead: 0, input: 13_400 }]);
  });

  test("in a second pass read the first", () => {
    const calls = callsOf({ "summarizer.type": "other-system", "summarizer.passes": 2, keep: 2800 });
    expect(calls).toMatchObject([
      { input: 6100, cacheRead: 0 },
      { input: 1800, cacheRead: 6100 },
    ]);
  });
});

test("a second pass reads the first from the cache only if that is as long as the smallest cached prefix", () => {
  const secondPass = (history) => {
    const trace = traceOf(0, [user(history), answer(0), user(10), answer(0, { compactAfter: true })]);
    const run = runOn(trace, { keep: 10, "summarizer.type": "other-system", "summarizer.passes": 2 });
    return run.compactions[0].calls[1].cacheRead;
  };
  // With 800 tokens of instructions, against Opus 4.5's 4,096.
  expect([secondPass(3295), secondPass(3296)]).toEqual([0, 4096]);
});

test("a quote is at the prices of the tier that the prompt is in", () => {
  const quoteAt = (history) => {
    let quote = null;
    const fires = (check) => {
      quote = check.quote();
      return false;
    };
    const trace = traceOf(0, [user(history), answer(0), user(1000), answer(0)]);
    runOn(
      trace,
      { model: "claude-sonnet-4-5", window: 1e6, keep: 1000, "summarizer.type": "none" },
      {},
      { trigger: { fires } },
    );
    return quote;
  };
  // 1,000 kept tokens are written at $3.75 and not read at $0.30, a million. Above 200,000 both prices double.
  expect(quoteAt(199_000).cost).toBeCloseTo(1000 * 3.45e-6, 12);
  expect(quoteAt(199_000).savingPerRequest).toBeCloseTo(199_000 * 0.3e-6, 12);
  expect(quoteAt(200_000).cost).toBeCloseTo(1000 * 6.9e-6, 12);
  expect(quoteAt(200_000).savingPerRequest).toBeCloseTo(200_000 * 0.6e-6, 12);
});
