import { Kind } from "../../conversation/conversation.ts";
import type { Logging } from "../../logs/log.ts";
import type { RecordedCompaction, Replay } from "../../logs/replay.ts";
import { sum } from "../../sum.ts";
import { USUAL_WINDOW } from "./fit.ts";

export const claudeCodeLogging: Logging = {
  title: "Claude Code",
  format: "claude-code",
  policy: "claude-code",
  places({ CLAUDE_CONFIG_DIR }) {
    const roots = CLAUDE_CONFIG_DIR ? CLAUDE_CONFIG_DIR.split(",") : ["~/.claude", "~/.config/claude"];
    return { logs: roots.map((root) => `${root}/projects`), settings: [`${roots[0]}/settings.json`] };
  },
  // The sub-agents of `ID.jsonl` are under `ID/subagents`.
  parentAt: (path) => /^(.*)[/\\]subagents[/\\]/.exec(path)?.[1].concat(".jsonl"),
  subAgentFolder: (path) => `${path.replace(/\.jsonl$/, "")}/subagents`,
  loggedAs: (model, { totals }) => (totals.peakPromptTokens > USUAL_WINDOW ? { ...model, listedWindow: 0 } : model),
  resentAfter,
};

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
  return sum(sizes.values());
}
