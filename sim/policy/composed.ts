import type { Live } from "../engine/live.ts";
import type { Cap } from "../engine/messages.ts";
import type {
  Alarm,
  CheckPoint,
  Editing,
  Edits,
  MaybeAsync,
  Point,
  Policy,
  Readable,
  Rejection,
  Reported,
  View,
} from "../engine/policy.ts";
import { andThen, awaited } from "../engine/policy.ts";
import type { Blocks, Compactor } from "./compaction.ts";
import { atOnce, endsWithCompaction, storeAttempt } from "./compaction.ts";
import { layOut } from "./layout.ts";
import type { Check, Quote, Strategy, Trigger } from "./parts.ts";
import { checksAt } from "./timing.ts";

// The answer to a "continue" after a finished turn is assumed to be short.
const CONTINUE_ANSWER_TOKENS = 50;

/** Trigger × cut × summarizer × layout × guard: when the meter's reading sets off the trigger, it compacts. */
export class ComposedPolicy implements Policy {
  readonly cap: Cap;
  readonly idleSeconds: number | undefined;
  private readonly blocks: Blocks;
  private shown: TriggerCheck | null = null;
  /** Compactions in a row with at most one request between them. */
  private streak = 0;
  private owesCompaction = false;

  constructor(
    private readonly compactor: Compactor,
    private readonly strategy: Strategy,
    private readonly explains: boolean,
  ) {
    this.blocks = compactor.blocks;
    this.cap = this.blocks.cap;
    this.idleSeconds = this.blocks.trigger.idleSeconds;
  }

  at(point: Point, view: View): Editing<unknown> | undefined {
    const first = this.strategy.before?.(point, view);
    return first ? this.after(first, point, view) : this.ownEdits(point, view);
  }

  private *after(first: Edits, point: Point, view: View): Editing {
    yield* first;
    yield* this.ownEdits(point, view) ?? [];
  }

  private ownEdits(point: Point, view: View): Editing<unknown> | undefined {
    const { compactor } = this;
    if (typeof point === "string") {
      const isBusy = this.blocks.mask?.point === point || (this.owesCompaction && point === "turnStart");
      if (isBusy) return this.maskAndCheck(point, view);
      return checksAt(this.blocks.timing, point, view) ? this.check(point, view) : undefined;
    }
    if ("rejection" in point) return this.recover(point.rejection, point.retries, view);
    return compactor.compact(view, compactor.occasion(view, "manual", "", point.instructions));
  }

  threshold(window: number): number | null {
    return this.blocks.trigger.threshold?.(window) ?? null;
  }

  setAlarm(alarm: Alarm, view: View): void {
    const { strategy } = this;
    const { trigger, meter, mask } = this.blocks;
    if (!trigger.setAlarm || (strategy.before && !strategy.setAlarm) || this.owesCompaction) alarm.now();
    else {
      mask?.setAlarm(alarm, view);
      strategy.setAlarm?.(alarm, view);
      trigger.setAlarm(alarm, view, meter);
    }
  }

  reading(point: CheckPoint, view: Readable): number | null {
    return checksAt(this.blocks.timing, point, view) ? this.blocks.meter.read(view) : null;
  }

  private *maskAndCheck(point: CheckPoint, view: View): Editing {
    const { compactor } = this;
    const { mask, timing } = this.blocks;
    if (point === "turnStart") {
      this.owesCompaction = false;
      yield* compactor.compact(view, compactor.occasion(view, "overflow"));
    }
    const checks = checksAt(timing, point, view);
    if (checks && !timing.maskFirst) yield* this.check(point, view) ?? [];
    const masked = mask?.point === point && mask.masked(view);
    if (masked) yield { type: "replace", with: masked };
    if (checks && timing.maskFirst) yield* this.check(point, view) ?? [];
  }

  private check(point: CheckPoint, view: View): Editing | undefined {
    const { meter, trigger } = this.blocks;
    this.shown ??= new TriggerCheck(view, this.compactor);
    const check = this.shown;
    check.point = point;
    check.tokens = meter.read(view);
    const fires = trigger.fires(check);
    return fires ? this.onFiring(fires, check, view) : void view.noteReading(check.tokens);
  }

  private *onFiring(fires: MaybeAsync<boolean>, check: Check, view: View): Editing {
    const { compactor } = this;
    const { trigger, guard, layout } = this.blocks;
    const { session } = view.live;
    if (fires !== true && !(yield* awaited(fires))) return view.noteReading(check.tokens);
    if (endsWithCompaction(session)) return;
    const occasion = compactor.occasion(view, "threshold", this.explains ? trigger.explain?.(check) : "");
    const last = guard.giveUpAfter > 0 && session.marks.findLast((mark) => mark.type === "compaction");
    const streak = last && view.requests - last.afterRequests <= 1 ? this.streak : 0;
    if (last && streak >= guard.giveUpAfter && view.midTurn) {
      this.streak = 0;
      yield* [{ type: "skip", occasion, cause: "gave-up" }, { type: "fail-turn" }];
    } else if (yield* this.strategy.compact?.(view, occasion) ?? compactor.compact(view, occasion)) {
      this.streak = streak + 1;
      if (layout.continues && !view.midTurn)
        yield { type: "request", kind: "continue", output: CONTINUE_ANSWER_TOKENS };
    }
  }

  private *recover(rejection: Rejection, retries: number, view: View): Editing {
    const { compactor } = this;
    const { guard } = this.blocks;
    const recovers = rejection === "overflow" && guard.onOverflow === "retry";
    yield storeAttempt(recovers && retries === guard.retries);
    this.owesCompaction = rejection === "overflow" && guard.onOverflow === "next-turn";
    if (!recovers || retries >= guard.retries) return;
    if (yield* compactor.compact(view, compactor.occasion(view, "overflow"))) yield { type: "retry" };
  }
}

/** What a trigger is shown. One serves every check of a run, so that a check allocates nothing. */
class TriggerCheck implements Check {
  point: CheckPoint = "turnEnd";
  tokens = 0;

  constructor(
    private readonly view: View,
    private readonly compactor: Compactor,
  ) {}

  get window(): number {
    return this.view.window;
  }
  get live(): Live {
    return this.view.live;
  }
  get at(): number {
    return this.view.at;
  }
  get requests(): number {
    return this.view.requests;
  }
  get compactions(): number {
    return this.view.compactions;
  }
  get reported(): Reported | null {
    return this.view.reported;
  }

  quote(): Quote | null {
    return quoteFor(this.compactor, this.view, this.tokens);
  }
}

/** What compacting now would cost, and save on each later request; `null` if it would free nothing. */
export function quoteFor(compactor: Compactor, view: View, meterTokens: number): Quote | null {
  const plan = atOnce(compactor.findCut(view, "threshold", meterTokens));
  if (typeof plan === "string") return null;
  const planned = atOnce(compactor.planSummary(view, plan));
  if (planned && "limit" in planned) return null;
  const { live, model, promptTokens } = view;
  const summaries = planned ? [compactor.summaryOf(plan, planned)] : [];
  const after = live.with(layOut(compactor.blocks.layout, plan, plan.retained, summaries, true)).promptTokens;
  if (after >= promptTokens) return null;

  const calls = view.price(planned?.calls ?? [], compactor.summaryModel(view));
  const rewritten = after - live.system.tokens;
  const freed = promptTokens - after;
  const cached = model.cache !== "none";
  if (model.prefillRate > 0) {
    const tokensRead = calls.reduce((total, call) => total + call.input, cached ? rewritten : 0);
    return { cost: tokensRead / model.prefillRate, savingPerRequest: cached ? 0 : freed / model.prefillRate };
  }
  const { input, cacheRead, cacheWrite } = view.prices;
  const cost = calls.reduce((total, call) => total + call.cost, cached ? rewritten * (cacheWrite - cacheRead) : 0);
  return { cost, savingPerRequest: freed * (cached ? cacheRead : input) };
}

export function combineTriggers(first: Trigger, second: Trigger, needsBoth: boolean): Trigger {
  const thresholds = [first.threshold, second.threshold].filter((threshold) => threshold !== undefined);
  const pick = needsBoth ? Math.max : Math.min;
  let fired: Trigger[] = [];
  return {
    fires(check) {
      // Both are always asked, because a trigger may keep count of what it has seen.
      return andThen(first.fires(check), (firstFires) =>
        andThen(second.fires(check), (secondFires) => {
          fired = [...(firstFires ? [first] : []), ...(secondFires ? [second] : [])];
          return fired.length >= (needsBoth ? 2 : 1);
        }),
      );
    },
    setAlarm(alarm, view, meter) {
      for (const trigger of [first, second]) {
        if (trigger.setAlarm) trigger.setAlarm(alarm, view, meter);
        else alarm.now();
      }
    },
    explain: (check) => fired.flatMap((trigger) => trigger.explain?.(check) ?? []).join(" and "),
    threshold:
      thresholds.length > 0 ? (window) => pick(...thresholds.map((threshold) => threshold(window))) : undefined,
    idleSeconds: first.idleSeconds ?? second.idleSeconds,
  };
}
