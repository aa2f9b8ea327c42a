import { describe, expect, test } from "vitest";
import { rangeOf } from "../../sim/engine/context.ts";
import { digestOf } from "../../sim/figures/digest.ts";
import { Simulation, simulate } from "../../sim/policy/run.ts";
import { runScenario, runSetupAsync } from "../../sim/scenario/run-scenario.ts";
import { setupOf } from "../../sim/scenario/setup.ts";
import { answer, call, repeat, result, runOn, scenarioWith, traceOf, user } from "../support.ts";

/** Each turn is four messages and 10,000 tokens, after a system prompt of 5,000. */
const turns = (count) =>
  traceOf(
    5000,
    repeat(count, () => [user(1000), call(1000), result(7000), answer(1000)]),
  );
const note = (tokens, kind = "summary") => ({ kind, role: "user", tokens, chars: 4 * tokens });

/** A policy that makes its edits when these messages are about to be asked for. */
function editing(byMessage, conversation = turns(3)) {
  const at = (point, view) => (point === "beforeRequest" ? byMessage[view.at]?.(view) : undefined);
  return runOn(conversation, {}, {}, { policy: { at } });
}
const requestFor = (run, message) => run.requests.find((request) => request.message === message);

describe("the engine works out", () => {
  test("the compaction that an edit amounts to", () => {
    const run = editing({
      9: ({ live }) => [{ type: "replace", with: [...live.slice(0, 1), note(300), ...live.slice(7)] }],
    });
    expect(run.compactions).toMatchObject([
      {
        firstKept: 7,
        isSplitTurn: true,
        summarized: 3,
        turnPrefix: 3,
        promptBefore: 26_000,
        promptAfter: 8300,
        summaryChars: 1200,
      },
    ]);
    // The first request was the system prompt and the first message.
    expect(requestFor(run, 9)).toMatchObject({ promptTokens: 8300, cacheRead: 6000, miss: "compaction" });
  });

  test("that a change of form is none, and where it breaks the cache", () => {
    const half = { name: "halved", chars: (session, position) => session.chars[position] / 2 };
    const run = editing({ 9: ({ live }) => [{ type: "replace", with: live.reshaped(6, 7, half) }] });
    expect(run.compactions).toEqual([]);
    // 12 tokens of the result are framing.
    expect(requestFor(run, 9)).toMatchObject({ promptTokens: 26_000 - 3494, sharedTokens: 17_000, miss: "pruning" });
  });

  test("that stored messages are back", () => {
    const run = editing({
      5: ({ live }) => [{ type: "replace", with: live.slice(4) }],
      9: () => [{ type: "replace", with: [rangeOf(0, 9)] }],
    });
    expect([5, 9].map((message) => requestFor(run, message).promptTokens)).toEqual([6000, 26_000]);
  });
});

test("several summaries can stand in one context, and an old one stays cached", () => {
  const first = note(5000);
  const run = editing({
    5: ({ live }) => [{ type: "replace", with: [first, ...live.slice(4)] }],
    9: ({ live }) => [{ type: "replace", with: [first, note(200), ...live.slice(4)] }],
  });
  expect(requestFor(run, 9)).toMatchObject({ promptTokens: 11_200, sharedTokens: 10_000 });
  expect(run.compactions.map(({ summaryChars }) => summaryChars)).toEqual([20_000, 800]);
});

test("a call with no compaction after it is billed, and has a step", () => {
  const run = editing({ 5: () => [{ type: "call", calls: [{ input: 10_000, output: 1000, extends: null }] }] });
  expect(run.totals.summaryCost).toBeCloseTo(0.05 + 0.025, 12);
  expect(run.steps.filter(({ type }) => type === "skip")).toMatchObject([
    { cause: "deferred", calls: [{ input: 10_000 }] },
  ]);
});

test("a fork has a cache of its own, and the parent's is intact at the join", () => {
  const run = editing({ 5: () => [{ type: "fork", with: [note(100, "brief")] }], 9: () => [{ type: "join" }] });
  expect(requestFor(run, 5)).toMatchObject({ promptTokens: 5100, cacheRead: 0, miss: "fork" });
  expect(requestFor(run, 7)).toMatchObject({ promptTokens: 13_100, cacheRead: 5100 });
  expect(requestFor(run, 9)).toMatchObject({ promptTokens: 26_000, cacheRead: 14_000, miss: null });
});

test.each([
  ["orphaned-tool-result", [rangeOf(2, 5)]],
  ["orphaned-tool-result", [rangeOf(0, 1), rangeOf(2, 5)]],
  ["unanswered-tool-call", [rangeOf(0, 2), rangeOf(3, 5)]],
  ["unanswered-tool-call", [rangeOf(0, 2), note(1), rangeOf(2, 5)]],
  [null, [rangeOf(0, 1), rangeOf(3, 5)]],
])("the provider's answer is %s to %j", (rejection, segments) => {
  expect(requestFor(editing({ 5: () => [{ type: "replace", with: segments }] }), 5).rejection).toBe(rejection);
});

test.each([
  [[{ type: "replace", with: [rangeOf(0, 99)] }], "ranges must hold stored messages"],
  [[{ type: "replace", with: [rangeOf(3, 5), rangeOf(0, 1)] }], "in the order stored"],
  [[{ type: "replace", with: [note(-5)] }], "a note needs tokens"],
  [[{ type: "replace" }], "must be a list of segments"],
  [[{ type: "replace", with: [], cut: { from: 3, turnStart: null, firstKept: 2 } }], "in that order"],
  [[{ type: "call", calls: [{ input: Number.NaN, output: 1 }] }], "each call needs"],
  [[{ type: "call", model: "gpt-5.5", calls: [] }], "not its name"],
  [[{ type: "replace", with: [rangeOf(0, 5, "masked")] }], "a form needs"],
  [[{ type: "replace", with: [rangeOf(0, 5, { name: "odd", chars: () => undefined })] }], "a size of 0 or more"],
  [[{ type: "join" }], "forks and joins must take turns"],
  [[{ type: "compact" }], 'its type is "compact"'],
  [{ type: "retry" }, "must return a list of edits"],
])("%j ends the run", (edits, cause) => {
  const { error } = editing({ 5: () => edits });
  expect(error).toContain("At message 5, before request 3: ");
  expect(error).toContain(cause);
});

test("a policy that retries for ever is stopped", () => {
  const policy = { at: (point) => (point.rejection ? [{ type: "retry" }] : undefined) };
  expect(runOn(turns(1), { window: 1000 }, {}, { policy }).error).toContain("more than 100 times");
});

describe("plug-ins", () => {
  const scenario = scenarioWith({ window: 40_000, keep: 10_000 });
  const setup = (plugins) => setupOf(scenario, scenario.policies[0], turns(12), plugins);
  const plugins = (later) => ({
    trigger: { fires: ({ tokens }) => later(tokens > 30_000) },
    cut: { find: ({ live }) => later({ firstKept: live.count - (live.isResult(live.count - 1) ? 3 : 4) }) },
    summarizer: {
      model: "",
      plan: () =>
        later({
          calls: [{ input: 9, output: 9, extends: null }],
          tokens: 9,
          fileListChars: 0,
          reach: { resultChars: null, from: 0 },
        }),
    },
    beforeCompact: ({ at, callModel }) => later(at > 20 ? { summary: callModel(500) } : undefined),
  });
  const later = (value) => new Promise((settle) => setTimeout(settle, 0, value));

  test("may each be async, with the same result", async () => {
    const plain = simulate(setup(plugins((value) => value)));
    expect(new Set(plain.compactions.map(({ fromHook }) => fromHook)).size).toBe(2);
    expect(digestOf([await runSetupAsync(setup(plugins(later)), {})])).toBe(digestOf([plain]));
    const [run] = await runScenario(scenario, { conversation: turns(12), plugins: () => plugins(later) });
    expect(digestOf([run])).toBe(digestOf([plain]));
  });

  test("that are async are refused where nobody can wait, and pass on what they throw", async () => {
    expect(() => simulate(setup(plugins(later)))).toThrow(/async, which needs runScenario/);
    const trigger = { fires: () => Promise.reject(new RangeError("mine")) };
    await expect(runSetupAsync(setup({ trigger }), {})).rejects.toThrow(RangeError);
  });

  test("with a measure written inline visit only the messages asked about", () => {
    let visits = 0;
    let asked = 0;
    const fires = ({ live }) => {
      asked += live.count;
      return live.sum((_chars, tokens) => tokens + 0 * visits++) > 25_000;
    };
    expect(runOn(turns(500), { keep: 10_000 }, {}, { trigger: { fires } }).totals.compactions).toBeGreaterThan(100);
    expect(visits).toBe(asked);
  });
});

test("a policy with code is refused by name outside the sandbox", () => {
  const scenario = scenarioWith({}, { policies: [{ extends: "pi", name: "mine", code: "pi.on('x', () => {})" }] });
  const setup = setupOf(scenario, scenario.policies[0], turns(1));
  for (const run of [() => simulate(setup), () => new Simulation(setup)])
    expect(run).toThrow(/"mine" has code.*runScenario/);
});

test("a skip that gives no occasion is recorded at the prompt's size", () => {
  const run = editing({ 5: () => [{ type: "skip", cause: "too-little" }] });
  expect(run.steps.filter(({ type }) => type === "skip")).toMatchObject([{ tokensBefore: 5000 + 10_000 + 1000 }]);
});
