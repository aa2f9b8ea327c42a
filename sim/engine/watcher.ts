import type { Check, CheckPoint, Quote } from "../policy/interfaces.ts";
import type { Compactor } from "./compactor.ts";
import type { Live } from "./live.ts";
import type { Requester } from "./requester.ts";
import type { RunState } from "./state.ts";

// The answer to a "continue" after a finished turn is assumed to be short, and is billed but not stored.
const CONTINUE_ANSWER_TOKENS = 50;

/** Asks the trigger and the mask at each check point. It is itself the `Check` that a trigger sees. */
export class Watcher implements Check {
  point: CheckPoint = "turnEnd";
  tokens = 0;
  /** Compactions in a row with at most one request between them. */
  private streak = 0;

  constructor(
    private readonly state: RunState,
    private readonly compactor: Compactor,
    private readonly requester: Requester,
  ) {}

  get window(): number {
    return this.state.provider.model.window;
  }

  get live(): Live {
    return this.state.live;
  }

  get at(): number {
    return this.state.at;
  }

  get requests(): number {
    return this.state.totals.requests;
  }

  get compactions(): number {
    return this.state.totals.compactions;
  }

  quote(): Quote | null {
    return this.compactor.quote(this.tokens);
  }

  /** Passes a check point, where the policy may or may not check. Returns false if the agent gives up. */
  pass(point: CheckPoint, checks: boolean): boolean {
    const { mask, timing } = this.state.policy;
    if (mask === null || mask.point !== point) return !checks || this.check(point);
    if (timing.maskFirst) this.moveMask();
    const goesOn = !checks || this.check(point);
    if (!timing.maskFirst) this.moveMask();
    return goesOn;
  }

  private check(point: CheckPoint): boolean {
    const { state } = this;
    const { meter, trigger } = state.policy;
    this.point = point;
    this.tokens = meter.read(state);
    if (!trigger.fires(this)) {
      if (state.steps) this.requester.meterTokens = this.tokens;
      return true;
    }
    return state.session.endsWithCompaction || this.compact();
  }

  private compact(): boolean {
    const { state } = this;
    const { trigger, guard, layout } = state.policy;
    const why = state.steps ? (trigger.explain?.(this) ?? "") : "";
    const last = state.compactions.at(-1);
    const streak = last && this.requests - last.afterRequests <= 1 ? this.streak : 0;
    if (guard.giveUpAfter > 0 && streak >= guard.giveUpAfter && state.midSpan) {
      this.streak = 0;
      this.compactor.giveUp(why);
      return false;
    }
    if (!this.compactor.compact("threshold", why)) return true;
    this.streak = streak + 1;
    if (layout.continues && !state.midSpan) {
      this.requester.send("continue", CONTINUE_ANSWER_TOKENS);
    }
    return true;
  }

  private moveMask(): void {
    const { state } = this;
    const { live } = state;
    const boundary = state.policy.mask?.maskBefore(state) ?? 0;
    if (boundary <= live.indexAt(live.context.maskedBefore)) return;
    state.setContext(state.view({ ...live.context, maskedBefore: live.position(boundary) }), "pruning");
  }
}
