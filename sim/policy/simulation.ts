import { Agent } from "../engine/agent.ts";
import { Arena } from "../engine/arena.ts";
import type { Work } from "../engine/loop.ts";
import { Loop } from "../engine/loop.ts";
import { PolicyError } from "../engine/policy.ts";
import type { Run, RunOptions, Setup } from "../engine/run.ts";
import { policyOf } from "../engine/run.ts";
import { InputError } from "../input-error.ts";

export function simulate(setup: Setup, options?: RunOptions): Run {
  const simulation = new Simulation(setup, options);
  simulation.advance(setup.conversation.length);
  return simulation.result();
}

/** The same, for a policy that may be async. */
export async function simulateAsync(setup: Setup, options?: RunOptions): Promise<Run> {
  const simulation = new Simulation(setup, options);
  await simulation.advanceAsync(setup.conversation.length);
  return simulation.result();
}

/** A run that goes on a message at a time. */
export class Simulation {
  private readonly agent: Agent;
  private readonly loop: Loop;
  private error: string | null = null;

  constructor(
    private readonly setup: Setup,
    { record = true, arena = new Arena() }: RunOptions = {},
  ) {
    const policy = policyOf(setup, record !== false);
    this.agent = new Agent(setup, policy, record, arena);
    this.loop = new Loop(setup, policy, this.agent);
  }

  get done(): boolean {
    return this.loop.next >= this.setup.conversation.length || this.error !== null;
  }

  /** Handles the next `messages` messages of the conversation. */
  advance(messages = 1): void {
    if (this.work(messages).next().done) return;
    this.error =
      "The policy is async, which needs runScenario or advanceAsync, and cannot be mixed with a policy's code.";
    throw new InputError(this.error);
  }

  async advanceAsync(messages = 1): Promise<void> {
    for (const promise of this.work(messages)) await promise;
  }

  /** The run so far. */
  result(): Run {
    const { prompt, account, steps, requests, compactions, totals } = this.agent;
    const { ledger, live } = prompt;
    totals.cost =
      totals.inputCost +
      totals.cacheReadCost +
      totals.cacheWriteCost +
      totals.outputCost +
      totals.summaryCost +
      totals.otherCost;
    // A replay's credit for the log's own summary calls can be more than a short session costs.
    if (totals.cost < 0) totals.cost = 0;
    totals.seconds = account.time;
    const { setup, error } = this;
    const [{ system }, { context }, { recall }] = [ledger, live, this.loop.wants];
    return {
      setup,
      system,
      ledger,
      recall,
      context,
      steps,
      requests,
      compactions,
      totals,
      bill: account.billed.lines,
      error,
    };
  }

  private *work(messages: number): Work {
    const { loop, agent } = this;
    if (this.done) return;
    try {
      yield* loop.runUpTo(Math.min(this.setup.conversation.length, loop.next + messages));
      if (this.done) yield* loop.finish();
    } catch (error) {
      if (!(error instanceof PolicyError)) throw error;
      const { requests } = agent.totals;
      const when = loop.point === "beforeRequest" ? `before request ${requests + 1}` : `after request ${requests}`;
      this.error = `At message ${agent.at}, ${when}: ${error.message}`;
    }
  }
}
