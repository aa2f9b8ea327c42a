import { loggingOf } from "../../agents/logging.ts";
import type { Conversation } from "../../conversation/conversation.ts";
import type { Model } from "../../engine/provider/model.ts";
import type { Replay } from "../../logs/replay.ts";
import { SUMMARY_FRAMING_TOKENS } from "../../policy/hook.ts";
import type { SummaryPlan } from "../../policy/parts.ts";
import type { Run } from "../../policy/run.ts";
import { simulate } from "../../policy/run.ts";
import type { Plugins, PolicySpec } from "../../policy/spec.ts";
import { createBlocks } from "../../policy/spec.ts";
import { lastWhere } from "../../search.ts";
import { sumOf } from "../../sum.ts";
import { findPolicy, readPolicy } from "../policies.ts";
import { findPreset } from "../presets.ts";
import { setupOf } from "../setup.ts";
import { loggedRetention } from "./logged-model.ts";

const AS_RECORDED = readPolicy(
  {
    name: "as-recorded",
    title: "As recorded",
    trigger: "never",
    timing: { turnStart: true, beforeRequest: true, afterStep: true, turnEnd: true },
    guard: { onOverflow: "fail" },
  },
  "as-recorded",
);

/** The policy of the agent that wrote a log; Pi's for any other. */
export const agentPolicy = (replay: Pick<Replay, "agent">): PolicySpec => findPolicy(loggingOf(replay)?.policy ?? "pi");

/**
 * Simulates the log's own compactions. It is given where each fell, its cut and its summary's length, and never the
 * prompt that followed. Its summary calls are made as the agent makes them.
 */
export function simulateSchedule(replay: Replay, model: Model, conversation: Conversation, record = true): Run {
  const standard = findPreset();
  const scenario = {
    ...standard,
    // The provider took every one of these requests, whatever the limit is now.
    model: { ...model, limit: Number.MAX_SAFE_INTEGER },
    cache: { ...standard.cache, retention: loggedRetention(replay) },
    assume: { ...standard.assume, rereads: false, bearings: 0 },
  };
  // A trace may have been given a /compact that its record lacks, and so has no cut for.
  const events = conversation.events.filter(({ type }) => type !== "compact");
  const logged = events.length < conversation.events.length ? { ...conversation, events } : conversation;
  return simulate(setupOf(scenario, AS_RECORDED, logged, following(replay)), { record });
}

/** The blocks for one run that compacts when the log did, and as it did. */
export function following(replay: Replay): Plugins {
  const { compactions } = replay.recorded;
  const policy = agentPolicy(replay);
  const { summarizer } = createBlocks(policy);
  let next = 0;
  return {
    trigger: {
      fires({ live }) {
        const { session } = live;
        const first = next;
        while (next < compactions.length && compactions[next].after <= session.source[session.length - 1]) next++;
        return next > first;
      },
    },
    cut: {
      find({ live }) {
        const { firstKept: logged, after } = compactions[next - 1];
        const isBefore = (index: number): boolean =>
          index === 0 || live.session.source[live.position(index - 1)] < (logged ?? after + 1);
        let firstKept = lastWhere(0, live.count, isBefore);
        while (live.isResult(firstKept)) firstKept++;
        return { firstKept };
      },
    },
    summarizer: {
      model: "",
      plan(preparation) {
        const plan = summarizer.plan(preparation) as SummaryPlan;
        const compaction = compactions[next - 1];
        // An encrypted summary has no length to read, so it gets the length that the agent's policy assumes.
        const written = compaction.summaryTokens || Number(policy.summarizer.size);
        const assumed = sumOf(plan.calls, ({ output }) => output);
        const calls = plan.calls.map((call) => ({ ...call, output: Math.round((call.output * written) / assumed) }));
        const tokens =
          written +
          SUMMARY_FRAMING_TOKENS +
          compaction.carriedTokens +
          (loggingOf(replay)?.resentAfter?.(replay, compaction) ?? 0);
        return { ...plan, calls, tokens, fileListChars: 0 };
      },
    },
  };
}
