import { MISS_LABELS } from "../../sim/figures/explain.ts";
import { formatCount } from "../../sim/format.ts";
import type { Run } from "../../sim/policy/run.ts";
import { type Piece, xOfTokens } from "./layout.ts";

interface CacheLineProps {
  run: Run;
  step: number;
  sent: readonly Piece[];
  top: number;
  /** Where the cached prefix ended before this step, to collapse from on a miss. */
  wasCachedTo?: number;
}

/** What the cache does with the prompt, as stretches of tokens from its start. */
export function cacheParts({ steps }: Run, index: number): { name: string; tokens: number; text: string }[] {
  const step = steps[index];
  const part = (name: string, tokens: number, words: string) => ({
    name,
    tokens,
    text: `${formatCount(tokens)} ${words}`,
  });
  if (step.type === "compaction") {
    const next = steps[index + 1];
    if (next?.type !== "request" || !next.accepted) return [];
    const shared = Math.min(next.sharedTokens, step.promptAfter);
    return [
      part("cacheRead", shared, "unchanged"),
      part("stale", step.promptAfter - shared, "no longer match the cache"),
    ];
  }
  if (step.type !== "request") return [];
  if (!step.accepted) return [part("bad", step.promptTokens, "rejected")];
  return [
    part("cacheRead", step.cacheRead, `read from the cache${step.miss ? ` (miss: ${MISS_LABELS[step.miss]})` : ""}`),
    part("cacheWrite", step.cacheWrite, "written"),
    part("input", step.input, "uncached"),
  ].filter(({ tokens }, place) => tokens > 0 || place === 0);
}

/** The line under a prompt that shows how much of it was cached. */
export function CacheLine({ run, step, sent, top, wasCachedTo }: CacheLineProps) {
  let tokens = 0;
  const lines = cacheParts(run, step).map(({ name, tokens: size }) => {
    const from = xOfTokens(sent, tokens);
    tokens += size;
    const to = Math.max(xOfTokens(sent, tokens), size > 0 ? from + 2 : 0);
    return <line key={name} class={`cache-line ${name}`} x1={from} x2={to} y1={top} y2={top} />;
  });
  return (
    <g>
      <g class={wasCachedTo === undefined ? undefined : "after-collapse"}>{lines}</g>
      {wasCachedTo !== undefined && <rect class="collapse" y={top - 2.5} width={wasCachedTo} height={5} />}
    </g>
  );
}
