import type { Unpaired } from "../engine/changes.ts";
import type { CacheSettings } from "../engine/provider/model.ts";
import type { Usage } from "../engine/provider/prices.ts";
import type { Fields } from "../logs/values.ts";
import { asFields, asJsonText, asText, isFields } from "../logs/values.ts";
import type { ChatMessage } from "../policy/trimmer/chat.ts";
// What the providers' wire formats have in common: a prompt comes in, and an answer or a refusal goes out.

export interface WireCall {
  id: string;
  name: string;
  /** JSON. */
  arguments: string;
}

/** A piece of a prompt that a cache either has or lacks. */
export interface Block {
  /** As the program would name it: "tools[2]", "system[0]" or "messages[14]". */
  where: string;
  role: "definition" | ChatMessage["role"];
  text: string;
  calls?: WireCall[];
  /** For a tool's result, the id of its call. */
  answers?: string;
  /** The lifetime that a cache breakpoint here asks for. */
  mark?: CacheSettings["retention"];
}

export interface Tool {
  name: string;
  /** A JSON schema; `null` for a tool that takes free text. */
  parameters: Fields | null;
}

export interface WirePrompt {
  model: string;
  /** In the cache's order: the tools' definitions, the system prompt, and the messages. */
  blocks: Block[];
  /** Those that may be called. */
  tools: Tool[];
  maxTokens: number | null;
  /** The lifetime where the provider chooses the breakpoints itself; `null` where only the request's own count. */
  caches: CacheSettings["retention"] | null;
  /** What the answer must be, where that is no plain text. */
  wants?: "json" | "compaction";
}

export interface Answer {
  /** Unique, since some frameworks merge messages by their ids. */
  id: string;
  text: string;
  calls: WireCall[];
  usage: Usage;
}

export interface WireRequest {
  method: string;
  /** With its query. */
  path: string;
  body: string;
  /** The header by which a program may say what it asks for. */
  purpose?: string;
}

export interface WireResponse {
  status: number;
  type: string;
  body: string;
}

/** A request that the real provider would refuse, or that only the real one could serve. */
export class Refusal extends Error {
  constructor(
    readonly kind: "malformed" | "unsupported" | "overflow" | Unpaired,
    message: string,
    readonly status = 400,
  ) {
    super(message);
  }
}

export interface Protocol {
  /** Throws a `Refusal`. */
  read(body: Fields, path: string): WirePrompt;
  write(answer: Answer, prompt: WirePrompt, body: Fields, path: string): WireResponse;
  refuse(refusal: Refusal, body: Fields): WireResponse;
  counted(tokens: number): object;
  /** In the provider's own words, which programs look for. */
  tooLong(tokens: number, limit: number): string;
  unpaired(kind: Unpaired, where: string, id: string): string;
}

export const json = (value: unknown, status = 200): WireResponse => ({
  status,
  type: "application/json",
  body: JSON.stringify(value),
});

/** Server-sent events, each named after its type if it has one. */
export function events(list: readonly Fields[], end = ""): WireResponse {
  const each = list.map((event) => `${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`);
  return { status: 200, type: "text/event-stream", body: each.join("") + end };
}

export function insist(holds: unknown, message: string): void {
  if (!holds) throw new Refusal("malformed", message);
}

export function refuseServerState(body: Fields, names: readonly string[]): void {
  const used = names.find((name) => body[name]);
  if (used)
    throw new Refusal(
      "unsupported",
      `Cutpoint keeps no state on the server, so it cannot serve ${used}. Send the whole history.`,
    );
}

/** A string, or the texts of a list of parts. What is no text counts as its JSON. */
export function textIn(content: unknown): string {
  if (!Array.isArray(content)) return asText(content);
  return content.map((part) => (typeof asFields(part).text === "string" ? part.text : asJsonText(part))).join("");
}

export const definitionsOf = (tools: readonly unknown[]): Block[] =>
  tools.map((tool, index) => {
    const { cache_control: control, ...definition } = asFields(tool);
    return { where: `tools[${index}]`, role: "definition", text: asJsonText(definition), mark: markOf(control) };
  });

export const markOf = (control: unknown): Block["mark"] =>
  isFields(control) ? (control.ttl === "1h" ? "long" : "short") : undefined;

/** OpenAI's formats have the system prompt among the messages. One that comes later is a note like any other. */
export function withLeadingSystem(blocks: readonly Block[]): Block[] {
  const count = blocks.findIndex(({ role }) => role !== "system");
  return blocks.map((block, index) => {
    if (count < 0 || index < count) return { ...block, where: `system[${index}]` };
    return block.role === "system" ? { ...block, role: "user" } : block;
  });
}

/** Every call must have its result before anything else follows, and every result its call. */
export function unpairedRefusal({ blocks }: WirePrompt, protocol: Protocol): Refusal | null {
  let open: string[] = [];
  let asked = "";
  const refusal = (kind: Unpaired, where: string, id: string) => new Refusal(kind, protocol.unpaired(kind, where, id));
  for (const { where, calls = [], answers } of blocks) {
    if (answers !== undefined) {
      if (!open.includes(answers)) return refusal("orphaned-tool-result", where, answers);
      open.splice(open.indexOf(answers), 1);
    } else if (open.length > 0) break;
    else [open, asked] = [calls.map(({ id }) => id), where];
  }
  return open.length > 0 ? refusal("unanswered-tool-call", asked, open[0]) : null;
}

export const systemOf = ({ blocks }: WirePrompt): string =>
  blocks.flatMap(({ role, text }) => (role === "system" ? text : [])).join("\n");
