import { expect, test } from "vitest";
import { hasEvent, whyNever, withEvent } from "../../sim/scenario/event-list.ts";
import { readScenario } from "../../sim/scenario/scenario.ts";
import { checkLocks } from "../../src/stage/locks.ts";
import { answer, call, result, runOn, traceOf, user } from "../support.ts";

const conversation = traceOf(100, [user(10), call(10), result(10), answer(10)]);
const pause = (after, seconds) => ({ type: "pause", after, seconds });
const added = (...events) => events.reduce((list, event) => withEvent(list, event, conversation), []);

test("an event replaces its kind at one place, and a call and its result are one place", () => {
  const reset = { type: "cache-reset", after: 1 };
  expect(added(pause(1, 60), reset, pause(2, 90), pause(3, 5))).toEqual([pause(1, 90), reset, pause(3, 5)]);
  const has = (event) => hasEvent([pause(1, 60)], event, conversation);
  expect([pause(2, 60), pause(2, 90), pause(3, 60)].map(has)).toEqual([true, false, false]);
});

test("an event too many is refused", () => {
  expect(() => withEvent(Array(1000).fill(pause(0, 1)), pause(3, 1), conversation)).toThrow("at most 1,000 events");
});

test("just the events that the engine never reaches are said not to happen", () => {
  const events = [pause(3, 1), pause(4, 1)];
  const { steps } = runOn(conversation, {}, { events });
  expect(steps.flatMap((step) => step.event ?? [])).toEqual([events[0]]);
  expect(events.map((event) => whyNever(event, conversation))).toEqual([
    null,
    "does not happen: the conversation ends at message 3",
  ]);
});

test.each([
  [{ lock: "conversation" }, { type: "compact" }, true],
  [{ hide: "conversation" }, { type: "pause", seconds: 1 }, true],
  [{ lock: "window" }, { type: "model", model: "gpt-5.5" }, true],
  [{ lock: "model,policy,conversation.seed" }, { type: "compact" }, false],
])("under %j, adding or removing %j is refused: %s", (fields, event, isRefused) => {
  const pair = [readScenario({}), readScenario({ events: [{ ...event, after: 1 }] })];
  for (const [before, after] of [pair, pair.toReversed()]) {
    const check = expect(() => checkLocks(before, after, fields));
    (isRefused ? check : check.not).toThrow("which this link fixes");
  }
});
