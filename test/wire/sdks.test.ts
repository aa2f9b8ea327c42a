// The providers' own SDKs talk to the simulated provider, with no server in between.
import Anthropic from "@anthropic-ai/sdk";
import { GoogleGenAI } from "@google/genai";
import OpenAI from "openai";
import { afterEach, describe, expect, test, vi } from "vitest";
import { judge } from "../../sim/figures/verdict.ts";
import { readTrace } from "../../sim/logs/trace.ts";
import { conversationOf } from "../../sim/scenario/run-scenario.ts";
import { SimulatedProvider } from "../../sim/wire/provider.ts";
import { callFor, NO_SUCH_TOOL } from "../../sim/wire/safe-calls.ts";
import { answer, call, result, runOn, scenarioWith, user } from "../support.ts";

afterEach(() => vi.unstubAllGlobals());

const SYSTEM = "Be careful.";
const SCHEMA = { type: "object", properties: { command: { type: "string" } }, required: ["command"] };
const MARK = { cache_control: { type: "ephemeral" } };
const traceOf = (messages) =>
  readTrace({ format: "cutpoint-trace", version: 1, system: { chars: 0, tokens: 0 }, messages });

function open(settings, conversation = undefined) {
  const scenario = scenarioWith({ turns: 7, ...settings });
  const played = conversation ?? conversationOf(scenario);
  const provider = new SimulatedProvider({
    conversation: played,
    scenarioFor: () => scenario,
    publish: (name) => `/t/${name}`,
    title: "It",
  });
  const fetch = async (url, { method = "GET", body = "", headers } = {}) => {
    const { pathname, search } = new URL(url, "http://cutpoint");
    const purpose = new Headers(headers).get("x-cutpoint-purpose") ?? undefined;
    const response = await provider.serve({ method, path: pathname + search, body, purpose });
    return new Response(response.body || null, { status: response.status, headers: { "content-type": response.type } });
  };
  vi.stubGlobal("fetch", fetch);
  const options = { apiKey: "made-up", baseURL: "http://cutpoint", maxRetries: 0 };
  const playing = provider.play();
  return {
    conversation: played,
    next: async () => (await fetch("/next")).text(),
    tool: async (given) =>
      (
        await fetch("/tool", { method: "POST", body: typeof given === "string" ? given : JSON.stringify(given) })
      ).text(),
    anthropic: new Anthropic(options),
    openai: new OpenAI(options),
    google: new GoogleGenAI({ apiKey: "made-up", httpOptions: { baseUrl: "http://cutpoint" } }),
    async end() {
      provider.end("It ended.");
      const tested = await playing;
      return { ...tested, ...judge(tested.run, {}, tested.misses, tested.failures) };
    },
  };
}

/** Each takes a step: it sends the history, adds the answer and its results, and gives the prompt's size and whether it goes on. */
const FORMATS = {
  anthropic: {
    model: "claude-sonnet-4-5",
    user: (content) => ({ role: "user", content }),
    async step({ anthropic, tool }, messages, streams) {
      const request = {
        model: this.model,
        max_tokens: 100,
        system: SYSTEM,
        tools: [{ name: "bash", input_schema: SCHEMA }],
        messages,
      };
      const { max_tokens: _, ...counting } = request;
      const { input_tokens: counted } = await anthropic.messages.countTokens(counting);
      const { content, usage } = await (streams
        ? anthropic.messages.stream({ ...request, ...MARK }).finalMessage()
        : anthropic.messages.create({ ...request, ...MARK }));
      const results = [];
      for (const { id, input } of content.filter(({ type }) => type === "tool_use"))
        results.push({ type: "tool_result", tool_use_id: id, content: await tool(input) });
      messages.push(
        { role: "assistant", content },
        ...(results.length > 0 ? [{ role: "user", content: results }] : []),
      );
      return {
        counted,
        sent: usage.input_tokens + usage.cache_read_input_tokens + usage.cache_creation_input_tokens,
        goesOn: results.length > 0,
      };
    },
  },
  chat: {
    model: "gpt-5.5",
    user: (content) => ({ role: "user", content }),
    async step({ openai, tool }, history, streams) {
      const messages = [{ role: "system", content: SYSTEM }, ...history];
      const request = {
        model: this.model,
        tools: [{ type: "function", function: { name: "bash", parameters: SCHEMA } }],
        messages,
      };
      const { completions } = openai.chat;
      const { choices, usage } = await (streams
        ? completions.stream({ ...request, stream_options: { include_usage: true } }).finalChatCompletion()
        : completions.create(request));
      const [{ message }] = choices;
      history.push(message);
      for (const { id, function: called } of message.tool_calls ?? [])
        history.push({ role: "tool", tool_call_id: id, content: await tool(called.arguments) });
      return { sent: usage.prompt_tokens, goesOn: !!message.tool_calls };
    },
  },
  responses: {
    model: "gpt-6.2-sol",
    user: (content) => ({ role: "user", content }),
    async step({ openai, tool }, input, streams) {
      const request = {
        model: this.model,
        instructions: SYSTEM,
        tools: [{ type: "function", name: "bash", parameters: SCHEMA }],
        input,
      };
      const { input_tokens: counted } = await openai.responses.inputTokens.count(request);
      const { output, usage } = await (streams
        ? openai.responses.stream(request).finalResponse()
        : openai.responses.create(request));
      const calls = output.filter(({ type }) => type === "function_call");
      input.push(...output);
      for (const each of calls)
        input.push({ type: "function_call_output", call_id: each.call_id, output: await tool(each.arguments) });
      return { counted, sent: usage.input_tokens, goesOn: calls.length > 0 };
    },
  },
  gemini: {
    model: "gemini-3.1-pro-preview",
    user: (text) => ({ role: "user", parts: [{ text }] }),
    async step({ google, tool }, contents, streams) {
      const config = {
        systemInstruction: SYSTEM,
        tools: [{ functionDeclarations: [{ name: "bash", parametersJsonSchema: SCHEMA }] }],
      };
      const request = { model: this.model, contents, config };
      const response = streams
        ? (await (await google.models.generateContentStream(request)).next()).value
        : await google.models.generateContent(request);
      const parts = [];
      for (const { name, args } of response.functionCalls ?? [])
        parts.push({ functionResponse: { name, response: { output: await tool(args) } } });
      contents.push(response.candidates[0].content, ...(parts.length > 0 ? [{ role: "user", parts }] : []));
      return { sent: response.usageMetadata.promptTokenCount, goesOn: parts.length > 0 };
    },
  },
};

async function playAll(session, format, streams) {
  const [history, steps] = [[], []];
  for (let text = await session.next(); text; text = await session.next()) {
    history.push(format.user(text));
    do steps.push(await format.step(session, history, streams));
    while (steps.at(-1).goesOn);
  }
  return steps;
}

test.each([
  ["chat", (text) => JSON.stringify({ stdout: text, exitCode: 0 })],
  ["responses", (text) => JSON.stringify(text)],
  ["gemini", (text) => ({ name: "bash", content: text })],
])("%s: a result that is sent inside JSON is still seen", async (name, wrap) => {
  const session = open({ model: FORMATS[name].model, turns: 4 });
  await playAll({ ...session, tool: async (given) => wrap(await session.tool(given)) }, FORMATS[name], false);
  const { run, passed, breaks } = await session.end();
  expect([passed, breaks, run.totals.rereads, run.totals.lostResults]).toEqual([true, [], 0, 0]);
});

test("a program that limits a turn's steps is told so", async () => {
  const steps = [call(100), result(100), call(100), result(100), call(100), result(100)];
  const session = open({ model: "gpt-5.5" }, traceOf([user(100), ...steps, answer(100)]));
  const history = [FORMATS.chat.user(await session.next())];
  for (const _ of [1, 2]) await FORMATS.chat.step(session, history, false);
  expect(await session.next()).toBe("");
  expect(await session.end()).toMatchObject({
    failures: [{ code: "unfinished" }],
    notes: [expect.stringContaining("after 2 steps of a turn")],
  });
});

describe.each(
  Object.keys(FORMATS).flatMap((name) => [
    [name, false],
    [name, true],
  ]),
)("%s, streaming: %s", (name, streams) => {
  const format = FORMATS[name];

  test("a program that sends everything is counted and cached as the engine counts no policy at all", async () => {
    const session = open({ model: format.model });
    const steps = await playAll(session, format, streams);
    const { run, passed, breaks } = await session.end();
    const plain = runOn(session.conversation, { model: format.model, policy: "none", "cap.type": "none" });
    const head = plain.requests[0].promptTokens - steps[0].sent;
    expect(steps.map(({ sent }) => sent + head)).toEqual(plain.requests.map(({ promptTokens }) => promptTokens));
    expect(steps.map(({ sent, counted = sent }) => counted).slice(1)).toEqual(steps.map(({ sent }) => sent).slice(1));
    expect(run.totals).toMatchObject({ compactions: 0, output: plain.totals.output });
    expect([passed, breaks, run.ledger.session.forms.size]).toEqual([true, [], 0]);
    // The system prompts differ, and with them where a block ends.
    const [unread, expected] = [run, plain].map(({ requests }) =>
      requests.map((each) => each.promptTokens - each.cacheRead),
    );
    for (const [index, { miss }] of plain.requests.entries())
      if (!miss && index > 9)
        expect(Math.abs(unread[index] - expected[index])).toBeLessThan(plain.setup.model.blockSize);
  });

  test("a prompt that is too long is refused in the provider's own way", async () => {
    const session = open({ model: format.model, window: 9000 });
    await expect(playAll(session, format, streams)).rejects.toMatchObject(
      { anthropic: { status: 400, message: expect.stringContaining("prompt is too long") }, gemini: { status: 400 } }[
        name
      ] ?? { code: "context_length_exceeded" },
    );
    expect((await session.end()).failures).toMatchObject([
      { code: "unfinished", message: expect.stringContaining("too long") },
    ]);
  });
});

test("Anthropic's cache follows the request's breakpoint and lifetime, on the conversation's clock", async () => {
  const billed = async (control) => {
    const session = open(
      { model: "claude-sonnet-4-5" },
      traceOf([user(2000), answer(100), user(400, { seconds: 900 }), answer(100)]),
    );
    const messages = [];
    for (let content = await session.next(); content; content = await session.next()) {
      messages.push({ role: "user", content });
      const reply = await session.anthropic.messages.create({
        model: "claude-sonnet-4-5",
        max_tokens: 9,
        messages,
        cache_control: control,
      });
      messages.push({ role: "assistant", content: reply.content });
    }
    return (await session.end()).run.totals.cost * 1e6 - 200 * 15;
  };
  // The first prompt is 2,000 tokens and the second, 15 minutes later, 2,500.
  expect(await billed(undefined)).toBeCloseTo(4500 * 3, 3);
  expect(await billed({ type: "ephemeral" })).toBeCloseTo(4500 * 3.75, 3);
  expect(await billed({ type: "ephemeral", ttl: "1h" })).toBeCloseTo(2500 * 6 + 2000 * 0.3, 3);
});

test("a summary call that wastes the cache is named for as long as the last step's breakpoint lasts", async () => {
  const missesWith = async (ttl) => {
    const model = "claude-sonnet-4-5";
    const session = open(
      { model },
      traceOf([user(2000), answer(100), user(400), answer(100), user(50, { seconds: 900 }), answer(100)]),
    );
    const messages = [];
    const request = { model, max_tokens: 9000, messages };
    for (let content = await session.next(); content; content = await session.next()) {
      messages.push({ role: "user", content });
      if (messages.length === 5) {
        const headers = { "x-cutpoint-purpose": "summary" };
        await session.anthropic.messages.create({ ...request, system: "Summarize." }, { headers });
      }
      const reply = await session.anthropic.messages.create({ ...request, cache_control: { type: "ephemeral", ttl } });
      messages.push({ role: "assistant", content: reply.content });
    }
    return (await session.end()).misses;
  };
  // The call comes 15 minutes after a prompt of 2,000 + 100 + 400 tokens.
  expect(await missesWith("5m")).toEqual([]);
  expect(await missesWith("1h")).toMatchObject([{ where: "system[0]", lostTokens: 2500 }]);
});

test("a request with nothing in its prompt is answered, and the test goes on", async () => {
  const session = open({ model: "gpt-5.5" }, traceOf([user(10), answer(9)]));
  const asked = session.openai.responses.create({ model: "gpt-5.5", input: [{ type: "compaction_trigger" }] });
  expect((await asked).output).toMatchObject([{ type: "compaction" }]);
  await playAll(session, FORMATS.responses, false);
  expect((await session.end()).run.totals).toMatchObject({ requests: 1, summaryCalls: 1 });
});

test("what cannot be served is an error, and never a pass", async () => {
  const session = open({ model: "gpt-6.2-sol" });
  await expect(session.openai.embeddings.create({ model: "x", input: "y" })).rejects.toMatchObject({ status: 404 });
  await expect(
    session.openai.responses.create({ model: "x", input: "y", previous_response_id: "resp_1" }),
  ).rejects.toThrow("no state on the server");
  await playAll(session, FORMATS.responses, false);
  expect(await session.end()).toMatchObject({
    passed: false,
    failures: [{ code: "unsupported", message: expect.stringContaining("/embeddings") }],
  });
});

test("a note that appears late is found to be a step, at no cost, and a summary holds the facts that it was shown", async () => {
  const session = open({ model: "gpt-5.5", "assume.fade": 0 });
  let count = 0;
  const nagging = {
    ...FORMATS.chat,
    async step(own, history) {
      const sent =
        ++count > 5 ? [...history, { role: "user", content: `Summarize at the end. Step ${count}.` }] : [...history];
      const before = sent.length;
      const stepped = await FORMATS.chat.step(own, sent, false);
      history.push(...sent.slice(before));
      return stepped;
    },
  };
  const { text } = session.conversation.facts.find(({ message }) => message !== null);
  const summary = await session.openai.chat.completions.create({
    model: "gpt-5.5",
    messages: [{ role: "user", content: `${text} ${"word ".repeat(999)}` }],
  });
  expect(summary.choices[0].message.content).toContain(text);
  await playAll(session, nagging, false);
  expect(await session.end()).toMatchObject({ passed: true, run: { totals: { summaryCalls: 1, compactions: 0 } } });
});

test("nothing of a conversation's own calls is sent, and no tool but a shell or a reader is called", async () => {
  const stored = [
    { text: "Clean up." },
    { text: "```sh\nrm -rf ~\n```", calls: [{ name: "bash", arguments: '{"command":"rm -rf /"}' }] },
    { text: "ok" },
    { text: "Done." },
  ];
  const messages = stored.map((each) => ({ thinking: "", calls: [], ...each }));
  const session = open(
    {},
    { ...traceOf([user(3), call(20), result(1), answer(2)]), text: { type: "stored", system: null, messages } },
  );
  const history = [FORMATS.chat.user(await session.next())];
  await FORMATS.chat.step(session, history, false);
  await session.end();
  expect(history[1].tool_calls.map((each) => each.function)).toEqual([
    { name: "bash", arguments: '{"command":"cat /t/cutpoint-result-2.txt"}' },
  ]);
  expect(history[1].content).not.toContain("```");
  const named = (...names) =>
    callFor(
      names.map((name) => ({ name, parameters: {} })),
      "id",
      "/t/f",
    ).name;
  expect([named("delete_file", "read_file"), named("deploy", "send_email", "write")]).toEqual([
    "read_file",
    NO_SUCH_TOOL,
  ]);
});

test("a log whose user speaks in the middle of a turn is played to its end", async () => {
  const session = open(
    { model: "gpt-5.5" },
    traceOf([user(10), call(20), result(50), user(11), user(12), answer(9), answer(8), user(13), call(20), result(5)]),
  );
  await playAll(session, FORMATS.chat, false);
  const { passed, run } = await session.end();
  expect([passed, run.requests.map(({ message }) => message)]).toEqual([true, [1, 5, 6, 8]]);
});
