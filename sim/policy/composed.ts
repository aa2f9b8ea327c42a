import type { Live } from "../engine/live.ts";
import type { Cap } from "../engine/messages.ts";
import type {
  Alarm,
  CheckPoint,
  Edit,
  Editing,
  Edits,
  MaybeAsync,
  Occasion,
  Point,
  Policy,
  Readable,
  Rejection,
  Reported,
  View,
} from "../engine/policy.ts";
import { andThen, awaited, isPromise } from "../engine/policy.ts";
import type { Blocks, Compactor } from "./compaction.ts";
import {
  atOnce,
  compact,
  endsWithCompaction,
  findCut,
  occasionOf,
  planSummary,
  storeAttempt,
  summaryModel,
  summaryOf,
} from "./compaction.ts";
import { layOut } from "./layout.ts";
import type { Check, Quote, Strategy, Trigger } from "./parts.ts";
import { checksAt } from "./timing.ts";

// The answer to a "continue" after a finished turn is assumed to be short.
const CONTINUE: Edit = { type: "request", kind: "continue", output: 50 };
const RETRY: Edit = { type: "retry" };

type Answer = MaybeAsync<Edits | undefined>;

/** Trigger × cut × summarizer × layout × guard: when the meter's reading sets off the trigger, it compacts. */
export class ComposedPolicy implements Policy {
  readonly cap: Cap;
  readonly idleSeconds: number | undefined;
  readonly warms: boolean;
  private readonly blocks: Blocks;
  private shown: TriggerCheck | null = null;
  /** Compactions in a row with at most one request between them. */
  private streak = 0;
  private owesCompaction = false;

  constructor(
    private readonly compactor: Compactor,
    private readonly strategy: Strategy,
  ) {
    this.blocks = compactor.blocks;
    this.cap = this.blocks.cap;
    this.warms = this.blocks.timing.warms;
    this.idleSeconds = this.blocks.trigger.idleSeconds;
  }

  at(point: Point, view: View): Answer {
    const first = this.strategy.before?.(point, view);
    return first ? inTurn(first, () => this.#ownEdits(point, view)) : this.#ownEdits(point, view);
  }

  #ownEdits(point: Point, view: View): Answer {
    if (typeof point !== "string") {
      if ("rejection" in point) return this.#recover(point.rejection, point.retries, view);
      return this.#compact(view, occasionOf(this.compactor, view, "manual", "", point.instructions));
    }
    if (this.owesCompaction && point === "turnStart") {
      this.owesCompaction = false;
      const occasion = occasionOf(this.compactor, view, "overflow");
      return inTurn(this.#compact(view, occasion), () => this.#check(point, view));
    }
    const { mask, timing } = this.blocks;
    if (mask?.point !== point) return this.#check(point, view);
    const masking = (): Answer => {
      const masked = mask.masked(view);
      return masked ? [{ type: "replace", with: masked }] : undefined;
    };
    if (!checksAt(timing, point, view)) return masking();
    return timing.maskFirst
      ? inTurn(masking(), () => this.#check(point, view))
      : inTurn(this.#check(point, view), masking);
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

  /** Pi's `shouldCompact`. */
  #check(point: CheckPoint, view: View): Answer {
    const { meter, trigger, timing } = this.blocks;
    if (!checksAt(timing, point, view)) return undefined;
    this.shown ??= new TriggerCheck(view, this.compactor);
    const check = this.shown;
    check.point = point;
    check.tokens = meter.read(view);
    const fires = trigger.fires(check);
    return isPromise(fires) ? fires.then((due) => this.#decide(due, check, view)) : this.#decide(fires, check, view);
  }

  #decide(fires: boolean, check: Check, view: View): Answer {
    if (!fires) return void view.noteReading(check.tokens);
    const { compactor } = this;
    const { trigger, guard, layout } = this.blocks;
    const { session } = view.live;
    if (endsWithCompaction(session)) return undefined;
    const occasion = occasionOf(compactor, view, "threshold", compactor.explains ? trigger.explain?.(check) : "");
    const last = guard.giveUpAfter > 0 && session.marks.findLast((mark) => mark.type === "compaction");
    const streak = last && view.requests - last.afterRequests <= 1 ? this.streak : 0;
    if (last && streak >= guard.giveUpAfter && view.midTurn) {
      this.streak = 0;
      return [{ type: "skip", occasion, cause: "gave-up" }, { type: "fail-turn" }];
    }
    const afterwards = (): Edit | null => {
      this.streak = streak + 1;
      return layout.continues && !view.midTurn ? CONTINUE : null;
    };
    const own = this.strategy.compact?.(view, occasion);
    return own
      ? this.#compactAsStrategySays(own, view, occasion, afterwards)
      : this.#compact(view, occasion, afterwards);
  }

  *#compactAsStrategySays(
    own: Editing<boolean | null>,
    view: View,
    occasion: Occasion,
    afterwards: () => Edit | null,
  ): Editing {
    const compacted = yield* own;
    if (compacted === null) return yield* (yield* awaited(this.#compact(view, occasion, afterwards))) ?? [];
    const last = compacted && afterwards();
    if (last) yield last;
  }

  #recover(rejection: Rejection, retries: number, view: View): Answer {
    const { guard } = this.blocks;
    const recovers = rejection === "overflow" && guard.onOverflow === "retry";
    this.owesCompaction = rejection === "overflow" && guard.onOverflow === "next-turn";
    const stored = [storeAttempt(recovers && retries === guard.retries)];
    if (!recovers || retries >= guard.retries) return stored;
    return inTurn(stored, () => this.#compact(view, occasionOf(this.compactor, view, "overflow"), () => RETRY));
  }

  /** Trims old results, compacts, and if that came off makes one more edit. */
  #compact(view: View, occasion: Occasion, afterwards?: () => Edit | null): Answer {
    const cutting = (): Answer =>
      andThen(compact(this.compactor, view, occasion), ({ edits, compacted }) => {
        const last = compacted && afterwards?.();
        return last ? [...edits, last] : edits;
      });
    const trimmed = !endsWithCompaction(view.live.session) && this.blocks.cap.trimmed(view.live);
    return trimmed ? inTurn([{ type: "replace", with: trimmed }], cutting) : cutting();
  }
}

function* both(first: Answer, next: () => Answer): Editing {
  yield* (yield* awaited(first)) ?? [];
  yield* (yield* awaited(next())) ?? [];
}

/** Some edits, and then those that can be chosen only once they are made. */
const inTurn = (first: Answer, next: () => Answer): Answer => (first === undefined ? next() : both(first, next));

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
function quoteFor(compactor: Compactor, view: View, meterTokens: number): Quote | null {
  const plan = atOnce(findCut(compactor, view, "threshold", meterTokens));
  if (typeof plan === "string") return null;
  const planned = atOnce(planSummary(compactor, view, plan));
  if (planned && "limit" in planned) return null;
  const { live, model, promptTokens } = view;
  const summaries = planned ? [summaryOf(compactor, plan, planned)] : [];
  const after = live.with(layOut(compactor.blocks.layout, plan, plan.retained, summaries, true)).promptTokens;
  if (after >= promptTokens) return null;

  const calls = view.price(planned?.calls ?? [], summaryModel(compactor, view));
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
  const thresholds = [first, second].flatMap((trigger) => trigger.threshold?.bind(trigger) ?? []);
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
