import { promptOf } from "../logs/replay.ts";
import { asAmount, asFields, asJsonText, asList, asText, valueAt } from "../logs/values.ts";
import type { Block, Protocol, WireCall } from "./protocol.ts";
import { definitionsOf, events, insist, json, refuseServerState, textIn } from "./protocol.ts";

// Google's generateContent. Its calls need have no ids, so a response answers the call in the same place.

/** A tool's words, which a program wraps in an object under a name of its own choosing. */
function resultIn(response: unknown): string {
  const values = Object.values(asFields(response));
  return values.length === 1 && typeof values[0] === "string" ? values[0] : asJsonText(response);
}

function blocksOf(contents: readonly unknown[]): Block[] {
  let open: WireCall[] = [];
  const blocks: Block[] = [];
  for (const [index, content] of contents.entries()) {
    const { role = "user", parts: given } = asFields(content);
    const where = `messages[${index}]`;
    const parts = asList(given).map(asFields);
    insist(parts.length > 0, `contents[${index}].parts: contents.parts must not be empty.`);
    insist(["user", "model", "function"].includes(asText(role)), "Please use a valid role: user, model.");
    if (role !== "model") {
      for (const part of parts) {
        const { name, response } = asFields(part.functionResponse);
        if (!part.functionResponse) blocks.push({ where, role: "user", text: textIn([part]) });
        else blocks.push({ where, role: "tool", text: resultIn(response), answers: open.shift()?.id ?? asText(name) });
      }
      continue;
    }
    const calls = parts
      .filter((part) => part.functionCall)
      .map(({ functionCall: call }) => asFields(call))
      .map(({ name, args }) => ({ id: asJsonText(args), name: asText(name), arguments: asJsonText(args) }));
    open = [...calls];
    blocks.push({ where, role: "assistant", text: textIn(parts.filter((part) => !part.functionCall)), calls });
  }
  return blocks;
}

export const gemini: Protocol = {
  read(given, path) {
    const body = asFields(given.generateContentRequest ?? given);
    refuseServerState(body, ["cachedContent", "cached_content"]);
    const contents = [body.contents ?? []].flat();
    insist(contents.length > 0, "contents is not specified");
    const declared = asList(body.tools).flatMap((tool) =>
      asList(asFields(tool).functionDeclarations ?? asFields(tool).function_declarations),
    );
    const system = asList(asFields(body.systemInstruction ?? body.system_instruction).parts).map(
      (part, index): Block => ({ where: `system[${index}]`, role: "system", text: textIn([part]) }),
    );
    const tools = valueAt(body, "toolConfig.functionCallingConfig.mode") === "NONE" ? [] : declared.map(asFields);
    return {
      model: /models\/([^:/]+):/.exec(path)?.[1] ?? "",
      blocks: [...definitionsOf(declared), ...system, ...blocksOf(contents)],
      tools: tools.map((tool) => ({
        name: asText(tool.name),
        parameters: asFields(tool.parameters ?? tool.parametersJsonSchema),
      })),
      maxTokens: asAmount(valueAt(body, "generationConfig.maxOutputTokens")),
      caches: "short",
      wants: valueAt(body, "generationConfig.responseMimeType") === "application/json" ? "json" : undefined,
    };
  },

  write({ id, text, calls, usage }, { model }, _body, path) {
    const called = calls.map((call) => ({
      functionCall: { id: call.id, name: call.name, args: JSON.parse(call.arguments) },
    }));
    const response = {
      candidates: [
        { content: { role: "model", parts: [...(text ? [{ text }] : []), ...called] }, finishReason: "STOP", index: 0 },
      ],
      usageMetadata: {
        promptTokenCount: promptOf(usage),
        cachedContentTokenCount: usage.cacheRead,
        candidatesTokenCount: usage.output,
        totalTokenCount: promptOf(usage) + usage.output,
      },
      modelVersion: model,
      responseId: id,
    };
    if (!path.includes(":stream")) return json(response);
    return path.includes("alt=sse") ? events([response]) : json([response]);
  },

  refuse: ({ status, message }) =>
    json({ error: { code: status, message, status: status === 404 ? "NOT_FOUND" : "INVALID_ARGUMENT" } }, status),
  counted: (tokens) => ({ totalTokens: tokens }),
  tooLong: (tokens, limit) =>
    `The input token count (${tokens}) exceeds the maximum number of tokens allowed (${limit}).`,
  unpaired: (kind, where) =>
    kind === "orphaned-tool-result"
      ? `${where}: Please ensure that function response turn comes immediately after a function call turn.`
      : `${where}: Please ensure that the number of function response parts is equal to the number of function call parts.`,
};
