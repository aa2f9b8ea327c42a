import { Kind } from "../../conversation/conversation.ts";
import type { Logging } from "../../logs/log.ts";
import type { RecordedCompaction, Replay } from "../../logs/replay.ts";

/** Claude Code passes this size on some models only if the larger window was asked for. */
const USUAL_WINDOW = 200_000;

export const claudeCodeLogging: Logging = {
  title: "Claude Code",
  format: "claude-code",
  policy: "claude-code",
  place: { root: ".claude", variable: "CLAUDE_CONFIG_DIR", logs: ["projects"], formerly: ".config/claude/projects" },
  loggedAs: (model, { totals }) => (totals.peakPromptTokens > USUAL_WINDOW ? { ...model, listedWindow: 0 } : model),
  resentAfter,
};

/** The sub-agents of `ID.jsonl` are under `ID/subagents`. */
export const subAgentFolderOf = (path: string): string => path.replace(/\.jsonl$/, "/subagents");

/** The same path if it is no sub-agent's. */
export const sessionOfSubAgent = (path: string): string => path.replace(/[/\\]subagents[/\\].*/, ".jsonl");

const RESENT_FILES = { count: 5, tokens: 5000 };

/** Claude Code reads its latest files again after a compaction. Only some versions log them, as messages of their own. */
function resentAfter({ conversation }: Replay, { after }: RecordedCompaction): number {
  const { kind, file, tokens } = conversation;
  if (kind[after + 1] === Kind.Injected && tokens[after + 1] > 1000) return 0;
  const sizes = new Map<number, number>();
  for (let message = after; message >= 0 && sizes.size < RESENT_FILES.count; message--) {
    if (kind[message] === Kind.FileRead && !sizes.has(file[message]))
      sizes.set(file[message], Math.min(tokens[message], RESENT_FILES.tokens));
  }
  return [...sizes.values()].reduce((sum, size) => sum + size, 0);
}
