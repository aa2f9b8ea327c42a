import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { isResult, isUser } from "../../sim/conversation/conversation.ts";
import { isNote } from "../../sim/engine/context.ts";
import { MODELS } from "../../sim/engine/provider/catalog.ts";
import { compositionOf } from "../../sim/figures/composition.ts";
import { digestOf } from "../../sim/figures/digest.ts";
import { explainStep } from "../../sim/figures/explain.ts";
import { headlineOf } from "../../sim/figures/headline.ts";
import { warningsOf } from "../../sim/figures/warnings/warnings.ts";
import { liveAt, Simulation, simulate } from "../../sim/policy/run.ts";
import { withFix } from "../../sim/scenario/difference.ts";
import { findBlock, POLICIES } from "../../sim/scenario/policies.ts";
import { setupOf } from "../../sim/scenario/setup.ts";
import { conversations, policies } from "../arbitraries.ts";
import { scenarioWith } from "../support.ts";

const sum = (values) => values.reduce((total, value) => total + value, 0);
const must = (holds, what) => {
  if (!holds) throw new Error(`Broken: ${what}`);
};

const event = fc.oneof(
  fc.record({ type: fc.constant("cache-reset"), after: fc.nat(60) }),
  fc.record({ type: fc.constant("compact"), after: fc.nat(60) }),
  fc.tuple(fc.nat(40), fc.nat(40)).map(([to, later]) => ({ type: "branch", to, after: to + later })),
);

const casesOf = (policy) =>
  fc
    .record({
      policy,
      conversation: conversations,
      model: fc.constantFrom(...MODELS.map(({ name }) => name)),
      window: fc.integer({ min: 3000, max: 20_000 }),
      reserve: fc.option(fc.nat(6000), { nil: undefined }),
      keep: fc.nat(6000),
      warming: fc.constantFrom("off", "idle"),
      events: fc.array(event, { maxLength: 2 }),
    })
    .map(({ policy, conversation, model, window, reserve = 1000, keep, warming, events }) => {
      const scenario = scenarioWith(
        { window, reserve, keep },
        { policies: [policy], model, events, cache: { warming } },
      );
      return { scenario, setup: setupOf(scenario, scenario.policies[0], conversation) };
    });

const promises = ({ policy }, slot, promise) =>
  !!findBlock(slot, policy[slot].type).guarantees?.(policy[slot]).includes(promise);

/** The prompt item by item, worked out the slow way. */
function itemsOf(run, moment) {
  const live = liveAt(run, moment);
  const items = Array.from({ length: live.count }, (_, index) => ({
    id: `${live.position(index)}:${live.chars(index)}`,
    position: live.position(index),
    tokens: live.tokens(index),
  }));
  let end = 0;
  const notes = moment.context.segments.flatMap((segment) => {
    if (isNote(segment)) return { id: segment, position: end - 0.5, tokens: segment.tokens };
    end = segment.to;
    return [];
  });
  return [...items, ...notes].sort((a, b) => a.position - b.position);
}

function hasOrphan(run, moment) {
  const { kind } = run.ledger.session;
  const sent = new Set(itemsOf(run, moment).map(({ position }) => position));
  const parted = (position) => isResult(kind[position]) && !sent.has(position - 1);
  const unanswered = (position) =>
    position + 1 < moment.stored && isResult(kind[position + 1]) && !sent.has(position + 1);
  return [...sent].some((position) => parted(position) || unanswered(position));
}

function checkRequests(run) {
  const lastPrompts = new Map();
  for (const request of run.requests) {
    // A fork has a cache of its own.
    const isFork = request.context.parent !== null;
    const previous = lastPrompts.get(isFork);
    const { promptTokens, accepted, input, cacheRead, cacheWrite, cost } = request;
    must(Math.min(input, cacheRead, cacheWrite) >= 0, "no count is negative");
    must(input + cacheRead + cacheWrite === (accepted ? promptTokens : 0), "read + write + input = prompt");
    must(accepted || cost === 0, "a rejected request is free");
    if (request.kind === "warming") continue;
    const items = itemsOf(run, request);
    must(
      promptTokens === run.system.tokens + sum(items.map((item) => item.tokens)),
      "the prompt is the system prompt and the live items",
    );
    must(sum(Object.values(compositionOf(liveAt(run, request)))) === promptTokens, "the kinds of content add up");
    must(!(accepted && hasOrphan(run, request)), "an accepted prompt has every result with its call");
    if (!accepted) continue;
    if (previous && !request.model.cachesOutput) {
      const differs = previous.findIndex((item, index) => item.id !== items[index]?.id);
      const shared =
        run.system.tokens + sum((differs < 0 ? previous : previous.slice(0, differs)).map((item) => item.tokens));
      must(cacheRead <= shared, "the cache reads no more than the prefix shared with the last prompt");
    }
    lastPrompts.set(isFork, items);
  }
  const calls = run.steps.flatMap((step) => step.calls ?? []);
  expect(run.totals.cost).toBeCloseTo(sum([...run.requests, ...calls].map(({ cost }) => cost)), 9);
  expect(run.totals.cacheRead).toBe(sum(run.requests.map(({ cacheRead }) => cacheRead)));
}

function checkPromises(run) {
  const { setup, ledger } = run;
  const lastResort = setup.policy.guard.fallback === "summarize-all";
  // These cut at moments and places of their own, where the trigger and the cut promise nothing.
  const cutsItself = ["background", "sub-agents"].includes(setup.policy.strategy.type);
  for (const compaction of run.compactions) {
    if (cutsItself) {
      must(!promises(setup, "cut", "pairs-intact") || !hasOrphan(run, compaction), "a strategy parts no pair");
      continue;
    }
    const { reason, firstKeptAt, stored, threshold, tokensBefore, calls } = compaction;
    if (promises(setup, "cut", "pairs-intact"))
      must(!hasOrphan(run, compaction), "a kept range never starts with a result");
    if (promises(setup, "cut", "whole-turns") && !(lastResort && reason === "overflow")) {
      must(
        firstKeptAt < stored
          ? isUser(ledger.session.kind[firstKeptAt]) ||
              !itemsOf(run, compaction).some(({ position }) => position === firstKeptAt)
          : !compaction.midTurn,
        "no cut is inside a turn",
      );
    }
    if (
      reason === "threshold" &&
      setup.policy.secondTrigger.type === "never" &&
      promises(setup, "trigger", "only-at-threshold")
    ) {
      must(tokensBefore >= threshold, "the trigger waits for its threshold");
    }
    if (promises(setup, "summarizer", "fresh-call")) must(!calls[0]?.cacheRead, "a fresh call reads no cache");
  }
  if (promises(setup, "cap", "never-grows") || promises(setup, "mask", "never-grows")) {
    const live = liveAt(run, { context: run.context, stored: ledger.session.length });
    for (let index = 0; index < live.count; index++) {
      const message = ledger.session.messageAt(live.position(index));
      must(
        message === null || live.tokens(index) <= setup.conversation.tokens[message],
        "pruning makes nothing longer",
      );
    }
  }
}

function checkStepping(setup, whole) {
  const simulation = new Simulation(setup);
  const seen = [];
  const entry = ({ source, kind, chars, tokens }, position) =>
    [source[position], kind[position], chars[position], tokens[position]].join();
  while (!simulation.done) {
    simulation.advance();
    const { session } = simulation.result().ledger;
    must(session.length >= seen.length, "the session only grows");
    while (seen.length < session.length) seen.push(entry(session, seen.length));
  }
  const stepped = simulation.result();
  expect(seen.map((_, position) => entry(stepped.ledger.session, position))).toEqual(seen);
  expect(digestOf([stepped])).toBe(digestOf([whole]));
  expect(simulate(setup, { record: false }).totals).toEqual(whole.totals);
}

function checkWords(scenario, run) {
  const warnings = warningsOf(run);
  const words = [
    headlineOf(run),
    ...run.steps.map((step) => explainStep(run, step)),
    ...warnings.map((w) => w.message + w.advice),
  ];
  expect(words.join("\n")).not.toMatch(/NaN|undefined|Infinity|null/);
  for (const { fix } of warnings) if (fix) withFix(scenario, 0, fix);
}

describe.each([
  ["the shipped policies", fc.constantFrom(...POLICIES.map(({ name }) => name))],
  ["any combination of blocks", policies],
])("%s", (_name, policy) => {
  test("keep the engine's invariants and their own promises", () => {
    let compactions = 0;
    let rejections = 0;
    const property = fc.property(casesOf(policy), ({ scenario, setup }) => {
      const run = simulate(setup);
      expect(run.error).toBeNull();
      checkRequests(run);
      checkPromises(run);
      checkStepping(setup, run);
      checkWords(scenario, run);
      compactions += run.totals.compactions;
      rejections += run.totals.rejected;
    });
    fc.assert(property, { seed: 2026, numRuns: Number(process.env.PROPERTY_RUNS ?? 400), endOnFailure: true });
    // The cases must reach what they are meant to test.
    expect(compactions).toBeGreaterThan(500);
    expect(rejections).toBeGreaterThan(100);
  });
});
