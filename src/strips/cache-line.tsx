import { MISS_LABELS } from "../../sim/figures/explain.ts";
import { formatCount } from "../../sim/format.ts";
import { liveAt, type Run } from "../../sim/policy/run.ts";

interface CacheLineProps {
  run: Run;
  step: number;
  /** Pixels a token. */
  scale: number;
  top: number;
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

/** How much was cached before a request that misses. */
function cachedBefore(run: Run, index: number): number | null {
  const [step, previous] = [run.steps[index], run.steps[index - 1]];
  if (step.type !== "request" || step.miss === null || !previous) return null;
  return previous.type === "compaction" ? previous.promptBefore : liveAt(run, previous).promptTokens;
}

/** The line under a prompt that shows how much of it was cached. On a miss, the old line collapses into it. */
export function CacheLine({ run, step, scale, top }: CacheLineProps) {
  let end = 0;
  const lines = cacheParts(run, step).map(({ name, tokens }) => {
    const from = end;
    end += tokens * scale;
    const to = Math.max(end, tokens > 0 ? from + 1 : 0);
    return <line key={name} class={`cache-line ${name}`} x1={from} x2={to} y1={top} y2={top} />;
  });
  const lost = cachedBefore(run, step);
  return (
    <g>
      <g class={lost === null ? undefined : "after-collapse"}>{lines}</g>
      {lost !== null && <rect class="collapse" y={top - 2.5} width={lost * scale} height={5} />}
    </g>
  );
}
