import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Conversation } from "../../sim/conversation/conversation.ts";
import { formatCount } from "../../sim/format.ts";
import { InputError } from "../../sim/input-error.ts";
import { readTrace } from "../../sim/logs/trace.ts";
import type { Run } from "../../sim/policy/run.ts";
import { simulate } from "../../sim/policy/run.ts";
import { loadSandbox } from "../../sim/sandbox/sandbox.ts";
import type { Agent } from "./install.ts";
import { generated, type Settings, setupWith } from "./ours.ts";
import { tally } from "./tally.ts";
import { type RandomCase, randomCase } from "./traces.ts";

const PACKAGE = "@earendil-works/pi-coding-agent";
const TEXT_CASES = 20;

/** Its summary is what it was shown, and what Pi's helpers made of that. */
const READ_MESSAGES = `
import { convertToLlm, estimateTokens, serializeConversation } from "${PACKAGE}";
pi.on("session_before_compact", ({ preparation: p }) => {
  const messages = [
    { role: "compactionSummary", summary: "Earlier work.", timestamp: 1 },
    { role: "custom", content: "A note.", timestamp: 2 },
    ...p.messagesToSummarize,
    ...p.turnPrefixMessages,
  ];
  const converted = convertToLlm(messages);
  const reading = { converted, serialized: serializeConversation(converted), estimates: messages.map(estimateTokens) };
  return { compaction: { summary: JSON.stringify({ messages, reading }), firstKeptEntryId: p.firstKeptEntryId } };
});`;

export function checkNode(node: string): void {
  let version = "not a program";
  try {
    version = execFileSync(node, ["--version"], { encoding: "utf8" }).trim();
  } catch {}
  const [major, minor] = version.slice(1).split(".").map(Number);
  if (major > 22 || (major === 22 && minor >= 19)) return;
  throw new InputError(
    `Pi needs Node 22.19 or later, and ${node} is ${version}. Give --node PATH, or leave Pi out with --only langchain gemini-cli.`,
  );
}

function outcomeOf({ requests, compactions, totals }: Run) {
  return {
    requests: requests.map(({ message, promptTokens, accepted }) => ({ message, promptTokens, accepted })),
    compactions: compactions.map((compaction) => {
      const { reason, afterRequests, tokensBefore, firstKept, isSplitTurn, summarized, turnPrefix } = compaction;
      return { reason, afterRequests, tokensBefore, firstKept, isSplitTurn, summarized, turnPrefix };
    }),
    failedSpans: totals.failedSpans,
  };
}

export function runCase({ trace, settings: { summaryTokens, ...settings } }: RandomCase): Run {
  return simulate(setupWith(readTrace(trace), { ...settings, "summary-tokens": summaryTokens }));
}

export const pi: Agent = {
  packages: { [PACKAGE]: "1.10.0" },
  async verify(folder, { cases: count, seed, node }) {
    const simulateWithCode = await loadSandbox();
    const runCode = (code: string, conversation: Conversation, settings: Settings): Run => {
      const setup = setupWith(conversation, settings);
      return simulateWithCode({ ...setup, policy: { ...setup.policy, code } });
    };
    const conversations = Array.from({ length: TEXT_CASES }, (_, index): Conversation => {
      const conversation = generated(seed, index);
      return { ...conversation, events: [{ type: "compact", after: conversation.length - 1 }] };
    });
    const shown = conversations.map((conversation) => {
      const run = runCode(READ_MESSAGES, conversation, { window: "1M", keep: 2000 });
      if (run.error) throw new Error(run.error);
      return JSON.parse(run.compactions[0].summary?.text ?? "");
    });

    const cases = Array.from({ length: count }, (_, index) => randomCase(seed, index));
    const [jobs, answers] = ["jobs.json", "answers.json"].map((name) => join(folder, name));
    writeFileSync(jobs, JSON.stringify({ cases, messageLists: shown.map(({ messages }) => messages) }));
    const player = fileURLToPath(new URL("real-pi.mjs", import.meta.url));
    execFileSync(node, [player, folder, jobs, answers], { stdio: "inherit" });
    const { runs, readings }: { runs: ReturnType<typeof outcomeOf>[]; readings: unknown[] } = JSON.parse(
      readFileSync(answers, "utf8"),
    );

    const total = (list: "requests" | "compactions") => formatCount(runs.flatMap<unknown>((run) => run[list]).length);
    tally(
      `whole runs (${total("requests")} requests, ${total("compactions")} compactions)`,
      cases.map((item, index) => ({ name: item.name, real: runs[index], ours: outcomeOf(runCase(item)) })),
    );
    tally(
      "convertToLlm, serializeConversation and estimateTokens",
      shown.map(({ reading }, index) => ({ name: `conversation ${index}`, real: readings[index], ours: reading })),
    );
    const example = readFileSync(
      join(folder, "node_modules", PACKAGE, "examples/extensions/custom-compaction.ts"),
      "utf8",
    );
    tally(
      "Pi's custom-compaction.ts, unchanged, writes a billed summary",
      conversations.map((conversation, index) => {
        const { error, compactions } = runCode(example, conversation, { keep: 2000 });
        const wrote =
          compactions.length > 0 && compactions.every(({ fromHook, calls }) => fromHook && calls[0].cost > 0);
        return { name: `conversation ${index}: ${error}`, real: [null, true], ours: [error, wrote] };
      }),
    );
  },
};
