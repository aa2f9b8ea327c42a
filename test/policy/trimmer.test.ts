import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { digestOf } from "../../sim/figures/digest.ts";
import { explainStep } from "../../sim/figures/explain.ts";
import { warningsOf } from "../../sim/figures/warnings/warnings.ts";
import { conversationOf, runScenario } from "../../sim/scenario/run-scenario.ts";
import { conversations } from "../arbitraries.ts";
import { answer, call, repeat, result, runOn, scenarioWith, traceOf, user } from "../support.ts";

/** Each turn is four messages and 10,000 tokens, after a system prompt of 5,000. */
const turns = (count) =>
  traceOf(
    5000,
    repeat(count, () => [user(1000), call(1000), result(7000), answer(1000)]),
  );
const generated = conversationOf(scenarioWith({ turns: 8 }));
const sent = (run) =>
  run.requests.map(({ message, promptTokens, accepted, cacheRead, cost }) => [
    message,
    promptTokens,
    accepted,
    cacheRead,
    cost,
  ]);
const codes = (run) => warningsOf(run).map(({ code }) => code);

const HOSTS = {
  "in this program": (trimmer, scenario, conversation) =>
    runScenario(scenario, { conversation, plugins: () => ({ trimmer }) }),
  "in the sandbox": (trimmer, scenario, conversation) =>
    runScenario(
      { ...scenario, policies: [{ ...scenario.policies[0], code: `export default ${trimmer}` }] },
      { conversation },
    ),
};

describe.each(Object.keys(HOSTS))("a trimmer %s", (host) => {
  const trimmed = async (trimmer, conversation = turns(3), settings = {}, fields = {}) =>
    (await HOSTS[host](trimmer, scenarioWith({ policy: "none", ...settings }, fields), conversation))[0];

  test.each([
    ["its input", (messages) => messages],
    ["copies", (messages) => messages.map((message) => ({ ...message }))],
    [
      "clones, once it has checked them",
      (messages, { countTokens } = {}) =>
        Array.isArray(messages) && countTokens(messages) ? structuredClone(messages) : null,
    ],
    ["clones, later", async (messages) => (await messages).map((m) => Object.fromEntries(Object.entries(m)))],
    [
      "content as parts",
      (messages) => messages.map((m) => ({ ...m, content: m.content ? [{ type: "text", text: m.content }] : null })),
    ],
  ])("that returns %s gives the requests of none", async (_what, trimmer) => {
    const events = [
      { type: "branch", after: 30, to: 9 },
      { type: "model", after: 50, model: "gpt-5.5" },
      { type: "compact", after: 20 },
    ];
    for (const [settings, fields] of [
      [{ window: 30_000 }, {}],
      [{}, { events }],
    ]) {
      const run = await trimmed(trimmer, generated, settings, fields);
      expect(run.error).toBeNull();
      expect(digestOf([run])).toBe(digestOf([runOn(generated, { policy: "none", ...settings }, fields)]));
    }
  });

  test("that keeps the last turn has its drops recorded, and loses all but the system prompt from the cache", async () => {
    const run = await trimmed((messages) => [
      messages[0],
      ...messages.slice(messages.findLastIndex(({ role }) => role === "user")),
    ]);
    expect(run.requests.map(({ promptTokens, cacheRead }) => [promptTokens, cacheRead])).toEqual([
      [6000, 0],
      [14_000, 6000],
      [6000, 5000],
      [14_000, 6000],
      [6000, 5000],
      [14_000, 6000],
    ]);
    expect(run.compactions).toMatchObject([
      { firstKept: 4, summarized: 4 },
      { firstKept: 8, isSplitTurn: false },
    ]);
    expect(explainStep(run, run.compactions[0])).toMatch(/returns 2 of 6 messages.* 4 messages are dropped/);
  });

  test.each([
    [
      "in copies",
      (messages) =>
        messages.map((m, i) => (m.role === "tool" && i < messages.length - 1 ? { ...m, content: "x".repeat(40) } : m)),
    ],
    [
      "in place",
      (messages) => {
        for (const message of messages.slice(0, -1)) if (message.role === "tool") message.content = "x".repeat(40);
        return messages;
      },
    ],
  ])("that masks old results %s is billed as the masking block is", async (_how, trimmer) => {
    const masking = { policy: "none", "mask.type": "old-results", "mask.unit": "messages", "mask.protect": 1 };
    const run = await trimmed(trimmer, turns(20));
    expect(sent(run)).toEqual(sent(runOn(turns(20), masking)));
    expect([run.compactions.length, codes(run)]).toEqual([0, ["pruning-breaks-cache"]]);
  });

  test("may catch errors around its changes, and wrap messages that it has cloned", async () => {
    const run = await trimmed((messages) => {
      try {
        messages[0].content = "";
      } catch {}
      return structuredClone(messages).map((m) => (m.role === "user" ? { ...m, content: `<u>${m.content}</u>` } : m));
    });
    // 7 characters at 0.305 tokens each.
    expect([run.requests[0].promptTokens, run.compactions]).toEqual([1003, []]);
  });

  test("starts from the whole history each time, whatever it did to the last one", async () => {
    const run = await trimmed((messages) => {
      messages[1].content += "!".repeat(400);
      return messages;
    });
    // 400 characters at 0.305 tokens each.
    expect(run.requests.map(({ promptTokens }) => promptTokens % 1000)).toEqual(Array(6).fill(122));
    expect(run.requests.slice(1).map(({ miss }) => miss)).toEqual(Array(5).fill(null));
  });

  test("may drop the system prompt, or change it", async () => {
    expect(sent(await trimmed((messages) => messages.slice(1)))[1].slice(1, 4)).toEqual([9000, true, 0]);
    const stamped = await trimmed(([system, ...rest]) => [
      { ...system, content: `${rest.length}${system.content}` },
      ...rest,
    ]);
    expect(stamped.totals.cacheRead).toBe(0);
    const fixed = await trimmed(([system, ...rest]) => [
      { ...system, content: system.content.slice(0, 18_000) },
      ...rest,
    ]);
    expect(sent(fixed)[1].slice(1, 4)).toEqual([13_500, true, 5500]);
  });

  test("may add a message, which stays cached for as long as it stays the same and in its place", async () => {
    const first = await trimmed(([system, ...rest]) => [system, { role: "user", content: "x".repeat(400) }, ...rest]);
    expect(sent(first)[1].slice(1, 4)).toEqual([14_126, true, 6126]);
    const repeated = await trimmed((messages) => [...messages, messages[1]]);
    expect(repeated.requests[2]).toMatchObject({ promptTokens: 17_000, sharedTokens: 14_000 });
    expect(repeated.compactions).toEqual([]);
  });

  test.each([
    ["a result without its call", (messages) => [messages[0], messages.at(-1)], "orphaned-tool-result"],
    [
      "a result whose call is stripped",
      (messages) => messages.map(({ tool_calls, ...rest }) => rest),
      "orphaned-tool-result",
    ],
    [
      "an invented result",
      (messages) => (messages.length > 2 ? [...messages, { role: "tool", tool_call_id: "x", content: "" }] : messages),
      "orphaned-tool-result",
    ],
    ["a call without its result", (messages) => messages.filter(({ role }) => role !== "tool"), "unanswered-tool-call"],
  ])("that sends %s is rejected and warned of", async (_what, trimmer, rejection) => {
    const run = await trimmed(trimmer);
    expect(run.requests[1]).toMatchObject({ rejection, failedTurn: true });
    expect(codes(run)).toContain("orphaned-tool-result");
  });

  test("may strip a call together with its result, or swap two results", async () => {
    const parallel = traceOf(0, [user(100), answer(100, { toolCalls: 2 }), result(100), result(900), answer(0)]);
    const without = await trimmed(
      (m) => (m.length < 5 ? m : [m[0], m[1], { ...m[2], tool_calls: [m[2].tool_calls[0]] }, m[3]]),
      parallel,
    );
    const swapped = await trimmed((m) => (m.length < 5 ? m : [m[0], m[1], m[2], m[4], m[3]]), parallel);
    expect([without.totals.rejected, swapped.totals.rejected, swapped.requests[1].promptTokens]).toEqual([0, 0, 1200]);
    expect(without.requests[1].promptTokens).toBeLessThan(300);
  });

  test("is told the window, and counts as the provider will", async () => {
    const fitting = (messages, { window, countTokens }) => {
      const kept = [...messages];
      while (kept.length > 2 && (countTokens(kept) > window || kept[1].role === "tool")) kept.splice(1, 1);
      return kept;
    };
    const peaks = async (window) => (await trimmed(fitting, turns(4), { window })).totals.peakPromptTokens;
    expect([await peaks(24_000), await peaks(23_999)]).toEqual([24_000, 23_000]);
  });

  test.each([
    [(messages) => (messages.length > 4 ? messages.nope() : messages), /TypeError.*not a function/],
    [async (messages) => (messages.length > 4 ? Promise.reject(new Error("no luck")) : messages), /Error: no luck/],
    [(messages) => (messages.length > 4 ? undefined : messages), /must return a list of messages, not undefined/],
    [(messages) => (messages.length > 4 ? [] : messages), /returned no messages/],
    [(messages) => (messages.length > 4 ? [messages[0], "hi"] : messages), /message 1 is "hi", not a message/],
    [
      (messages) => (messages.length > 4 ? [{ type: "human", content: "" }] : messages),
      /message 0 has the role undefined/,
    ],
    [(messages) => (messages.length > 4 ? [{ role: "user", content: 7 }] : messages), /neither text nor/],
    [(messages) => (messages.length > 4 ? [{ role: "tool", content: "" }] : messages), /no tool_call_id/],
  ])("%s ends the run, with the request and the cause", async (trimmer, cause) => {
    const { error, totals } = await trimmed(trimmer);
    expect([totals.requests, error]).toEqual([2, expect.stringContaining("At message 5, before request 3: ")]);
    expect(error).toMatch(cause);
  });

  test("refuses a conversation past its limit", async () => {
    await expect(trimmed((messages) => messages, turns(5001))).rejects.toThrow(/up to [\d,]+ messages, not 20,004/);
  });
});

test("whatever a trimmer keeps, in any order, is billed as the sum of those messages, and refused only if a pair is parted", () => {
  let [accepted, rejected] = [0, 0];
  const isPaired = (messages) => {
    let open = [];
    for (const { role, tool_call_id: id, tool_calls: calls = [] } of messages) {
      if (role === "tool" ? !open.includes(id) : open.length > 0) return false;
      open = role === "tool" ? open.filter((each) => each !== id) : calls.map((each) => each.id);
    }
    return open.length === 0;
  };
  const property = fc.property(conversations, fc.infiniteStream(fc.nat(60)), (conversation, luck) => {
    const expected = [];
    const trimmer = (messages, { countTokens }) => {
      const kept = messages.filter((_, index) => index === 0 || luck.next().value > 0);
      if (luck.next().value < 6) kept.push(messages[luck.next().value % messages.length]);
      expected.push([kept.reduce((total, message) => total + countTokens(message), 0), isPaired(kept)]);
      return kept;
    };
    const run = runOn(conversation, { policy: "none", window: 1e7 }, {}, { trimmer });
    expect(run.requests.map((request) => [request.promptTokens, request.accepted])).toEqual(expected);
    accepted += run.totals.requests - run.totals.rejected;
    rejected += run.totals.rejected;
  });
  fc.assert(property, { seed: 2026, numRuns: 150, endOnFailure: true });
  expect(Math.min(accepted, rejected)).toBeGreaterThan(200);
});

test.each([
  "export default function (pi) {}",
  "export default (api) => api.on('turn_end', () => {})",
  "export default (api, unused) => { api.registerCommand('x', {}); }",
])("%s is still an extension", async (code) => {
  const [run] = await runScenario(scenarioWith({}, { policies: [{ extends: "pi", code }] }), {
    conversation: turns(30),
  });
  expect(digestOf([run])).toBe(digestOf([runOn(turns(30))]));
});

test("a /compact that a trimmer ignores is a step that says so", () => {
  const run = runOn(
    turns(3),
    { policy: "none" },
    { events: [{ type: "compact", after: 3 }] },
    { trimmer: (all) => all },
  );
  expect(run.steps.filter(({ type }) => type !== "request").map((step) => explainStep(run, step))).toEqual([
    "The user types /compact, but a trimmer is never told of that, so nothing is compacted.",
  ]);
});
