// Runs a program under test: its process, its environment, the server that it talks to and the files that it reads.

import { type ChildProcess, spawn, spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer, type IncomingMessage, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { plural } from "../../sim/format.ts";
import { InputError } from "../../sim/input-error.ts";
import type { WireResponse } from "../../sim/wire/protocol.ts";
import type { Tested, TestOptions } from "../../sim/wire/provider.ts";
import { MAX_BODY_BYTES, SimulatedProvider } from "../../sim/wire/provider.ts";
import type { Publish } from "../../sim/wire/safe-calls.ts";
import { systemReason } from "./output.ts";
import { withTemporaryFolder } from "./temporary.ts";

const LOOPBACK = "127.0.0.1";
const MADE_UP_KEY = "sk-cutpoint-made-up-key";
/** After the conversation, for a program to end by itself; and after being asked to, before it is killed. */
const [EXIT_MS, KILL_MS] = [5000, 1000];

/** Whatever could lead an SDK to a real provider, or let it in. */
const CREDENTIAL =
  /_API_KEY$|^(ANTHROPIC|OPENAI|AZURE_OPENAI|CLAUDE_CODE|CODEX|GEMINI|GOOGLE|AWS_BEARER)\w*(TOKEN|KEY|CREDENTIALS|HEADERS|URL|BASE|ENDPOINT|BEDROCK|VERTEX|VERTEXAI|FOUNDRY)$/i;

function environmentFor(url: string): NodeJS.ProcessEnv {
  const kept = Object.entries(process.env).filter(([name]) => !CREDENTIAL.test(name));
  const direct = [process.env.NO_PROXY ?? process.env.no_proxy, LOOPBACK].filter(Boolean).join(",");
  return {
    ...Object.fromEntries(kept),
    CUTPOINT_URL: url,
    OPENAI_BASE_URL: `${url}/v1`,
    OPENAI_API_BASE: `${url}/v1`,
    ANTHROPIC_BASE_URL: url,
    GOOGLE_GEMINI_BASE_URL: url,
    OPENAI_API_KEY: MADE_UP_KEY,
    ANTHROPIC_API_KEY: MADE_UP_KEY,
    GEMINI_API_KEY: MADE_UP_KEY,
    NO_PROXY: direct,
    no_proxy: direct,
  };
}

/** `null` if it is over the limit. The rest is still read, so that the program gets its answer. */
async function bodyOf(request: IncomingMessage): Promise<string | null> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of request) {
    bytes += chunk.length;
    if (bytes <= MAX_BODY_BYTES) chunks.push(chunk);
  }
  return bytes > MAX_BODY_BYTES ? null : Buffer.concat(chunks).toString();
}

/** Only the program that is given the address knows its secret part. */
async function listen(provider: SimulatedProvider, onRequest: () => void): Promise<{ server: Server; url: string }> {
  const secret = `/${randomBytes(16).toString("hex")}`;
  const respond = async (request: IncomingMessage): Promise<WireResponse> => {
    const { method = "", url = "", headers } = request;
    if (!url.startsWith(`${secret}/`) && url !== secret) return { status: 403, type: "text/plain", body: "" };
    onRequest();
    const path = url.slice(secret.length).replace(/^\/+/, "/");
    const body = await bodyOf(request);
    return body === null
      ? provider.tooLarge(path)
      : provider.serve({ method, path, body, purpose: headers["x-cutpoint-purpose"]?.toString() });
  };
  const server = createServer({ keepAliveTimeout: 0 }, (request, response) =>
    respond(request).then(
      ({ status, type, body }) => response.writeHead(status, { "content-type": type }).end(body),
      (error) => {
        response.destroy();
        if (!request.destroyed || request.complete) provider.end(`A request could not be read (${error.message}).`);
      },
    ),
  );
  await once(server.listen(0, LOOPBACK), "listening");
  return { server, url: `http://${LOOPBACK}:${(server.address() as AddressInfo).port}${secret}` };
}

/** It has a process group of its own, which its children are in too. */
function signalAll({ pid }: ChildProcess, signal: NodeJS.Signals): void {
  try {
    if (pid && process.platform === "win32") spawnSync("taskkill", ["/pid", String(pid), "/t", "/f"]);
    else if (pid) process.kill(-pid, signal);
  } catch {
    // They have all ended.
  }
}

/** Plays a conversation against a command. `silentSeconds` is how long it may go without a request. */
export function testCommand(
  words: readonly string[],
  options: Omit<TestOptions, "publish">,
  silentSeconds: number,
): Promise<Tested> {
  const started: ChildProcess[] = [];
  const kill = (): void => void started.map((child) => signalAll(child, "SIGKILL"));
  return withTemporaryFolder((folder) => {
    const publish: Publish = (name, text) => {
      writeFileSync(join(folder, name), text);
      return join(folder, name).replaceAll("\\", "/");
    };
    return playAgainst(new SimulatedProvider({ ...options, publish }), words, silentSeconds, started);
  }, kill);
}

async function playAgainst(
  provider: SimulatedProvider,
  [command, ...args]: readonly string[],
  silentSeconds: number,
  started: ChildProcess[],
): Promise<Tested> {
  let requests = 0;
  const never = (): string =>
    requests === 0
      ? " It never called the provider: does it use CUTPOINT_URL and the base addresses in its environment?"
      : "";
  const watchdog = setTimeout(
    () =>
      provider.end(
        `It made no request for ${plural(silentSeconds, "second")}, so it was stopped (--timeout allows longer).${never()}`,
      ),
    1000 * silentSeconds,
  );
  const { server, url } = await listen(provider, () => {
    requests++;
    watchdog.refresh();
  });
  try {
    const child = spawn(command, args, {
      env: environmentFor(url),
      stdio: ["ignore", 2, 2],
      detached: process.platform !== "win32",
    });
    started.push(child);
    await once(child, "spawn").catch((error) => {
      throw new InputError(`${command} cannot be started (${systemReason(error) ?? error.message}).`);
    });
    const ended = once(child, "exit").then(([status, signal]) => {
      const how = signal ? `was ended by ${signal}` : `exited with status ${status}`;
      provider.end(`The program ${how}.${never()}`);
      return status === 0 ? null : how;
    });
    const tested = await provider.play();
    const wait = (ms: number) => Promise.race([ended, delay(ms, null, { ref: false })]);
    const crash = tested.run.error === null ? await wait(EXIT_MS) : null;
    if (crash) tested.failures.push({ code: "crashed", message: `The program ${crash} after the last answer.` });
    signalAll(child, "SIGTERM");
    await wait(KILL_MS);
    return tested;
  } finally {
    clearTimeout(watchdog);
    server.close().closeAllConnections();
  }
}
