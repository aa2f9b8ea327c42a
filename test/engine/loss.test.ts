import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { sweepScenario } from "../../sim/compare/sweep/report.ts";
import { tradeOffOf, whyOf } from "../../sim/compare/words.ts";
import { laterNeeds } from "../../sim/engine/loss/needs.ts";
import { factFates, factsKept } from "../../sim/figures/facts.ts";
import { warningsOf } from "../../sim/figures/warnings/warnings.ts";
import { EXAMPLES } from "../../sim/sandbox/examples.ts";
import { conversationOf, runScenario } from "../../sim/scenario/run-scenario.ts";
import { answer, call, repeat, result, runOn, scenarioWith, traceOf, user } from "../support.ts";

const generated = (seed, turns = 15) => conversationOf(scenarioWith({ seed, turns }));
const loss = ({ totals: { rereads, lostNeeds, lostResults } }) => ({ rereads, lostNeeds, lostResults });

test("a longer conversation has the needs of the shorter one", () => {
  const [short, long] = [generated(1, 10), generated(1, 20)];
  expect(laterNeeds(short).length).toBeGreaterThan(20);
  expect(laterNeeds(long).filter(({ due }) => due < short.length)).toEqual(laterNeeds(short));
});

describe("the lines that an edit needs", () => {
  const story = traceOf(0, [
    user(10),
    call(10),
    result(5000, { tool: "read", kind: "fileRead", file: 1 }),
    call(10),
    result(1),
    answer(10),
    user(10),
    answer(10),
    user(10),
    call(10),
    result(1, { tool: "edit", kind: "fileEdit", file: 1 }),
    answer(10),
  ]);
  const [{ need, due }] = laterNeeds(story);
  const { from, to } = need;
  const only = { policy: "none", "assume.neededResults": 0, rereads: true };
  const capped = (size) => ({ ...only, "cap.recorded": true, "cap.size": size });

  test("are 120 characters of the last read", () => expect([to - from, due, to <= 20_000]).toEqual([120, 9, true]));

  test("are read again whether a cut, a mask or a function removed them", () => {
    const runs = [
      runOn(story, { ...only, policy: "pi", keep: 10 }, { events: [{ type: "compact", after: 7 }] }),
      runOn(story, { ...only, "mask.type": "old-results", "mask.protect": 1 }),
      runOn(
        story,
        only,
        {},
        {
          trimmer: (messages) =>
            messages.map((m, index) =>
              index === 3 && messages.length > 4 ? { ...m, content: "x".repeat(30_000) } : m,
            ),
        },
      ),
    ];
    for (const run of runs) expect(loss(run)).toEqual({ rereads: 1, lostNeeds: 0, lostResults: 0 });
    expect(loss(runOn(story, only)).rereads).toBe(0);
  });

  test("take as many pages as lie before them, whether a cap or a function cuts results, and are lost past three", () => {
    const cutting = (size) => (messages) =>
      messages.map((m) => (m.role === "tool" ? { ...m, content: m.content.slice(0, size) } : m));
    for (const [size, rereads, lostNeeds] of [
      [to, 0, 0],
      [to - 1, 2, 0],
      [Math.ceil(to / 3), 3, 0],
      [Math.ceil(to / 3) - 1, 3, 1],
    ]) {
      const expected = { rereads, lostNeeds, lostResults: 0 };
      expect(loss(runOn(story, capped(size)))).toEqual(expected);
      expect(loss(runOn(story, { ...capped(size), rereads: false }))).toEqual(expected);
      expect(loss(runOn(story, only, {}, { trimmer: cutting(size) }))).toEqual(expected);
    }
  });
});

describe("a summary", () => {
  const trace = traceOf(0, [user(10_000), answer(0), user(100), answer(0, { compactAfter: true })]);
  trace.facts = repeat(100, (index) => ({ text: `fact ${index}.`, message: 0, end: 10, category: "goal" }));
  const held = (settings, plugins) =>
    Math.round(100 * factsKept(runOn(trace, { keep: 100, "assume.fade": 0, ...settings }, {}, plugins)));

  test("holds one fact for every 25 tokens, and no more", () => {
    expect([1, 24, 25, 1000, 2500, 9000].map((tokens) => held({ "summary-tokens": tokens }))).toEqual([
      0, 0, 1, 40, 100, 100,
    ]);
    expect(factFates(runOn(trace, { keep: 100, "assume.fade": 0, "summary-tokens": 1 }))[0].cause).toBe("no-room");
  });

  test("that a plug-in gives only a size for holds what a model was paid to read", () => {
    const reading = (tokens) => ({
      beforeCompact: ({ callModel }) => ({ summary: tokens ? callModel(tokens) : { tokens: 1800, chars: 7200 } }),
    });
    expect([0, 9999, 10_000].map((tokens) => held({}, reading(tokens)))).toEqual([0, 0, 72]);
  });

  test("that an extension has a model write fades as the policy's own does", async () => {
    const { code } = EXAMPLES.find(({ name }) => name === "call-a-model");
    const plain = { extends: "pi", summarizer: { turnPrefixSize: 0, fileLists: false } };
    const [own, hooked] = await runScenario(
      scenarioWith({ "summary-tokens": 1800 }, { policies: [plain, { ...plain, code }] }),
    );
    expect(hooked.compactions.every(({ fromHook }) => fromHook)).toBe(true);
    const kept = (run) => factFates(run).map(({ state }) => state !== "gone");
    expect(factFates(own).filter(({ cause }) => cause === "faded").length).toBeGreaterThan(10);
    expect(kept(hooked)).toEqual(kept(own));
  });
});

test("a fact in an old log can be fetched from a store, and not from behind a mask", () => {
  const trace = traceOf(0, [user(10), call(10), result(5000), ...repeat(400, () => [call(10), result(1)]), answer(10)]);
  trace.facts = [{ text: "the port is 4711", message: 2, end: 9000, category: "context" }];
  const only = { "assume.neededResults": 0, rereads: true };
  const offloaded = runOn(trace, { policy: "offload", "strategy.largest": 1000, ...only });
  const masked = runOn(trace, { policy: "observation-masking", "mask.protect": 1, ...only });
  expect([loss(offloaded), factFates(offloaded)[0].cause]).toEqual([
    { rereads: 1, lostNeeds: 0, lostResults: 0 },
    "offloaded",
  ]);
  expect(loss(masked)).toEqual({ rereads: 0, lostNeeds: laterNeeds(trace).length, lostResults: 0 });
});

test("on the same conversation and schedule, showing the model or the summarizer less never lowers the loss", () => {
  const amount = (most) =>
    fc
      .tuple(fc.integer({ min: 1, max: most }), fc.integer({ min: 1, max: most }))
      .map((pair) => pair.sort((a, b) => b - a));
  const dials = fc.record({
    "cap.size": amount(30_000),
    "mask.protect": amount(40),
    "summarizer.resultChars": amount(8000),
    "summarizer.size": amount(600),
  });
  let stricter = 0;
  const property = fc.property(
    fc.nat(200),
    dials,
    fc.integer({ min: 40, max: 200 }),
    fc.double({ min: 0, max: 0.5, noNaN: true }),
    fc.boolean(),
    (seed, values, every, fade, keepsTurn) => {
      const conversation = generated(seed);
      // Counted in messages, so that no dial moves a compaction or its cut.
      const schedule = {
        window: 1e7,
        "trigger.type": "count",
        "trigger.messages": every,
        "cut.type": "last-messages",
        "cut.messages": keepsTurn ? 20 : 0,
      };
      const fixed = {
        ...schedule,
        "cap.tools": "",
        "cap.tailTools": "",
        "mask.type": "old-results",
        "assume.fade": fade,
        "summarizer.turnPrefixSize": 0,
      };
      const [more, less] = [0, 1].map((side) =>
        runOn(conversation, {
          ...fixed,
          ...Object.fromEntries(Object.entries(values).map(([name, pair]) => [name, pair[side]])),
        }),
      );
      expect(less.compactions.map(({ at, firstKept }) => [at, firstKept])).toEqual(
        more.compactions.map(({ at, firstKept }) => [at, firstKept]),
      );
      expect(factsKept(less)).toBeLessThanOrEqual(factsKept(more));
      expect(less.totals.lostNeeds).toBeGreaterThanOrEqual(more.totals.lostNeeds);
      stricter += Number(less.totals.lostNeeds > more.totals.lostNeeds);
    },
  );
  fc.assert(property, { seed: 2026, numRuns: Number(process.env.PROPERTY_RUNS ?? 200), endOnFailure: true });
  expect(stricter).toBeGreaterThan(100);
});

describe("throwing information away is no win", () => {
  const against = (policy, settings = {}, plugins = undefined) => {
    const conversation = conversationOf(scenarioWith());
    const fields = { policies: [{ extends: "pi", name: "cheat", title: "Cheat", ...policy }] };
    return [runOn(conversation, settings), runOn(conversation, settings, fields, plugins)];
  };

  test.each([
    ["results cut to one character", { cap: { size: 1, tools: "" } }],
    ["results cut to a little more than a passage", { cap: { size: 150, tools: "" } }],
    ["every result masked at once", { mask: { type: "old-results", protect: 0, placeholder: 200 } }],
    [
      "a function that empties results",
      {},
      {
        trimmer: (messages) => [
          messages[0],
          ...messages
            .slice(messages.findLastIndex(({ role }) => role !== "tool"))
            .map((m) => (m.role === "tool" ? { ...m, content: "" } : m)),
        ],
      },
    ],
    [
      "a function that sends no results",
      {},
      { trimmer: (messages) => [messages[0], messages.findLast(({ role }) => role === "user")] },
    ],
  ])("%s: the run is starved, and has no price to compare", (_what, policy, plugins) => {
    for (const rereads of [false, true]) {
      const runs = against(policy, { rereads }, plugins);
      expect(tradeOffOf(runs)).toMatch(/^Only Pi finishes .* Cheat never sees \d+ results/);
      expect(warningsOf(runs[1]).map(({ code }) => code)).toContain("starved");
    }
  });

  test("a one-token summary: the headline gives what it costs in facts", () => {
    const runs = against({ summarizer: { size: 1, turnPrefixSize: 0 } }, { rereads: true });
    expect(factsKept(runs[1])).toBeLessThan(factsKept(runs[0]) / 2);
    expect(tradeOffOf(runs)).toMatch(/keeps \d+% of the facts against/);
    expect(whyOf(runs)).toContain("on summary calls");
  });

  test("a function that saves everything for the last request keeps the facts, but not when they are needed", () => {
    const conversation = conversationOf(scenarioWith());
    const trimmer = (messages) =>
      messages.length === conversation.length
        ? messages
        : [messages[0], ...messages.slice(messages.findLastIndex(({ role }) => role !== "tool"))];
    const runs = [runOn(conversation, { window: 2e6 }), runOn(conversation, { window: 2e6 }, {}, { trimmer })];
    expect(factsKept(runs[1])).toBe(factsKept(runs[0]));
    expect(tradeOffOf(runs)).toMatch(/but goes without something that it needs/);
  });

  test("a sweep gives no price difference for a point that fails or starves, and keeps it off the front", async () => {
    const scenario = scenarioWith({ turns: 15, "cap.tools": "" });
    const caps = await sweepScenario(scenario, { vary: [["cap.size", "1,51200"]], seeds: 3 });
    const policies = await sweepScenario(scenario, { vary: [["policy", "sliding-window,pi"]], seeds: 3 });
    expect([caps.points[0], policies.points[0]]).toMatchObject([
      { status: "starved", onFront: false, differences: { cost: null } },
      { status: "failing", onFront: false, differences: { cost: null } },
    ]);
    expect(caps.points[1]).toMatchObject({ onFront: true, differences: { cost: { mean: 0 } } });
  });
});
