import type { Size } from "../conversation/conversation.ts";
import { Agent } from "../engine/agent.ts";
import type { Conditions } from "../engine/assumptions.ts";
import type { BillLine } from "../engine/bill.ts";
import type { Context } from "../engine/context.ts";
import { Journal } from "../engine/journal.ts";
import type { Ledger } from "../engine/ledger.ts";
import { Live } from "../engine/live.ts";
import { Loop, type Work } from "../engine/loop.ts";
import type { Recall } from "../engine/loss/recall.ts";
import type { Edit, Policy } from "../engine/policy.ts";
import { PolicyError } from "../engine/policy.ts";
import type { Compaction, Moment, Request, Step } from "../engine/steps.ts";
import { addUpBill, type Totals } from "../engine/totals.ts";
import { asSentence } from "../format.ts";
import { InputError } from "../input-error.ts";
import type { Plugins, PolicySpec } from "./spec.ts";
import { createPolicy } from "./spec.ts";
import type { Words } from "./trimmer/words.ts";

/** Everything that decides a run. */
export interface Setup extends Conditions {
  policy: PolicySpec;
  plugins?: Plugins;
  /** Left out only by the page, whose first load has no use for it. */
  words?: Words;
}

export interface RunOptions {
  /**
   * False keeps only totals and compactions, which is all that a sweep needs. "trouble" leaves out the requests that
   * went well, which is enough for warnings.
   */
  record?: boolean | "trouble";
}

export interface Run {
  setup: Setup;
  /** The system prompt in the first model's tokens. */
  system: Size;
  /** Holds the stored session. */
  ledger: Ledger;
  /** Knows what any of the run's contexts holds of what was said. */
  recall: Recall;
  /** The context at the end. */
  context: Context;
  /** Both are worked out when they are first looked at, and are empty in a totals-only run. */
  readonly steps: Step[];
  readonly requests: Request[];
  compactions: Compaction[];
  totals: Totals;
  /** All that it paid for, in a totals-only run too. What the lines leave of its cost, a log paid outside the conversation. */
  bill: readonly BillLine[];
  /** Why the policy's own code ended the run early. */
  error: string | null;
  /** Set on a log's own run, whose requests are as the provider billed them. */
  recorded?: true;
  /** On that run too: the share by which the simulator misses its cost. */
  simulatorError?: number;
}

/** What was being sent at a step. */
export function liveAt(run: Pick<Run, "ledger">, moment: Pick<Moment, "context" | "stored">): Live {
  return new Live(run.ledger, moment.context, moment.stored);
}

/** A setup's policy, made afresh. */
export function policyOf({ policy, plugins, findModel, assume, words }: Setup, explains: boolean): Policy {
  return createPolicy(policy, plugins, { findModel, summaryTokens: assume.summaryTokens, assume, explains }, words);
}

export function simulate(setup: Setup, options?: RunOptions): Run {
  const simulation = new Simulation(setup, options);
  simulation.advance(setup.conversation.length);
  return simulation.result();
}

/** A run that goes on as many messages at a time as it is told to. */
export class Simulation {
  private readonly agent: Agent;
  private readonly loop: Loop;
  private error: string | null = null;

  constructor(
    private readonly setup: Setup,
    { record = true }: RunOptions = {},
  ) {
    const policy = policyOf(setup, record !== false);
    this.agent = new Agent(setup, policy, record ? new Journal(policy, record === "trouble") : null, setup.words?.at);
    this.loop = new Loop(setup, policy, this.agent);
  }

  get done(): boolean {
    return this.loop.next >= this.setup.conversation.length || this.error !== null;
  }

  /** Handles the next `messages` messages of the conversation. */
  advance(messages = 1): void {
    if (this.#work(messages).next().done) return;
    this.error =
      "The policy is async, which needs runScenario or advanceAsync, and cannot be mixed with a policy's code.";
    throw new InputError(this.error);
  }

  async advanceAsync(messages = 1): Promise<void> {
    for (const promise of this.#work(messages)) await promise;
  }

  /** For what a policy does after the conversation's end. */
  apply(edits: readonly Edit[]): void {
    for (const edit of edits) this.agent.apply(edit);
    this.agent.finishEdits();
  }

  /** The run so far. */
  result(): Run {
    const { setup, error } = this;
    const { prompt, account, journal, compactions, totals } = this.agent;
    const { ledger } = prompt;
    const { context } = prompt.live;
    const { recall } = this.loop.wants;
    const bill = account.billed.lines;
    addUpBill(totals, bill);
    totals.seconds = account.time;
    const { system } = ledger;
    const run = { setup, system, ledger, recall, context, compactions, totals, bill, error, steps: [], requests: [] };
    if (!journal) return run;
    return Object.defineProperties(run, {
      steps: { get: () => journal.read().steps },
      requests: { get: () => journal.read().requests },
    });
  }

  *#work(messages: number): Work {
    const { loop, agent } = this;
    if (this.done) return;
    try {
      yield* loop.runUpTo(Math.min(this.setup.conversation.length, loop.next + messages));
      if (this.done) yield* loop.finish();
    } catch (error) {
      if (!(error instanceof PolicyError)) throw error;
      const { requests } = agent.totals;
      const when = loop.point === "beforeRequest" ? `before request ${requests + 1}` : `after request ${requests}`;
      this.error = `At message ${agent.at}, ${when}: ${asSentence(error.message)}`;
    }
  }
}

/** The largest that the context ever was, which may be just before a compaction and so never sent. */
export const peakOf = (run: Run): number =>
  run.compactions.reduce((peak, { promptBefore }) => Math.max(peak, promptBefore), run.totals.peakPromptTokens);
