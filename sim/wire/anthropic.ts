import type { Usage } from "../engine/provider/prices.ts";
import type { Fields } from "../logs/values.ts";
import { asAmount, asFields, asJsonText, asList, asText, valueAt } from "../logs/values.ts";
import { quote } from "../settings/names.ts";
import type { Block, Protocol } from "./protocol.ts";
import { definitionsOf, events, insist, json, markOf, Refusal, refuseServerState, textIn } from "./protocol.ts";

// Anthropic's Messages API.

const MOST_BREAKPOINTS = 4;
/** Claude Code's first system block changes with every request, and the provider leaves it out of the prompt. */
const BILLING_HEADER = "x-anthropic-billing-header:";

const partsOf = (content: unknown): Fields[] =>
  typeof content === "string" ? [{ type: "text", text: content }] : asList(content).map(asFields);

function blocksOf(message: unknown, index: number): Block[] {
  const { role, content } = asFields(message);
  const where = `messages[${index}]`;
  const parts = partsOf(content);
  insist(
    role === "user" || role === "assistant" || role === "system",
    `messages.${index}.role: Unexpected role ${quote(role)}`,
  );
  insist(parts.length > 0 && content !== "", `messages.${index}: all messages must have non-empty content`);
  insist(!parts.some(({ type, text }) => type === "text" && !text), "messages: text content blocks must be non-empty");
  if (role === "assistant") {
    const isCall = ({ type }: Fields): boolean => type === "tool_use";
    const calls = parts
      .filter(isCall)
      .map(({ id, name, input }) => ({ id: asText(id), name: asText(name), arguments: asJsonText(input) }));
    // SDKs merge a summary in the assistant's role with the answer that follows it.
    const texts = parts.filter((part) => !isCall(part)).map((part) => textIn([part]));
    const earlier = texts.slice(0, -1).map((text): Block => ({ where, role, text }));
    const mark = markOf(parts.findLast((part) => part.cache_control)?.cache_control);
    return [...earlier, { where, role, text: texts.at(-1) ?? "", calls, mark }];
  }
  return parts.map(({ cache_control: control, ...part }): Block => {
    if (part.type !== "tool_result") return { where, role: "user", text: textIn([part]), mark: markOf(control) };
    const inner = asList(part.content).findLast((each) => asFields(each).cache_control);
    const mark = markOf(control ?? asFields(inner).cache_control);
    return { where, role: "tool", text: textIn(part.content), answers: asText(part.tool_use_id), mark };
  });
}

const usageOf = ({ input, cacheRead, cacheWrite, output }: Usage) => ({
  input_tokens: input,
  cache_read_input_tokens: cacheRead,
  cache_creation_input_tokens: cacheWrite,
  output_tokens: output,
});

const ERROR_TYPES: Record<number, string> = { 404: "not_found_error", 413: "request_too_large" };

export const anthropic: Protocol = {
  read(body, path) {
    const { model, messages, max_tokens: maxTokens } = body;
    insist(typeof model === "string", "model: Field required");
    insist(asList(messages).length > 0, "messages: at least one message is required");
    insist(asAmount(maxTokens) || path.includes("count_tokens"), "max_tokens: Field required");
    refuseServerState(body, ["container", "thread"]);
    // No thinking is ever sent, so clearing it is the one edit that changes nothing.
    const edit = asList(valueAt(body, "context_management.edits"))
      .map((each) => asText(asFields(each).type))
      .find((type) => !type.startsWith("clear_thinking"));
    if (edit !== undefined)
      throw new Refusal(
        "unsupported",
        `Cutpoint does not edit the context on the server (${edit}). The policies anthropic-compact and anthropic-clear-tools simulate that.`,
      );
    const system = partsOf(body.system)
      .map(
        ({ text, cache_control: control }, index): Block => ({
          where: `system[${index}]`,
          role: "system",
          text: asText(text),
          mark: markOf(control),
        }),
      )
      .filter(({ text }) => !text.startsWith(BILLING_HEADER));
    const blocks = [...definitionsOf(asList(body.tools)), ...system, ...asList(messages).flatMap(blocksOf)];
    const last = blocks[blocks.length - 1];
    last.mark ??= markOf(body.cache_control);
    const marks = blocks.filter(({ mark }) => mark).length;
    insist(
      marks <= MOST_BREAKPOINTS,
      `A maximum of ${MOST_BREAKPOINTS} blocks with cache_control may be provided. Found ${marks}.`,
    );
    const tools = valueAt(body, "tool_choice.type") === "none" ? [] : asList(body.tools).map(asFields);
    return {
      model: asText(model),
      blocks,
      tools: tools.map(({ name, input_schema: schema }) => ({ name: asText(name), parameters: asFields(schema) })),
      maxTokens: asAmount(maxTokens),
      caches: null,
      wants: valueAt(body, "output_config.format") ? "json" : undefined,
    };
  },

  write({ id, text, calls, usage }, { model }, { stream }) {
    const content: Fields[] = [
      ...(text ? [{ type: "text", text }] : []),
      ...calls.map((call) => ({ type: "tool_use", id: call.id, name: call.name, input: JSON.parse(call.arguments) })),
    ];
    const stop = { stop_reason: calls.length > 0 ? "tool_use" : "end_turn", stop_sequence: null };
    const message = {
      id: `msg_${id}`,
      type: "message",
      role: "assistant",
      model,
      content,
      ...stop,
      usage: usageOf(usage),
    };
    if (!stream) return json(message);
    return events([
      {
        type: "message_start",
        message: { ...message, content: [], stop_reason: null, usage: usageOf({ ...usage, output: 1 }) },
      },
      ...content.flatMap((block, index) => {
        const [empty, delta] =
          block.type === "text"
            ? [{ text: "" }, { type: "text_delta", text }]
            : [{ input: {} }, { type: "input_json_delta", partial_json: JSON.stringify(block.input) }];
        return [
          { type: "content_block_start", index, content_block: { ...block, ...empty } },
          { type: "content_block_delta", index, delta },
          { type: "content_block_stop", index },
        ];
      }),
      { type: "message_delta", delta: stop, usage: usageOf(usage) },
      { type: "message_stop" },
    ]);
  },

  refuse: ({ status, message }) =>
    json({ type: "error", error: { type: ERROR_TYPES[status] ?? "invalid_request_error", message } }, status),
  counted: (tokens) => ({ input_tokens: tokens }),
  tooLong: (tokens, limit) => `prompt is too long: ${tokens} tokens > ${limit} maximum`,
  unpaired: (kind, where, id) =>
    kind === "orphaned-tool-result"
      ? `${where}: unexpected \`tool_use_id\` found in \`tool_result\` blocks: ${id}. Its \`tool_use\` is not in the previous message.`
      : `${where}: \`tool_use\` ids were found without \`tool_result\` blocks immediately after: ${id}.`,
};
