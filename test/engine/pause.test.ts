import fc from "fast-check";
import { expect, test } from "vitest";
import { readInput } from "../../sim/agents/read-log.ts";
import { isUser } from "../../sim/conversation/conversation.ts";
import { digestOf } from "../../sim/figures/digest.ts";
import { linkFragment, readLink } from "../../sim/scenario/link.ts";
import { withLoggedModel } from "../../sim/scenario/replay/logged-model.ts";
import { conversationOf, runScenario } from "../../sim/scenario/run-scenario.ts";
import { readScenario } from "../../sim/scenario/scenario.ts";
import { piLog } from "../logs/pi-log.ts";
import { answer, call, result, runOn, scenarioWith, traceOf, user } from "../support.ts";

const pause = (after, seconds) => ({ type: "pause", after, seconds });
const OPUS = { model: "claude-opus-4-5" };
const short = traceOf(5000, [user(1000), call(100), result(4000), answer(200), user(1000), answer(300)]);
const reads = (run) => run.requests.map(({ cacheRead }) => cacheRead);

test("a pause past the cache's five minutes is billed as a whole write", () => {
  // Prompts of 6,000, 10,100 and 11,300 tokens, and 600 of output. A million cost $6.25 to write, $0.50 to read, $25 out.
  const bill = (read) => ((27_400 - read) * 6.25 + read * 0.5 + 600 * 25) / 1e6;
  const cost = (...events) => runOn(short, OPUS, { events }).totals.cost;
  expect(cost(pause(3, 299))).toBeCloseTo(bill(6000 + 10_100), 9);
  expect(cost(pause(3, 900))).toBeCloseTo(bill(6000), 9);
  expect(cost(pause(3, 200), pause(3, 200))).toBeCloseTo(bill(6000), 9);
  expect(cost(pause(4, 900))).toBeCloseTo(bill(6000), 9);
  // Inside a turn it waits for the tool's result, and then holds up the next request.
  expect(cost(pause(1, 900))).toBeCloseTo(bill(10_100), 9);
  expect(runOn(short, OPUS, { events: [pause(1, 900)] }).requests.map(({ time }) => time)).toEqual([0, 900, 900]);
});

const generated = conversationOf(scenarioWith({ turns: 14, "conversation.idle": 0.5 }));
const turnStarts = [...generated.kind.keys()].filter((at) => at > 0 && isUser(generated.kind[at]));
const seen = (run) => ({
  digest: digestOf([run]),
  totals: run.totals,
  steps: run.steps.filter(({ type }) => type !== "event").map(({ type, time, at }) => [type, time, at]),
});

test.each([
  ["expiry", {}],
  ["warming", { "cache.warming": "idle", "model.warmable": "always", "model.cacheWrite": 60 }],
  ["an idle trigger", { policy: "when-cache-cold", "trigger.atLeast": 1000, keep: 2000 }],
  ["a background summary", { policy: "background", window: 80_000, "assume.writeRate": 2 }],
])("%s sees a pause between turns as the user's own gap", (_, settings) => {
  const all = { ...OPUS, ...settings };
  const unpaused = digestOf([runOn(generated, all)]);
  let changed = 0;
  const property = fc.property(fc.constantFrom(...turnStarts), fc.integer({ min: 1, max: 2000 }), (at, seconds) => {
    const own = runOn({ ...generated, seconds: generated.seconds.with(at, generated.seconds[at] + seconds) }, all);
    expect(seen(runOn(generated, all, { events: [pause(at - 1, seconds)] }))).toEqual(seen(own));
    changed += Number(digestOf([own]) !== unpaused);
  });
  fc.assert(property, { seed: 1, numRuns: 30 });
  expect(changed).toBeGreaterThan(10);
});

test("inside a turn, a pause warms as idle time does and sets off an idle timer once", () => {
  const events = [pause(1, 300), pause(1, 300)];
  const warmed = (mode) =>
    runOn(short, { ...OPUS, "cache.warming": mode, "model.cacheWrite": 600 }, { events })
      .requests.filter(({ kind }) => kind === "warming")
      .map(({ time }) => time);
  expect([warmed("idle"), warmed("streaming")]).toEqual([[270, 540], []]);

  const idle = { ...OPUS, policy: "when-cache-cold", "trigger.atLeast": 0, keep: 4050 };
  const { steps } = runOn(short, idle, { events });
  const asked = steps.filter((step) => "calls" in step && step.time < 600);
  expect(asked).toMatchObject([{ type: "compaction", time: 240, midTurn: true, waitSeconds: 0 }]);
});

test("an event listed after a pause happens after it", () => {
  const compact = { type: "compact", after: 3 };
  const made = (...events) => runOn(short, { ...OPUS, keep: 100 }, { events }).compactions;
  expect(made(pause(3, 900), compact)).toMatchObject([{ time: 900 }]);
  expect(made(compact, pause(3, 900))).toMatchObject([{ time: 0 }]);
});

test("a log's cache hit gives way to a long pause or a reset, and not to a short pause", async () => {
  const { replay } = await readInput([new TextEncoder().encode(piLog())]);
  const secondRead = async (...events) =>
    reads((await runScenario(withLoggedModel(readScenario({ events }), replay), { replay }))[0])[1];
  expect(await secondRead(pause(1, 60))).toBe(10_000);
  expect(await secondRead(pause(1, 900))).toBe(0);
  expect(await secondRead({ type: "cache-reset", after: 1 })).toBe(0);
});

test("a pause goes through a link, and has a limit", () => {
  const events = [pause(120, 900)];
  expect(readLink(linkFragment(readScenario({ events }))).scenario.events).toEqual(events);
  for (const seconds of [-1, 10_000_001, undefined, "long"])
    expect(() => readScenario({ events: [pause(1, seconds)] })).toThrow(
      "events[0].seconds must be a number from 0 to 10,000,000",
    );
});
