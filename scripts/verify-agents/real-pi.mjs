// Plays traces through the published Pi's own AgentSession, with a scripted provider in the same process.
// It runs under a Node of its own, because Pi needs 22. Arguments: Pi's folder, the jobs' file, the answers' file.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const [folder, jobsFile, answersFile] = process.argv.slice(2);
const NO_USAGE = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
const CALL_CHARS = "work{}".length;
const fill = (chars) => "x".repeat(chars);

process.env.PI_OFFLINE = "1";
process.env.PI_TELEMETRY = "0";
// Pi compares the timestamps of messages and compactions, so no two may share a millisecond.
let clock = Date.UTC(2026, 0, 1);
globalThis.Date = class extends Date {
  constructor(...parts) {
    super(...(parts.length > 0 ? parts : [++clock]));
  }
  static now() {
    return ++clock;
  }
};

const load = (name) => import(pathToFileURL(join(folder, "node_modules/@earendil-works", name, "dist/index.js")));
const pi = await load("pi-coding-agent");
const ai = await load("pi-ai");
const home = mkdtempSync(join(tmpdir(), "cutpoint-pi-"));
const modelRuntime = await pi.ModelRuntime.create({ authPath: join(home, "auth.json"), modelsPath: null });

/** One trace: it plays the provider, the tool and the extension, and notes what Pi does. */
class Performance {
  manager = pi.SessionManager.inMemory("/project");
  requests = [];
  compactions = [];
  failedSpans = 0;
  /** The trace message that comes next. */
  at = 0;
  /** The trace's indexes of the messages given to Pi, until their entries are found. */
  unstored = { user: [], assistant: [] };
  indexOfEntry = new Map();
  entriesSeen = 0;

  constructor({ trace, settings }) {
    this.trace = trace;
    this.settings = settings;
  }

  async play(systemPrompt) {
    const { messages } = this.trace;
    const session = await this.start(systemPrompt);
    while (this.at < messages.length) {
      let end = this.at + 1;
      while (end < messages.length && messages[end].role !== "user") end++;
      this.unstored.user.push(this.at);
      await session.prompt(fill(messages[this.at++].chars));
      if (this.at < end) this.failedSpans++;
      else if (messages[end - 1].compactAfter) await session.compact().catch(allowNothingToCompact);
      this.at = end;
    }
    session.dispose();
    return this;
  }

  async start(systemPrompt) {
    const { window, reserve, keep } = this.settings;
    const model = { id: "scripted", name: "scripted", reasoning: false, input: ["text"], cost: NO_USAGE };
    modelRuntime.registerProvider("scripted", {
      // Pi wants an address, but the function below answers in its place.
      baseUrl: "http://scripted.invalid",
      apiKey: "unused",
      api: "scripted",
      streamSimple: (...request) => this.answer(...request),
      models: [{ ...model, contextWindow: window, maxTokens: 32_000 }],
    });
    const settingsManager = pi.SettingsManager.inMemory({
      compaction: { enabled: true, reserveTokens: reserve, keepRecentTokens: keep },
      retry: { enabled: false },
    });
    const shared = { cwd: home, agentDir: home, settingsManager };
    const resourceLoader = new pi.DefaultResourceLoader({
      ...shared,
      extensionFactories: [(api) => this.extend(api)],
      systemPrompt,
      noSkills: true,
      noContextFiles: true,
      noPromptTemplates: true,
      noThemes: true,
    });
    await resourceLoader.reload();
    const { session } = await pi.createAgentSession({
      ...shared,
      model: modelRuntime.getModel("scripted", "scripted"),
      thinkingLevel: "off",
      modelRuntime,
      resourceLoader,
      tools: ["work"],
      sessionManager: this.manager,
    });
    return session;
  }

  extend(api) {
    const textOf = (callId) => fill(this.trace.messages[Number(callId.slice(1))].chars);
    api.registerTool({
      name: "work",
      label: "work",
      description: "work",
      parameters: { type: "object", properties: {} },
      execute: async (callId) => ({ content: [{ type: "text", text: textOf(callId) }], details: {} }),
    });
    api.on("session_before_compact", async ({ preparation, reason, branchEntries }) => {
      this.indexEntries();
      const { firstKeptEntryId, tokensBefore, isSplitTurn } = preparation;
      const tail = branchEntries.slice(branchEntries.findIndex(({ id }) => id === firstKeptEntryId));
      const kept = tail.find(({ id }) => this.indexOfEntry.has(id));
      this.compactions.push({
        reason,
        afterRequests: this.requests.length,
        tokensBefore,
        firstKept: kept ? this.indexOfEntry.get(kept.id) : null,
        isSplitTurn,
        summarized: preparation.messagesToSummarize.filter(isFromTrace).length,
        turnPrefix: preparation.turnPrefixMessages.filter(isFromTrace).length,
      });
      return { compaction: { summary: fill(4 * this.settings.summaryTokens), firstKeptEntryId, tokensBefore } };
    });
  }

  indexEntries() {
    const entries = this.manager.getEntries();
    for (const { id, type, message } of entries.slice(this.entriesSeen)) {
      if (type !== "message" || !isFromTrace(message)) continue;
      const index = message.role === "toolResult" ? message.toolCallId.slice(1) : this.unstored[message.role].shift();
      this.indexOfEntry.set(id, Number(index));
    }
    this.entriesSeen = entries.length;
  }

  countPrompt(context) {
    this.indexEntries();
    const sizes = this.manager.buildSessionProjection().entries.flatMap(({ messages, sourceEntry: { id, type } }) => {
      if (messages.length === 0) return [];
      if (type === "compaction") return [this.settings.summaryTokens];
      return this.indexOfEntry.has(id) ? [this.trace.messages[this.indexOfEntry.get(id)].tokens] : [];
    });
    const sent = context.messages.filter(isFromTrace).length;
    if (sent !== sizes.length) {
      // Pi would take a throw for the provider's error, and go on.
      console.error(`The scripted provider counted ${sizes.length} messages, but Pi sent ${sent}.`);
      process.exit(1);
    }
    return sizes.reduce((total, tokens) => total + tokens, this.trace.system.tokens);
  }

  answer(model, context) {
    const { at, settings } = this;
    const promptTokens = this.countPrompt(context);
    const accepted = promptTokens <= settings.window;
    this.requests.push({ message: at, promptTokens, accepted });
    const usage = { ...NO_USAGE, totalTokens: 0, cost: { ...NO_USAGE, total: 0 } };
    const { api, provider, id } = model;
    const message = { role: "assistant", content: [], api, provider, model: id, usage, timestamp: Date.now() };
    const stream = ai.createAssistantMessageEventStream();
    if (accepted) {
      const { chars, tokens, toolCalls = 0 } = this.trace.messages[at];
      Object.assign(usage, { input: promptTokens, output: tokens, totalTokens: promptTokens + tokens });
      message.content.push({ type: "text", text: fill(chars - CALL_CHARS * toolCalls) });
      for (let call = 1; call <= toolCalls; call++) {
        message.content.push({ type: "toolCall", id: `c${at + call}`, name: "work", arguments: {} });
      }
      message.stopReason = toolCalls > 0 ? "toolUse" : "stop";
      this.unstored.assistant.push(at);
      this.at += 1 + toolCalls;
      stream.push({ type: "done", reason: message.stopReason, message });
    } else {
      message.stopReason = "error";
      message.errorMessage = `prompt is too long: ${promptTokens} tokens > ${settings.window} maximum`;
      stream.push({ type: "error", reason: "error", error: message });
    }
    stream.end();
    return stream;
  }
}

function isFromTrace({ role, stopReason }) {
  return role !== "system" && stopReason !== "error";
}

function allowNothingToCompact(error) {
  if (!/Nothing to compact|Already compacted/.test(error.message)) throw error;
}

/** Pi adds sections of its own to the system prompt. */
async function measureOwnSections() {
  const messages = ["user", "assistant"].map((role) => ({ role, chars: 1, tokens: 1 }));
  const settings = { window: 100_000, reserve: 0, keep: 0 };
  const { manager } = await new Performance({ trace: { system: { tokens: 1 }, messages }, settings }).play(fill(4));
  return pi.estimateTokens(manager.getEntries().find(({ message }) => message?.role === "system").message) - 1;
}

const { cases, messageLists } = JSON.parse(readFileSync(jobsFile, "utf8"));
const ownTokens = await measureOwnSections();
const runs = [];
for (const item of cases) {
  const systemPrompt = fill(4 * (Math.ceil(item.trace.system.chars / 4) - ownTokens));
  const { requests, compactions, failedSpans } = await new Performance(item).play(systemPrompt);
  runs.push({ requests, compactions, failedSpans });
}
const readings = messageLists.map((messages) => ({
  converted: pi.convertToLlm(messages),
  serialized: pi.serializeConversation(pi.convertToLlm(messages)),
  estimates: messages.map((message) => pi.estimateTokens(message)),
}));
writeFileSync(answersFile, JSON.stringify({ runs, readings }));
rmSync(home, { recursive: true });
