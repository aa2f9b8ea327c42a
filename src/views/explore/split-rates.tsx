import "./split-rates.css";

import { scaleLinear } from "d3";
import { needsTokenizer } from "../../../sim/conversation/generate.ts";
import type { ConversationSettings } from "../../../sim/conversation/settings.ts";
import { loadTokenizer } from "../../../sim/conversation/tokenizer.ts";
import { MOST_MESSAGES, ratesByBudget, ratesByTurnLength, type SplitRate } from "../../../sim/figures/split-rates.ts";
import { formatCount, formatPercent, formatTokens } from "../../../sim/format.ts";
import type { Run } from "../../../sim/policy/run.ts";
import { hasCode } from "../../../sim/policy/spec.ts";
import { useWork } from "../../app/app.ts";
import { Ticks } from "../../charts/axes.tsx";
import { Keys } from "../../charts/labels.tsx";
import { Line, type Point, Shapes } from "../../charts/marks.tsx";
import { useSize } from "../../charts/screen.ts";
import { policyRun } from "../../stage/stage.ts";
import { useAfterPause } from "../use-after-pause.ts";

const MARGIN = { left: 40, right: 14, top: 8, bottom: 20 };

const SERIES = [
  { text: "any turn", part: "splits", color: "var(--accent)", dash: "" },
  { text: "the latest turn", part: "latest", color: "var(--summary)", dash: "4 2" },
] as const;

/** It gives way between runs, so that a slider never waits for it. */
async function ratesOf(run: Run, settings: ConversationSettings | null, signal: AbortSignal) {
  const collect = async (rates: Iterable<SplitRate>): Promise<SplitRate[]> => {
    const found: SplitRate[] = [];
    if (signal.aborted) return found;
    for (const rate of rates) {
      if (rate.cuts > 0) found.push(rate);
      await new Promise((resume) => setTimeout(resume));
      if (signal.aborted) break;
    }
    return found.sort((a, b) => a.value - b.value);
  };

  const workload = settings && { settings, countTokens: needsTokenizer(settings) ? await loadTokenizer() : undefined };
  const byBudget = await collect(ratesByBudget(run, workload));
  return { byBudget, byLength: workload ? await collect(ratesByTurnLength(run, workload)) : [] };
}

function Plot({ title, rates, format }: { title: string; rates: SplitRate[]; format(value: number): string }) {
  const { ref, width, height } = useSize<HTMLDivElement>();
  const area = { left: MARGIN.left, right: width - MARGIN.right, bottom: height - MARGIN.bottom };
  const x = scaleLinear([0, rates[rates.length - 1].value || 1], [area.left, area.right]);
  const y = scaleLinear([0, 1], [area.bottom, MARGIN.top]);
  const present = rates.find((rate) => rate.isPresent);
  const inWords = rates.map(
    ({ value, cuts, splits, latest }) => `At ${formatCount(value)}, ${splits} of ${cuts}, and ${latest} the latest.`,
  );
  return (
    <figure>
      <figcaption>{title}</figcaption>
      <div ref={ref}>
        {width > 0 && (
          <svg class="plot" width={width} height={height} role="img" aria-label={`${title}. ${inWords.join(" ")}`}>
            <Ticks side="left" scale={y} ticks={[0, 0.5, 1].map((tick) => [tick, formatPercent(tick)])} area={area} />
            <Ticks side="bottom" scale={x} ticks={x.ticks(4).map((tick) => [tick, format(tick)])} area={area} />
            {present && <path d={`M${x(present.value)} ${y(0)}V${y(1)}`} stroke="var(--muted)" />}
            {SERIES.map(({ part, color, dash }) => {
              const pointOf = (rate: SplitRate): Point => [x(rate.value), y(rate[part] / rate.cuts)];
              return (
                <g key={part}>
                  <Line points={rates.map(pointOf)} color={color} dash={dash} />
                  <Shapes shape="circle" at={present ? [pointOf(present)] : []} color={color} />
                </g>
              );
            })}
            {present && (
              <text
                class="halo"
                x={x(present.value)}
                y={y(0) - 4}
                dx={x(present.value) > width / 2 ? -6 : 6}
                text-anchor={x(present.value) > width / 2 ? "end" : "start"}
              >
                now
              </text>
            )}
          </svg>
        )}
      </div>
    </figure>
  );
}

function Plots({ run }: { run: Run }) {
  const settings = useWork(({ log, scenario: { conversation } }) =>
    log || conversation.turns === 0 ? null : conversation,
  );
  const { result: rates, isCurrent } = useAfterPause(run, (signal) => ratesOf(run, settings, signal));
  if (!rates) return <p class="hint">Running other settings…</p>;
  const { byBudget, byLength } = rates;
  const most = `${formatCount(MOST_MESSAGES)} messages`;
  const own = run.setup.conversation.length > MOST_MESSAGES ? `this session's first ${most}` : "this session";
  return (
    <div class="plots" aria-busy={!isCurrent}>
      {byBudget.length > 1 ? (
        <Plot title="By keep budget, in tokens" rates={byBudget} format={formatTokens} />
      ) : (
        <p class="hint">It makes no cuts by a “Keep recent” budget here.</p>
      )}
      {byLength.length > 1 && <Plot title="By turn length, in messages" rates={byLength} format={String} />}
      <p class="hint">
        {byBudget.length > 1 && "A budget above the latest turn keeps it whole, but may split an older one. "}
        {byBudget.length + byLength.length > 1 &&
          `Each point is a run of ${settings ? `about ${most} like these` : own}.`}
      </p>
    </div>
  );
}

/** How the share of cuts that split a turn goes with the keep budget and the turns' length, for the policy in focus. */
export function SplitRates() {
  const run = useWork(policyRun);
  return (
    <aside class="split-rates" aria-label="What lowers the rate of split turns">
      <h2>Share of {run.setup.policy.title}'s cuts that split</h2>
      <p class="keys">
        <Keys keys={SERIES} />
      </p>
      {hasCode(run.setup.policy) ? (
        <p class="hint">Other settings are not tried with your own code.</p>
      ) : (
        <Plots run={run} />
      )}
    </aside>
  );
}
