import { describe, expect, test } from "vitest";
import { MODELS } from "../../sim/engine/provider/catalog.ts";
import { liveAt } from "../../sim/policy/run.ts";
import { POLICIES } from "../../sim/scenario/policies.ts";
import { conversationOf } from "../../sim/scenario/run-scenario.ts";
import { MODEL_SOURCES, POLICY_SOURCES } from "../../sim/scenario/sources.ts";
import { answer, call, repeat, result, runOn, scenarioWith, traceOf, user } from "../support.ts";

const prompts = (run) => run.requests.map(({ promptTokens }) => promptTokens);
const steps = (count, size) => repeat(count, () => [call(0), result(size)]);

/** The conversation messages sent at a step. */
function sent(run, moment) {
  const live = liveAt(run, moment);
  return Array.from({ length: live.count }, (_, index) => run.ledger.session.messageAt(live.position(index)));
}

test("every policy says where it comes from and what is simplified", () => {
  expect(POLICIES).toHaveLength(23);
  for (const { name, about } of POLICIES) {
    const { source, simplified } = POLICY_SOURCES.get(name);
    expect(simplified.length).toBeGreaterThan(0);
    expect(source !== "" && about.version !== "").toBe(about.badge !== "ours");
  }
  expect([...MODEL_SOURCES.keys()].sort()).toEqual(MODELS.map(({ name }) => name).sort());
});

test("pi caps generated results at 51,200 bytes, and leaves recorded ones whole", () => {
  const messages = [
    { role: "user", tokens: 10 },
    { role: "assistant", tokens: 50 },
    { role: "toolResult", tool: "read", chars: 60_000 },
    { role: "assistant", tokens: 10 },
  ];
  const generated = conversationOf(scenarioWith({}, { conversation: { turns: 0, messages } }));
  const stored = runOn(generated).ledger.session.chars[2];
  expect(stored).toBeLessThanOrEqual(51_200);
  expect(stored).toBeGreaterThan(45_000);
  expect(runOn(traceOf(0, [user(1), call(1), result(15_000), answer(1)])).ledger.session.chars[2]).toBe(60_000);
});

test("pi-turn-end waits for the final answer", () => {
  const trace = traceOf(0, [user(100), ...steps(9, 1000), answer(0)]);
  const settings = { window: 10_000, reserve: 5000, keep: 1000 };
  expect(runOn(trace, settings).compactions[0].afterRequests).toBe(5);
  expect(runOn(trace, { policy: "pi-turn-end", ...settings }).compactions.map((c) => c.afterRequests)).toEqual([10]);
});

test("none never compacts, and restart keeps nothing", () => {
  const trace = traceOf(
    100,
    repeat(4, () => [user(3000), answer(0, { compactAfter: false })]),
  );
  const none = runOn(trace, { policy: "none", window: 10_000 });
  expect([none.totals.compactions, none.totals.failedSpans]).toEqual([0, 1]);
  const restart = runOn(trace, { policy: "restart", window: 10_000, reserve: 4000 });
  expect(prompts(restart)).toEqual([3100, 6100, 3100, 6100]);
  expect(restart.compactions[0]).toMatchObject({
    firstKept: null,
    summaryChars: 0,
    isSplitTurn: false,
    midTurn: false,
  });
});

test("the whole-turns cut keeps a turn that Pi's cut splits", () => {
  const trace = traceOf(0, [user(100), answer(100), user(100), ...steps(3, 1000), answer(100, { compactAfter: true })]);
  expect(runOn(trace, { keep: 1500 }).compactions[0]).toMatchObject({ firstKept: 7, isSplitTurn: true });
  expect(runOn(trace, { keep: 1500, "cut.type": "whole-turns" }).compactions[0]).toMatchObject({
    firstKept: 2,
    isSplitTurn: false,
  });
});

describe("codex", () => {
  const reaching = (count) => traceOf(1000, [user(count - 1000), answer(0), user(10), answer(0)]);

  test("fires at 244,800 of 272,000, at the next turn's start", () => {
    expect(runOn(reaching(244_799), { policy: "codex", model: "gpt-5.5" }).compactions).toEqual([]);
    expect(runOn(reaching(244_800), { policy: "codex", model: "gpt-5.5" }).compactions).toMatchObject([
      { at: 2, tokensBefore: 244_800 },
    ]);
  });

  test("keeps the newest user messages that fit, and puts the summary after them", () => {
    const trace = traceOf(
      0,
      repeat(4, () => [user(100), ...steps(3, 1000), answer(0)]),
    );
    const run = runOn(trace, { policy: "codex", window: 10_000, "retain.userTokens": 250, "summary-tokens": 500 });
    const [compaction] = run.compactions;
    expect(sent(run, compaction)).toEqual([8, 16]);
    expect(compaction.context.segments.slice(-2)).toMatchObject([{ kind: "summary" }, { from: compaction.stored }]);
  });

  test("fails a turn that overflows, and does not compact before the next", () => {
    const run = runOn(traceOf(0, [user(10), answer(8000), user(3000), answer(0), user(10), answer(0)]), {
      policy: "codex",
      window: 10_000,
    });
    expect(run.requests.map(({ accepted }) => accepted)).toEqual([true, false, false]);
    expect(run.compactions).toEqual([]);
  });
});

test("opencode keeps the steps that fit 15,000 tokens, and asks to continue even after a final answer", () => {
  const run = runOn(traceOf(0, [user(0), ...steps(42, 4000), answer(0)]), { policy: "opencode" });
  expect(run.compactions).toMatchObject([{ tokensBefore: 168_000, keptEstimate: 12_000, afterRequests: 43 }]);
  expect(run.requests.at(-1)).toMatchObject({ message: null, kind: "continue", promptTokens: 12_000 + 1800 + 25 });
});

test("openhands pins its head and leaves 40 events of 81", () => {
  const run = runOn(traceOf(0, [user(10), answer(10), user(10), ...steps(45, 10), answer(0)]), { policy: "openhands" });
  // With the system prompt, 81 messages are the first count past 80. A tail of 35 would start at a result.
  expect(sent(run, run.compactions[0])).toEqual([0, 1, 2, ...Array.from({ length: 34 }, (_, index) => 47 + index)]);
  expect(run.compactions[0].context.segments.slice(0, 2)).toMatchObject([{ from: 0, to: 3 }, { kind: "summary" }]);
});

test("claude-code gives up when the context refills at once three times running", () => {
  const run = runOn(traceOf(20_000, [user(10), ...steps(9, 2000), answer(0)]), {
    policy: "claude-code",
    window: 55_000,
  });
  expect([run.totals.compactions, run.totals.failedSpans]).toEqual([3, 1]);
});

test("gemini-cli cannot cut one long turn", () => {
  const run = runOn(traceOf(0, [user(10), ...steps(9, 1000), answer(0)]), { policy: "gemini-cli", window: 10_000 });
  expect(run.totals.compactions).toBe(0);
  expect(run.totals.skipped).toBeGreaterThan(0);
});

test("gemini-cli trims old long results when a compaction is due", () => {
  const reads = repeat(3, () => [call(0), result(30_000, { tool: "read" })]);
  const run = runOn(traceOf(0, [user(10), ...reads, call(0), result(10), answer(0)]), {
    policy: "gemini-cli",
    window: 170_000,
    "mask.type": "none",
  });
  // Only the newest fits in 50,000. The other two become 40,000 characters: a third, with 12 tokens of framing kept whole.
  expect(prompts(run).slice(-2)).toEqual([90_010, 10 + 2 * 10_008 + 30_000 + 10]);
});

describe("masking", () => {
  const trace = traceOf(5000, [user(0), ...steps(8, 1012), answer(0)]);
  const masked = (settings) =>
    runOn(trace, { policy: "observation-masking", "mask.protect": 3, "mask.placeholder": 0, ...settings });
  // A masked result keeps only its 12 tokens of framing.
  const wholeResults = (run) => prompts(run).map((prompt, results) => (prompt - 5000 - 12 * results) / 1000);

  test("on every step breaks the cache on every step", () => {
    expect(wholeResults(masked())).toEqual([0, 1, 2, 3, 3, 3, 3, 3, 3]);
    expect(masked().requests.filter(({ miss }) => miss === "pruning")).toHaveLength(5);
  });

  test("waits for a batch, a gain or a prompt size", () => {
    expect(wholeResults(masked({ "mask.every": 3 }))).toEqual([0, 1, 2, 3, 4, 5, 3, 4, 5]);
    expect(wholeResults(masked({ "mask.minimumGain": 2000 }))).toEqual([0, 1, 2, 3, 4, 3, 4, 3, 4]);
    expect(wholeResults(masked({ "mask.above": 10_000 }))).toEqual([0, 1, 2, 3, 4, 3, 4, 3, 4]);
    expect(wholeResults(masked({ "mask.above": 10_000, "mask.recomputed": true }))).toEqual([
      0, 1, 2, 3, 4, 3, 3, 3, 3,
    ]);
  });

  test("protects tokens, messages or turns, and spares exempt tools", () => {
    expect(wholeResults(masked({ "mask.unit": "tokens", "mask.protect": 2100 })).at(-1)).toBe(2);
    expect(wholeResults(masked({ "mask.unit": "messages", "mask.protect": 8 })).at(-1)).toBe(4);
    expect(wholeResults(masked({ "mask.unit": "turns", "mask.protect": 1 })).at(-1)).toBe(8);
    expect(wholeResults(masked({ "mask.exempt": "Bash" })).at(-1)).toBe(8);
  });
});

test("two triggers combine with or and with and", () => {
  const trace = traceOf(0, [user(0), ...steps(9, 1000), answer(0)]);
  const both = {
    window: 100_000,
    reserve: 96_500,
    keep: 1000,
    "secondTrigger.type": "count",
    "secondTrigger.messages": 13,
  };
  expect(runOn(trace, both).compactions[0].afterRequests).toBe(4);
  expect(runOn(trace, { ...both, "timing.combine": "and" }).compactions[0].afterRequests).toBe(6);
});

test("break-even compacts once carrying has cost as much as compacting", () => {
  // Compacting: 51,300 in at $5, 1,000 out at $25, 2,000 rewritten at $5.75 = $0.293. Carrying 50,000 costs $0.025 a request.
  const trace = traceOf(5000, [
    user(51_000),
    answer(0),
    user(1000),
    answer(0),
    ...repeat(20, () => [user(0), answer(0)]),
  ]);
  const run = runOn(trace, { policy: "break-even", keep: 1000, "summary-tokens": 1000 });
  expect(run.compactions[0].afterRequests).toBe(1 + 12);
});

test("when-cache-cold compacts 240 seconds into a break, if the context is large", () => {
  const away = (size, seconds) =>
    traceOf(0, [user(size), answer(0), user(20_000), answer(0, { seconds: 30 }), user(0, { seconds }), answer(0)]);
  const times = (trace) => runOn(trace, { policy: "when-cache-cold" }).compactions.map(({ time }) => time);
  expect(times(away(40_000, 211))).toEqual([240]);
  expect(times(away(39_999, 211))).toEqual([]);
  // The user is back in time; the timer then fires after the last answer, for a return that never comes.
  expect(times(away(40_000, 209))).toEqual([239 + 240]);
});

test("guards refuse a cut that removes too little, and a summary that would grow the context", () => {
  const trace = traceOf(0, [
    ...repeat(10, () => [user(100), answer(100)]),
    user(100),
    answer(100, { compactAfter: true }),
  ]);
  const causes = (settings) => runOn(trace, { keep: 2000, ...settings }).steps.flatMap((step) => step.cause ?? []);
  expect(causes({})).toEqual([]);
  expect(causes({ "guard.minimumProgress": 0.1 })).toEqual(["too-little"]);
  expect(causes({ "guard.rejectGrowth": true })).toEqual(["would-grow"]);
});
