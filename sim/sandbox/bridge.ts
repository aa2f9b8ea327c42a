import type { DisposableResult, QuickJSContext, QuickJSHandle } from "quickjs-emscripten-core";
import type { Budget } from "./budget.ts";
import { CodeError } from "./code-error.ts";
import GUEST from "./guest.generated.json" with { type: "json" };
import type { Entries, Services } from "./protocol.ts";

const CODE_FILE = "your-code";
const CODE_FRAME = /your-code:(\d+)/;
// Crossing the border takes about as long as this many steps of a loop.
const STEPS_PER_CROSSING = 1000;

type Answer<Name extends keyof Entries> = Awaited<ReturnType<Entries[Name]>>;

/** Calls into the sandbox, and serves its calls out. Only JSON crosses, and every fault becomes a CodeError. */
export class Bridge {
  readonly services: Partial<Services> = {};
  /** The first fault, which ends the run even if the code catches it. */
  fault: CodeError | null = null;
  /** How many messages of the conversation have been handled. */
  progress = 0;
  private entry: QuickJSHandle;
  private depth = 0;

  constructor(
    private readonly context: QuickJSContext,
    readonly budget: Budget,
  ) {
    this.entry = context.undefined;
  }

  /** Makes compiled code ready for the "start" entry. */
  load(compiled: string): void {
    const { context, budget } = this;
    this.guard(() => {
      const serve = context.newFunction("serve", (request) => {
        const reply = this.serve(budget.unmetered(() => context.getString(request)));
        return budget.unmetered(() => context.newString(reply));
      });
      const boot = this.unwrap(context.evalCode(GUEST, "sandbox"));
      const code = this.unwrap(context.evalCode(compiled, CODE_FILE, { type: "global" }));
      this.entry = this.unwrap(context.callFunction(boot, context.undefined, serve, code));
    });
  }

  call<Name extends keyof Entries>(name: Name, ...args: Parameters<Entries[Name]>): Answer<Name> {
    return this.guard(() => this.enter([name, ...args]).value as Answer<Name>);
  }

  /** Calls an asynchronous entry, and runs promises until there is nothing left to run. */
  settle<Name extends "start" | "beforeCompact" | "trim">(
    name: Name,
    ...args: Parameters<Entries[Name]>
  ): Answer<Name> {
    return this.guard(() => {
      this.enter([name, ...args]);
      const jobs = this.context.runtime.executePendingJobs();
      if (jobs.error) throw this.describe(jobs.error);
      const answer = this.enter(["outcome"]);
      // An interrupt that falls between two awaits leaves their promise pending.
      if (answer.pending) throw new CodeError(this.budget.exhausted ?? "The code awaits a promise that never settles.");
      return answer.value as Answer<Name>;
    });
  }

  private enter(request: unknown[]): { value?: unknown; pending?: true } {
    const { context } = this;
    const result = context
      .newString(JSON.stringify(request))
      .consume((json) => context.callFunction(this.entry, context.undefined, json));
    return JSON.parse(this.unwrap(result).consume((json) => context.getString(json)));
  }

  private serve(request: string): string {
    const { budget } = this;
    if (budget.exhausted !== null) return JSON.stringify({ error: budget.exhausted });
    let reply: string;
    try {
      const [name, ...args] = JSON.parse(request) as [keyof Services, ...unknown[]];
      const service = this.services[name] as ((...args: unknown[]) => unknown) | undefined;
      if (!service) throw new Error(`${name}() cannot be called at this point.`);
      reply = JSON.stringify({ value: service(...args) });
    } catch (error) {
      reply = JSON.stringify({ error: (error as Error).message });
    }
    budget.spend(STEPS_PER_CROSSING + request.length + reply.length);
    return reply;
  }

  private guard<Result>(work: () => Result): Result {
    const { budget } = this;
    if (this.fault) throw this.fault;
    // A trigger's quote() calls the cut, which then shares the trigger's steps.
    if (this.depth++ === 0) budget.startCall(this.progress);
    try {
      const result = work();
      if (this.fault) throw this.fault;
      if (budget.exhausted !== null) throw new CodeError(budget.exhausted);
      return result;
    } catch (error) {
      this.fault ??= error instanceof CodeError ? error : new CodeError(budget.exhausted ?? describeCrash(error));
      throw this.fault;
    } finally {
      this.depth--;
    }
  }

  private unwrap(result: DisposableResult<QuickJSHandle, QuickJSHandle>): QuickJSHandle {
    if (result.error) throw this.describe(result.error);
    return result.value;
  }

  private describe(handle: QuickJSHandle): CodeError {
    const { exhausted } = this.budget;
    const thrown = this.context.dump(handle);
    const frame = CODE_FRAME.exec(String(thrown?.stack));
    const problem =
      typeof thrown?.message === "string"
        ? `${thrown.name ?? "Error"}: ${thrown.message}`
        : `The code threw ${JSON.stringify(thrown)}.`;
    const line = frame ? Number(frame[1]) : null;
    // QuickJS notes lines only where something can throw, which a bare loop cannot.
    return exhausted === null ? new CodeError(problem, line) : new CodeError(exhausted, line, "Near line");
  }
}

function describeCrash(error: unknown): string {
  const isOverflow = /call stack|recursion/.test(String(error));
  return isOverflow ? "InternalError: stack overflow" : `The sandbox stopped: ${String(error)}`;
}
