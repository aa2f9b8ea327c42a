import { expect, test } from "vitest";
import { luckOf } from "../../sim/engine/loss/summarizing.ts";
import { randomStream } from "../../sim/random.ts";
import { conversationOf } from "../../sim/scenario/run-scenario.ts";
import { runOn, scenarioWith } from "../support.ts";

const generated = () => conversationOf(scenarioWith({ seed: 1, turns: 15 }));

test("a fact's luck is its own stream's, however far and in whatever order it is asked for", () => {
  const conversation = generated();
  const fact = conversation.facts.length - 1;
  const { message, text } = conversation.facts[fact];
  const stream = Array.from({ length: 100 }, randomStream(`${message}:${text}`, "fade"));
  const times = [0, 7, 8, 3, 23, 24, 99, 0];
  expect(times.map((time) => luckOf(conversation).fadeDraw(fact, time))).toEqual(times.map((time) => stream[time]));
});

test.each([
  ["nothing is inserted or skipped", {}, false, false],
  ["re-reads are inserted", { window: 60_000, keep: 2000, rereads: true }, true, false],
  ["failed turns are skipped", { window: 30_000, "guard.onOverflow": "fail", reserve: 0 }, false, true],
])("messages are found where they are stored when %s", (_, settings, inserts, skips) => {
  const conversation = generated();
  const { ledger } = runOn(conversation, { policy: "pi", ...settings });
  const { session } = ledger;
  const stored = new Array(conversation.length).fill(null);
  for (let position = 0; position < session.length; position++) {
    if (session.messageAt(position) !== null) stored[session.messageAt(position)] = position;
  }
  expect([session.inserted > 0, stored.includes(null)]).toEqual([inserts, skips]);
  expect(stored.map((_, message) => session.positionOf(message))).toEqual(stored);
});

test("runs that share a conversation, and so its needs and luck, equal runs on a copy each", () => {
  const shared = generated();
  for (const settings of [{ keep: 2000 }, { keep: 10_000, rereads: true }, { policy: "codex" }]) {
    const all = { policy: "pi", window: 40_000, ...settings };
    const { totals } = runOn(shared, all);
    expect(totals.compactions).toBeGreaterThan(0);
    expect(totals).toEqual(runOn(generated(), all).totals);
  }
});
