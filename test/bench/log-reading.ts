import { execFileSync } from "node:child_process";
import { closeSync, createReadStream, mkdtempSync, openSync, readFileSync, rmSync, writeSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { readInput } from "../../sim/agents/read-log.ts";
import { apart } from "./apart.ts";

const MEGABYTE = 1_000_000;
const ROUNDS = 3;
const THIS_FILE = fileURLToPath(import.meta.url);
const CHILD_FLAG = "--measure-log";

const CODE =
  'export function total(items: Item[]) {\n  return items.reduce((sum, item) => sum + item["price"], 0);\n}\n';
const RESULT_CHARS = [80, 300, 150, 2500, 600, 12_000, 40, 4000, 900, 7000];
const code = (chars: number, step: number) => `${step} ${step % 4 === 0 ? "→ " : ""}`.padEnd(chars, CODE);
const stamp = (step: number) => new Date(1_767_225_600_000 + step * 5000).toISOString();
const edit = (step: number) => ({ path: `src/file-${step % 300}.ts`, oldText: code(200, 1), newText: code(300, step) });
const output = (step: number) => code(RESULT_CHARS[step % RESULT_CHARS.length], step);
const prompt = (step: number) => 10_000 + (step % 150) * 1100;

function piStep(step: number, input: object, result: string): object[] {
  const entry = (id: number, message: object) => {
    return { type: "message", id: `e${id}`, parentId: `e${id - 1}`, timestamp: stamp(step), message };
  };
  const call = { type: "toolCall", id: `call-${step}`, name: "edit", arguments: input };
  const usage = { input: 3, output: 200, cacheRead: prompt(step), cacheWrite: 1100, cost: { total: 0.05 } };
  return [
    entry(2 * step, { role: "assistant", content: [{ type: "text", text: code(200, 1) }, call], model: "m", usage }),
    entry(2 * step + 1, { role: "toolResult", toolCallId: call.id, content: [{ type: "text", text: result }] }),
  ];
}

/** The records of one step: an answer with a call, and its result. A line is about 2 kB, as in real logs, or 500 bytes if short. */
const STEPS: Record<string, (step: number) => object[]> = {
  Pi: (step) => piStep(step, edit(step), output(step)),
  "short-lined Pi": (step) => piStep(step, { path: edit(step).path }, code(200, step)),
  "Claude Code": (step) => {
    const line = (id: number, type: string, message: object) => {
      return { parentUuid: `u${id - 1}`, isSidechain: false, type, message, uuid: `u${id}`, timestamp: stamp(step) };
    };
    const usage = { input_tokens: 3, cache_read_input_tokens: prompt(step), output_tokens: 200 };
    const part = (block: object) => ({ id: `msg-${step}`, model: "m", content: [block], usage });
    const result = { type: "tool_result", tool_use_id: `call-${step}`, content: output(step) };
    return [
      line(3 * step, "assistant", part({ type: "text", text: code(200, 1) })),
      line(3 * step + 1, "assistant", part({ type: "tool_use", id: `call-${step}`, name: "Edit", input: edit(step) })),
      { ...line(3 * step + 2, "user", { content: [result] }), toolUseResult: output(step) },
    ];
  },
  Codex: (step) => {
    const line = (type: string, payload: object) => ({ timestamp: stamp(step), type, payload });
    const call = { call_id: `call-${step}`, name: "exec_command", arguments: JSON.stringify({ cmd: code(200, step) }) };
    const last_token_usage = { input_tokens: prompt(step), cached_input_tokens: 9000, output_tokens: 200 };
    return [
      line("response_item", { type: "reasoning", summary: [], encrypted_content: "x".repeat(1500) }),
      line("response_item", { type: "function_call", ...call }),
      line("response_item", { type: "function_call_output", call_id: call.call_id, output: output(step) }),
      line("event_msg", { type: "token_count", info: { total_token_usage: { total_tokens: step }, last_token_usage } }),
    ];
  },
};

function writeLog(path: string, records: (step: number) => object[], bytes: number): string {
  const file = openSync(path, "w");
  for (let step = 0, written = 0; written < bytes; step++) {
    const lines = records(step).map((record) => `${JSON.stringify(record)}\n`);
    written += writeSync(file, lines.join(""));
  }
  closeSync(file);
  return path;
}

interface Measure {
  seconds: number;
  megabytes: number;
}

async function measureHere(how: string, path: string): Promise<Measure> {
  const start = performance.now();
  if (how === "bare") {
    for (const line of readFileSync(path, "utf8").split("\n")) if (line) JSON.parse(line);
  } else if ((await readInput(createReadStream(path))).type !== "replay") throw new Error(`${path} is not a log`);
  return { seconds: (performance.now() - start) / 1000, megabytes: (process.resourceUsage().maxRSS * 1024) / MEGABYTE };
}

/** The best time and the worst peak memory of a few fresh processes. */
function measure(how: "bare" | "reader", path: string): Measure {
  const rounds = Array.from({ length: ROUNDS }, (): Measure => {
    const command = ["--import", "tsx", THIS_FILE, CHILD_FLAG, how, path];
    return JSON.parse(execFileSync(...apart(process.execPath, command), { encoding: "utf8" }));
  });
  return {
    seconds: Math.min(...rounds.map((round) => round.seconds)),
    megabytes: Math.max(...rounds.map((round) => round.megabytes)),
  };
}

export async function benchLogReading(): Promise<{ name: string; measured: string; target: string; met: boolean }[]> {
  const folder = mkdtempSync(join(tmpdir(), "cutpoint-bench-"));
  const path = join(folder, "log.jsonl");
  try {
    return Object.entries(STEPS).flatMap(([format, records]) => {
      const small = measure("reader", writeLog(path, records, 20 * MEGABYTE));
      const large = measure("reader", writeLog(path, records, 200 * MEGABYTE));
      const bare = measure("bare", path);
      const ratio = large.seconds / bare.seconds;
      const growth = large.seconds / small.seconds;
      return [
        {
          name: `Read a 200 MB ${format} log`,
          measured: `${large.seconds.toFixed(2)} s, ${ratio.toFixed(2)} times a bare split and parse`,
          target: "at most 2 times",
          met: ratio <= 2,
        },
        {
          name: `${format} log, from 20 MB to 200 MB`,
          measured: `${growth.toFixed(1)} times as long`,
          target: "linear: at most 12 times",
          met: growth <= 12,
        },
        {
          name: `Peak memory for a 200 MB ${format} log`,
          measured: `${large.megabytes.toFixed(0)} MB`,
          target: "under 500 MB",
          met: large.megabytes < 500,
        },
      ];
    });
  } finally {
    rmSync(folder, { recursive: true });
  }
}

if (process.argv[2] === CHILD_FLAG) console.log(JSON.stringify(await measureHere(process.argv[3], process.argv[4])));
