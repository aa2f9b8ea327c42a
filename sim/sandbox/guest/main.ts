import { Caller } from "../../policy/trimmer/caller.ts";
import type { Trimmer } from "../../policy/trimmer/chat.ts";
import type { OwnCheck, OwnCut, OwnTrigger } from "../api.ts";
import type { CheckFacts, Entries, LiveFacts, Mode, Offer } from "../protocol.ts";
import { callAsExtension } from "./default-export.ts";
import { installGlobals } from "./globals.ts";
import { host, parse, runCode, stringify } from "./host.ts";
import { importPackage } from "./imports.ts";
import { liveOf } from "./live.ts";
import { beforeCompact, handlers, pi } from "./pi-extension.ts";
import { convertToLlm, serializeConversation } from "./pi-messages.ts";

type Whole<Block> = Exclude<Block, (argument: never) => unknown>;

let trigger: Whole<OwnTrigger>;
let cut: Whole<OwnCut>;
let caller: Caller;
let outcome: () => object;

const quote = () => host("quote");
const checkOf = (facts: CheckFacts, live: LiveFacts): OwnCheck => Object.assign(facts, { live: liveOf(live), quote });

function blockOf<Block>(exported: unknown, name: string, method: string): Block {
  const block = typeof exported === "function" ? { [method]: exported } : exported;
  if (block !== undefined && typeof Object(block)[method] !== "function") {
    throw new TypeError(`The exported ${name} must be a function, or an object with a ${method} function.`);
  }
  return block as Block;
}

async function start(mode: Mode): Promise<Offer> {
  installGlobals();
  Object.assign(globalThis, { pi, convertToLlm, serializeConversation });
  const module: { exports: Record<string, unknown> } = { exports: {} };
  await runCode(module.exports, importPackage, module);
  const { exports } = module;
  const extension = typeof exports === "function" ? exports : exports.default;
  if (extension !== undefined && typeof extension !== "function") {
    throw new TypeError("The default export must be a function that takes pi, or one from messages to messages.");
  }
  caller = new Caller(extension as Trimmer, mode === "trimmer");
  const looksLikeTrimmer =
    mode !== "extension" || (!!extension && (await callAsExtension(extension as () => unknown, pi)).isTrimmer);
  trigger = blockOf(exports.trigger, "trigger", "fires");
  cut = blockOf(exports.cut, "cut", "find");
  return {
    isTrimmer: looksLikeTrimmer && !trigger && !cut && handlers.length === 0,
    hasHook: handlers.length > 0,
    trigger: trigger
      ? { explains: !!trigger.explain, hasThreshold: !!trigger.threshold, idleSeconds: trigger.idleSeconds }
      : null,
    cut: cut ? { hasRule: !!cut.rule } : null,
    names: { exports: Object.keys(exports), trigger: Object.keys(trigger ?? {}), cut: Object.keys(cut ?? {}) },
  };
}

const entries: Entries = {
  start,
  trim: async (request) => caller.judge(await caller.call(request, (...given) => host("summarize", ...given))),
  beforeCompact,
  fires: (facts, live) => trigger.fires(checkOf(facts, live)),
  explain: (facts, live) => trigger.explain?.(checkOf(facts, live)),
  threshold: (size) => trigger.threshold?.(size),
  find: (facts, live) => cut.find({ ...facts, live: liveOf(live) }),
  rule: (size) => cut.rule?.(size),
};

async function watch(promise: unknown): Promise<void> {
  outcome = () => ({ pending: true });
  try {
    const value = await promise;
    outcome = () => ({ value });
  } catch (error) {
    outcome = () => {
      throw error;
    };
  }
}

/** The host's one way in. */
export function enter(request: string): string {
  const [name, first, second] = parse(request) as [keyof Entries | "outcome", never, never];
  if (name === "outcome") return stringify(outcome());
  const value = entries[name](first, second);
  if (name === "start" || name === "beforeCompact" || name === "trim") {
    watch(value);
    return "{}";
  }
  if (value instanceof Promise) throw new TypeError("A trigger or a cut cannot be async.");
  // JSON would turn NaN into null.
  return stringify({ value: typeof value === "number" && !Number.isFinite(value) ? String(value) : value });
}
