// The program that the provider starts: it hands the user's messages to a real agent.
// Each agent holds a whole conversation in one process, as it does for a user: a resumed session forgets its counts.
import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";

const { CUTPOINT_URL, OPENAI_BASE_URL, OPENAI_API_KEY: KEY, AGENT_TMPDIR } = process.env;

export type ProgramName = "claude-code" | "codex" | "opencode" | "gemini-cli";

/** A line of JSON, or any part of one. The agent's own program wrote it, so its shape is trusted. */
interface Json {
  [field: string]: Json & string;
}

export interface Job {
  agent: ProgramName | "pi";
  /** The Node that runs Pi. */
  node?: string;
  /** The node_modules folder that holds the agent. */
  modules: string;
  model: string;
  /** The text of the user's settings file. What the provider needs is given apart from it. */
  settings: string;
}

type Driver = (job: Job) => Promise<void>;

/** The user's next message; "" when there is none. */
const nextTurn = async (): Promise<string> => (await fetch(`${CUTPOINT_URL}/next`)).text();

function writeHome(path: string, text: string): string {
  const file = join(homedir(), path);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text);
  return file;
}

function start(program: string, args: string[], env: Record<string, string>): ChildProcessWithoutNullStreams {
  const child = spawn(program, args, { env: { ...process.env, TMPDIR: AGENT_TMPDIR, ...env } });
  child.stderr.pipe(process.stderr);
  return child;
}

/** Talks to a program in lines of JSON. */
function jsonLines(child: ChildProcessWithoutNullStreams) {
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  return {
    send: (value: object): boolean => child.stdin.write(`${JSON.stringify(value)}\n`),
    async until(isWanted: (line: Json) => unknown): Promise<Json> {
      for (let line = await lines.next(); !line.done; line = await lines.next()) {
        const value = JSON.parse(line.value);
        if (isWanted(value)) return value;
      }
      throw new Error("The agent stopped.");
    },
  };
}

const claudeCode: Driver = async ({ modules, model, settings }) => {
  writeHome(".claude/settings.json", settings);
  const streams = ["--input-format", "stream-json", "--output-format", "stream-json", "--verbose"];
  const child = start(
    `${modules}/@anthropic-ai/claude-code-linux-${process.arch}/claude`,
    ["-p", "--model", model, ...streams, "--permission-mode", "default", "--allowedTools", "Bash"],
    { CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1" },
  );
  const { send, until } = jsonLines(child);
  for (let content = await nextTurn(); content; content = await nextTurn()) {
    send({ type: "user", message: { role: "user", content } });
    await until(({ type }) => type === "result");
  }
};

const codex: Driver = async ({ modules, model, settings }) => {
  writeHome(".codex/config.toml", settings);
  // Under this name, Codex has the server write its summaries.
  const provider = `model_providers.cutpoint={name="OpenAI",base_url="${OPENAI_BASE_URL}",env_key="OPENAI_API_KEY"}`;
  const args = ["app-server", "-c", provider, "-c", 'model_provider="cutpoint"'];
  const { send, until } = jsonLines(start(`${modules}/.bin/codex`, args, {}));
  let requests = 0;
  const call = async (method: string, params: object): Promise<Json> => {
    const id = String(++requests);
    send({ id, method, params });
    const { result, error } = await until((line) => line.id === id);
    if (error) throw new Error(error.message);
    return result;
  };
  await call("initialize", { clientInfo: { name: "cutpoint", version: "1" } });
  const { thread } = await call("thread/start", { model, approvalPolicy: "never" });
  for (let text = await nextTurn(); text; text = await nextTurn()) {
    await call("turn/start", { threadId: thread.id, input: [{ type: "text", text }] });
    await until(({ method }) => method === "turn/completed");
  }
};

const opencode: Driver = async ({ modules, model, settings }) => {
  writeHome(".config/opencode/opencode.json", settings);
  const providerID = model.startsWith("claude") ? "anthropic" : "openai";
  const provider = { [providerID]: { options: { baseURL: OPENAI_BASE_URL, apiKey: KEY } } };
  const child = start(`${modules}/opencode-linux-${process.arch}/bin/opencode`, ["serve", "--port", "8788"], {
    OPENCODE_CONFIG_CONTENT: JSON.stringify({ provider, permission: { external_directory: "allow" } }),
    OPENCODE_DISABLE_MODELS_FETCH: "1",
    OPENCODE_DISABLE_AUTOUPDATE: "1",
    npm_config_offline: "true",
  });
  for await (const line of createInterface(child.stdout)) if (line.includes("listening")) break;
  const post = async (path: string, body: object): Promise<Json> => {
    const request = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
    return (await fetch(`http://127.0.0.1:8788${path}`, request)).json();
  };
  const { id } = await post("/session", { title: "Scripted" });
  for (let text = await nextTurn(); text; text = await nextTurn()) {
    const parts = [{ type: "text", text }];
    await post(`/session/${id}/message`, { model: { providerID, modelID: model }, parts });
  }
};

/** Without a terminal it takes one prompt, so a hook hands it the later ones. A rejection ends the process. */
const geminiCli: Driver = async ({ modules, model, settings }) => {
  writeHome(".gemini/settings.json", settings);
  const hook = writeHome(
    "next-turn.mjs",
    `const reason = await (await fetch("${CUTPOINT_URL}/next")).text();
    console.log(JSON.stringify(reason ? { decision: "block", reason } : {}));`,
  );
  const forProvider = {
    security: { auth: { selectedType: "gemini-api-key" } },
    privacy: { usageStatisticsEnabled: false },
    model: { disableLoopDetection: true },
    hooks: { AfterAgent: [{ hooks: [{ type: "command", command: `node ${hook}` }] }] },
  };
  mkdirSync(".gemini");
  writeFileSync(".gemini/settings.json", JSON.stringify(forProvider));
  const child = start(`${modules}/.bin/gemini`, ["--model", model, "--yolo", "-p", await nextTurn()], {
    GEMINI_CLI_TRUST_WORKSPACE: "true",
  });
  child.stdin.end();
  child.stdout.resume();
  await once(child, "exit");
};

const pi: Driver = async ({ modules, model, settings, node = process.execPath }) => {
  writeHome(".pi/agent/settings.json", settings);
  writeHome(".pi/agent/models.json", JSON.stringify({ providers: { anthropic: { baseUrl: CUTPOINT_URL } } }));
  const args = [`${modules}/.bin/pi`, "--mode", "rpc", "--provider", "anthropic", "--model", model];
  const { send, until } = jsonLines(start(node, args, { PI_OFFLINE: "1" }));
  for (let message = await nextTurn(); message; message = await nextTurn()) {
    send({ type: "prompt", message });
    await until(({ type }) => type === "agent_settled");
  }
};

const job: Job = JSON.parse(process.argv[2]);
await { "claude-code": claudeCode, codex, opencode, "gemini-cli": geminiCli, pi }[job.agent](job);
process.exit();
