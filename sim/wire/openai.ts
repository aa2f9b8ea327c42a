import type { CacheSettings } from "../engine/provider/model.ts";
import { promptOf } from "../logs/replay.ts";
import type { Fields } from "../logs/values.ts";
import { asAmount, asFields, asJsonText, asList, asText, valueAt } from "../logs/values.ts";
import { quote } from "../settings/names.ts";
import type { Block, Protocol, WirePrompt, WireResponse } from "./protocol.ts";
import {
  definitionsOf,
  events,
  insist,
  json,
  Refusal,
  refuseServerState,
  textIn,
  withLeadingSystem,
} from "./protocol.ts";

// OpenAI's two formats: Chat Completions and Responses.

const retentionOf = (body: Fields): CacheSettings["retention"] =>
  body.prompt_cache_retention === "24h" ? "long" : "short";

const errorOf = ({ kind, message }: Refusal) => ({
  message,
  type: "invalid_request_error",
  param: null,
  code: kind === "overflow" ? "context_length_exceeded" : null,
});

function roleOf(role: unknown, where: string): Block["role"] {
  insist(
    ["system", "developer", "user", "assistant", "tool"].includes(asText(role)),
    `Invalid value for ${where}.role: ${quote(role)}.`,
  );
  return role === "developer" ? "system" : (role as Block["role"]);
}

/** A user's parts are kept apart, since an agent may put notes of its own beside the user's words. */
function spoken(where: string, role: Block["role"], content: unknown): Block[] {
  const parts = role === "user" && Array.isArray(content) ? content.map((part) => [part]) : [content];
  return parts.map((part) => ({ where, role, text: textIn(part) }));
}

const isJson = (type: unknown): WirePrompt["wants"] => (asText(type).startsWith("json") ? "json" : undefined);

export const chatCompletions: Protocol = {
  read(body) {
    insist(typeof body.model === "string", "you must provide a model parameter");
    insist(asList(body.messages).length > 0, "Invalid 'messages': expected an array with at least one message.");
    const messages = asList(body.messages).flatMap((message, index): Block[] => {
      const { role: given, content, tool_calls: list, tool_call_id: id } = asFields(message);
      const where = `messages[${index}]`;
      const role = roleOf(given, where);
      const calls = asList(list).map((call) => ({
        id: asText(asFields(call).id),
        name: asText(valueAt(call, "function.name")),
        arguments: asText(valueAt(call, "function.arguments")),
      }));
      return spoken(where, role, content).map((block) => ({
        ...block,
        calls,
        answers: role === "tool" ? asText(id) : undefined,
      }));
    });
    const tools =
      body.tool_choice === "none" ? [] : asList(body.tools).map((tool) => asFields(asFields(tool).function));
    return {
      model: asText(body.model),
      blocks: [...definitionsOf(asList(body.tools)), ...withLeadingSystem(messages)],
      tools: tools.map(({ name, parameters }) => ({ name: asText(name), parameters: asFields(parameters) })),
      maxTokens: asAmount(body.max_completion_tokens ?? body.max_tokens),
      caches: retentionOf(body),
      wants: isJson(valueAt(body, "response_format.type")),
    };
  },

  write({ id, text, calls, usage: used }, { model }, body) {
    const list = calls.map((call) => ({
      id: call.id,
      type: "function",
      function: { name: call.name, arguments: call.arguments },
    }));
    const message = { role: "assistant", content: text || null, ...(list.length > 0 && { tool_calls: list }) };
    const finish = list.length > 0 ? "tool_calls" : "stop";
    const usage = {
      prompt_tokens: promptOf(used),
      completion_tokens: used.output,
      total_tokens: promptOf(used) + used.output,
      prompt_tokens_details: { cached_tokens: used.cacheRead, cache_write_tokens: used.cacheWrite },
    };
    const head = { id: `chatcmpl-${id}`, object: "chat.completion", created: 1, model };
    if (!body.stream)
      return json({
        ...head,
        choices: [{ index: 0, message: { ...message, refusal: null }, finish_reason: finish, logprobs: null }],
        usage,
      });
    const chunk = (choices: object[], more = {}) => ({ ...head, object: "chat.completion.chunk", choices, ...more });
    const delta = {
      ...message,
      ...(list.length > 0 && { tool_calls: list.map((call, index) => ({ index, ...call })) }),
    };
    const chunks = [
      chunk([{ index: 0, delta, finish_reason: null }]),
      chunk([{ index: 0, delta: {}, finish_reason: finish }]),
    ];
    if (valueAt(body, "stream_options.include_usage")) chunks.push(chunk([], { usage }));
    return events(chunks, "data: [DONE]\n\n");
  },

  refuse: (refusal) => json({ error: errorOf(refusal) }, refusal.status),
  counted: (tokens) => ({ object: "response.input_tokens", input_tokens: tokens }),
  tooLong: (tokens, limit) =>
    `This model's maximum context length is ${limit} tokens. However, your messages resulted in ${tokens} tokens.`,
  unpaired: (kind, where, id) =>
    kind === "orphaned-tool-result"
      ? `${where}: messages with role 'tool' must be a response to a preceding message with 'tool_calls' (${id}).`
      : `${where}: an assistant message with 'tool_calls' must be followed by tool messages responding to each 'tool_call_id' (${id}).`,
};

/** An answer's text and calls are items of their own, and become one block. */
function blocksOfItems(items: readonly Fields[]): Block[] {
  const blocks: Block[] = [];
  for (const [index, item] of items.entries()) {
    const where = `messages[${index}]`;
    const type = asText(item.type);
    const last = blocks.at(-1);
    if (type === "item_reference" || (!type && !item.role && item.id))
      refuseServerState({ item_reference: true }, ["item_reference"]);
    if (item.tools || type === "reasoning" || type === "compaction_trigger") continue;
    if (type.endsWith("_call")) {
      const call = {
        id: asText(item.call_id),
        name: asText(item.name),
        arguments: asJsonText(item.arguments ?? item.input),
      };
      if (last?.role === "assistant") last.calls = [...(last.calls ?? []), call];
      else blocks.push({ where, role: "assistant", text: "", calls: [call] });
    } else if (type.endsWith("_call_output"))
      blocks.push({ where, role: "tool", text: textIn(item.output), answers: asText(item.call_id) });
    else if (type === "compaction") blocks.push({ where, role: "user", text: asText(item.encrypted_content) });
    else if (type && type !== "message") blocks.push({ where, role: "system", text: asJsonText(item) });
    else if (item.role === "assistant" && last?.calls) last.text += textIn(item.content);
    else blocks.push(...spoken(where, roleOf(item.role, where), item.content));
  }
  return blocks;
}

/** The events of one output item, from empty to whole. */
function eventsOf(item: Fields, index: number): Fields[] {
  const at = { item_id: item.id, output_index: index };
  const [part] = asList(item.content).map(asFields);
  const inner = { ...at, content_index: 0 };
  const empty = part ? { content: [] } : item.arguments ? { arguments: "" } : {};
  const filling = part
    ? [
        { type: "response.content_part.added", ...inner, part: { ...part, text: "" } },
        { type: "response.output_text.delta", ...inner, delta: part.text, logprobs: [] },
        { type: "response.output_text.done", ...inner, text: part.text, logprobs: [] },
        { type: "response.content_part.done", ...inner, part },
      ]
    : [
        { type: "response.function_call_arguments.delta", ...at, delta: item.arguments },
        { type: "response.function_call_arguments.done", ...at, name: item.name, arguments: item.arguments },
      ].filter(() => item.arguments);
  return [
    { type: "response.output_item.added", output_index: index, item: { ...item, ...empty, status: "in_progress" } },
    ...filling,
    { type: "response.output_item.done", output_index: index, item },
  ];
}

const numbered = (list: Fields[]): WireResponse =>
  events(list.map((event, place) => ({ ...event, sequence_number: place })));

export const responses: Protocol = {
  ...chatCompletions,

  read(body, path) {
    insist(typeof body.model === "string", "Missing required parameter: 'model'.");
    refuseServerState(body, ["previous_response_id", "conversation", "background", "prompt"]);
    if (asList(body.context_management).length > 0)
      throw new Refusal(
        "unsupported",
        "Cutpoint does not compact on the server by itself. The policy openai-compact simulates that.",
      );
    const items =
      typeof body.input === "string" ? [{ role: "user", content: body.input }] : asList(body.input).map(asFields);
    insist(items.length > 0, "Missing required parameter: 'input'.");
    const definitions = [...asList(body.tools), ...items.flatMap((item) => asList(item.tools))];
    const tools =
      body.tool_choice === "none" ? [] : definitions.flatMap((tool) => asFields(tool).tools ?? tool).map(asFields);
    const instructions: Block[] = body.instructions
      ? [{ where: "", role: "system", text: textIn(body.instructions) }]
      : [];
    const compacts = path.includes("/compact") || items[items.length - 1].type === "compaction_trigger";
    return {
      model: asText(body.model),
      blocks: [...definitionsOf(definitions), ...withLeadingSystem([...instructions, ...blocksOfItems(items)])],
      tools: tools.map(({ type, name, parameters }) => ({
        name: asText(name),
        parameters: type === "custom" ? null : asFields(parameters),
      })),
      maxTokens: asAmount(body.max_output_tokens),
      caches: retentionOf(body),
      wants: compacts ? "compaction" : isJson(valueAt(body, "text.format.type")),
    };
  },

  write({ id, text, calls, usage: used }, { model, wants, tools }, body, path) {
    const said =
      wants === "compaction"
        ? { type: "compaction", id: `cmp_${id}`, encrypted_content: text }
        : {
            type: "message",
            id: `msg_${id}`,
            role: "assistant",
            content: [{ type: "output_text", text, annotations: [], logprobs: [] }],
          };
    const called = calls.map(({ id: callId, name, arguments: given }) => ({
      ...(tools.find((tool) => tool.name === name)?.parameters === null
        ? { type: "custom_tool_call", input: given }
        : { type: "function_call", arguments: given }),
      id: `fc_${callId}`,
      call_id: callId,
      name,
    }));
    const output = [...(text ? [said] : []), ...called].map((item) => ({ ...item, status: "completed" }));
    const usage = {
      input_tokens: promptOf(used),
      input_tokens_details: { cached_tokens: used.cacheRead, cache_write_tokens: used.cacheWrite },
      output_tokens: used.output,
      output_tokens_details: { reasoning_tokens: 0 },
      total_tokens: promptOf(used) + used.output,
    };
    const object = path.includes("/compact") ? "response.compaction" : "response";
    const settings = {
      parallel_tool_calls: true,
      tool_choice: "auto",
      tools: [],
      error: null,
      incomplete_details: null,
    };
    const response = {
      id: `resp_${id}`,
      object,
      created_at: 1,
      model,
      status: "completed",
      output,
      usage,
      ...settings,
    };
    if (!body.stream) return json(response);
    return numbered([
      { type: "response.created", response: { ...response, status: "in_progress", output: [], usage: null } },
      ...output.flatMap(eventsOf),
      { type: "response.completed", response },
    ]);
  },

  // A stream has begun by the time that the prompt is counted.
  refuse(refusal, body) {
    const error = errorOf(refusal);
    if (!body.stream || refusal.kind !== "overflow") return json({ error }, refusal.status);
    const response = { id: "resp_failed", object: "response", created_at: 1, model: body.model, output: [] };
    return numbered([
      { type: "response.created", response: { ...response, status: "in_progress" } },
      { type: "error", error },
      { type: "response.failed", response: { ...response, status: "failed", error } },
    ]);
  },
  tooLong: (tokens, limit) =>
    `Your input exceeds the context window of this model: ${tokens} tokens, of at most ${limit}.`,
  unpaired: (kind, where, id) =>
    kind === "orphaned-tool-result"
      ? `No tool call found for function call output with call_id ${id} (${where}).`
      : `No tool output found for function call ${id} (${where}).`,
};
