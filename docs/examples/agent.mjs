import OpenAI from "openai";

const openai = new OpenAI();
const cutpoint = async (path, body) =>
  (await fetch(process.env.CUTPOINT_URL + path, body && { method: "POST", body })).text();
const tools = [{ type: "function", function: { name: "bash", parameters: { type: "object" } } }];
const messages = [{ role: "system", content: "You are a coding agent." }];
for (let content = await cutpoint("/next"); content; content = await cutpoint("/next")) {
  messages.push({ role: "user", content });
  while (messages.at(-1).role !== "assistant") {
    const [{ message }] = (await openai.chat.completions.create({ model: "gpt-5.5", tools, messages })).choices;
    messages.push(message);
    for (const call of message.tool_calls ?? [])
      messages.push({ role: "tool", tool_call_id: call.id, content: await cutpoint("/tool", call.function.arguments) });
  }
}
