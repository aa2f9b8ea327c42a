import type { Conversation, RoleName } from "../conversation/conversation.ts";
import { emptyColumns, Kind, ROLE_NAMES, withColumns } from "../conversation/conversation.ts";
import { wholeSession } from "../engine/context.ts";
import { Ledger } from "../engine/ledger.ts";
import { Live } from "../engine/live.ts";
import { estimateOf } from "../engine/measures.ts";
import { NO_CAP } from "../engine/messages.ts";
import type { View } from "../engine/policy.ts";
import { cacheParams, modelParams } from "../engine/provider/model.ts";
import { Provider } from "../engine/provider/provider.ts";
import { SessionFile } from "../engine/session.ts";
import { tapeOf } from "../engine/tape.ts";
import { unknownName } from "../settings/names.ts";
import { defaultsOf } from "../settings/param.ts";

/** A message by its size. Either count is taken from the other, at four characters a token. */
export interface SketchedMessage {
  role: RoleName;
  tokens?: number;
  chars?: number;
  /** For a result. */
  tool?: string;
}

export interface ViewOptions {
  window?: number;
  systemTokens?: number;
}

/** What the blocks of a composed policy are told beside the view. Spread the view to change one. */
interface BlockFacts {
  tokens: number;
  point: "beforeRequest";
  reason: "threshold";
  head: number;
  excess: number;
  quote(): null;
}

const KINDS = { user: Kind.Typed, assistant: Kind.Answer, toolResult: Kind.Output };

/** The view of a few messages, to try a policy or any of its blocks without the engine. */
export function viewOf(messages: readonly SketchedMessage[], options: ViewOptions = {}): View & BlockFacts {
  const { window = modelParams.window.default, systemTokens = 0 } = options;
  const model = { name: "sketch", ...defaultsOf(modelParams), window, limit: window };
  const conversation = conversationFrom(messages, systemTokens);
  const tape = tapeOf(conversation, NO_CAP, model);
  const session = new SessionFile(tape);
  if (messages.length > 0) session.append(tape, 0, messages.length);
  const live = new Live(new Ledger(session, model), wholeSession(model));
  const provider = new Provider(model, defaultsOf(cacheParams), systemTokens, "first");
  const { promptTokens } = live;
  return {
    live,
    promptTokens,
    model,
    window,
    at: messages.length - 1,
    time: 0,
    midTurn: messages.at(-1)?.role !== "assistant",
    requests: messages.filter(({ role }) => role === "assistant").length,
    compactions: 0,
    reported: null,
    busySeconds: 0,
    prices: provider.prices.at(promptTokens),
    price: (calls, by) => provider.price(calls, by, 0, 0),
    noteReading: () => {},
    noteLack: () => {},
    tokens: promptTokens,
    point: "beforeRequest",
    reason: "threshold",
    head: 0,
    excess: 0,
    quote: () => null,
  };
}

function conversationFrom(messages: readonly SketchedMessage[], systemTokens: number): Conversation {
  const columns = emptyColumns(messages.length);
  const tools = [...new Set(["", ...messages.map(({ tool = "" }) => tool)])];
  let caller = 0;
  messages.forEach(({ role, chars, tokens, tool = "" }, at) => {
    if (!Object.hasOwn(KINDS, role)) throw unknownName("role", String(role), ROLE_NAMES, `messages[${at}]`);
    columns.kind[at] = KINDS[role];
    columns.tokens[at] = tokens ?? estimateOf(chars ?? 0);
    columns.chars[at] = chars ?? 4 * columns.tokens[at];
    columns.tool[at] = tools.indexOf(tool);
    if (role === "toolResult") columns.toolCalls[caller]++;
    else caller = at;
  });
  const system = { chars: 4 * systemTokens, tokens: systemTokens };
  const rest = { recorded: true, tools, files: [""], facts: [], events: [] };
  return withColumns(columns, { length: messages.length, system, text: { type: "none" }, ...rest });
}
