import type { HookFacts, PiMessage, PiModel } from "../protocol.ts";
import { print } from "./globals.ts";
import { host, lazy, namingGaps, withNoOps } from "./host.ts";
import { allEntries, branchEntries, entryWithId, forgetContents, leafId, withContent } from "./pi-entries.ts";
import { wholeText } from "./pi-messages.ts";

type Handler = (event: object, context: object) => unknown;

export const handlers: Handler[] = [];
const flags = new Map<string, unknown>();
const signal = withNoOps({ aborted: false, reason: undefined });

export const pi = withNoOps({
  on(event: string, handler: Handler): () => void {
    if (typeof handler !== "function") throw new TypeError("pi.on needs an event's name and a function.");
    if (event === "session_before_compact") handlers.push(handler);
    else host("ignoreEvent", String(event));
    return () => {
      if (handlers.includes(handler)) handlers.splice(handlers.indexOf(handler), 1);
    };
  },
  registerFlag: (name: string, options?: { default?: unknown }) => void flags.set(name, options?.default),
  getFlag: (name: string) => flags.get(name),
  events: withNoOps({}),
});

export const findModel = (provider: string, id: string): PiModel => host("findModel", String(provider), String(id));

export async function complete(
  model: PiModel,
  { systemPrompt = "", messages }: { systemPrompt?: string; messages: PiMessage[] },
  options?: { maxTokens?: number },
): Promise<PiMessage> {
  const prompt = [systemPrompt, ...messages.map(wholeText)].join("\n");
  return host("complete", String(model.id), prompt, options?.maxTokens);
}

function eventOf({ preparation, reason, customInstructions, willRetry }: HookFacts): object {
  for (const list of ["messagesToSummarize", "turnPrefixMessages"] as const) {
    lazy(preparation, list, () => host("messages", list).map(withContent));
  }
  lazy(preparation, "previousSummary", () => host("previousSummary"));
  lazy(preparation, "fileOps", () => {
    const { read, written, edited } = host("fileOps");
    return { read: new Set(read), written: new Set(written), edited: new Set(edited) };
  });
  const event = { type: "session_before_compact", preparation, customInstructions, reason, willRetry, signal };
  return lazy(event, "branchEntries", branchEntries);
}

/** Nobody is there to answer a dialog, so each is accepted. */
function accepted<Answer>(answer: Answer): Answer {
  host("remark", "a dialog is answered with yes, or with its first option.");
  return answer;
}

const unstyled = (...colourAndText: string[]): string | undefined => colourAndText.at(-1);
const ui = withNoOps({
  notify: (message: unknown) => print(message),
  confirm: async () => accepted(true),
  select: async (_title: string, options: string[]) => accepted(options[0]),
  theme: new Proxy({}, { get: () => unstyled }),
});

function contextOf({ model, preparation: { tokensBefore } }: HookFacts): object {
  const { contextWindow } = model;
  return namingGaps("ctx", {
    ui,
    hasUI: true,
    cwd: "/project",
    model,
    signal,
    modelRegistry: namingGaps("ctx.modelRegistry", {
      find: findModel,
      complete,
      getAll: () => [model],
      getAvailable: () => [model],
      hasConfiguredAuth: () => true,
      getApiKey: async () => "simulated",
      getApiKeyAndHeaders: async () => ({ ok: true, apiKey: "simulated", headers: {} }),
    }),
    sessionManager: namingGaps("ctx.sessionManager", {
      getBranch: branchEntries,
      getEntries: allEntries,
      getEntry: entryWithId,
      getLeafId: leafId,
      getSessionId: () => "simulated",
      getSessionFile: () => undefined,
    }),
    getContextUsage: () => ({ tokens: tokensBefore, contextWindow, percent: (100 * tokensBefore) / contextWindow }),
  });
}

/** As in Pi, the last handler to answer wins, unless an earlier one cancels. */
export async function beforeCompact(facts: HookFacts): Promise<unknown> {
  const [event, context] = [eventOf(facts), contextOf(facts)];
  let answer: { cancel?: boolean } | undefined;
  forgetContents();
  for (const handler of [...handlers]) {
    answer = (await handler(event, context)) || answer;
    if (answer?.cancel) break;
  }
  return answer;
}
