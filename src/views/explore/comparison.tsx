import "./comparison.css";
import { memo } from "preact/compat";
import { useMemo } from "preact/hooks";
import { priceDifference } from "../../../sim/compare/comparison.ts";
import { describeDifference } from "../../../sim/compare/words.ts";
import { COLUMNS, FIGURES, formatFigure } from "../../../sim/figures/figures.ts";
import { costFormat, formatPrice } from "../../../sim/figures/headline.ts";
import { finishes, whyUnfinished } from "../../../sim/figures/soundness.ts";
import { warningsOf } from "../../../sim/figures/warnings/warnings.ts";
import { plural } from "../../../sim/format.ts";
import type { Run } from "../../../sim/policy/run.ts";
import { useWork, work } from "../../app/app.ts";
import { InlineKey } from "../../charts/marks.tsx";
import { useSize } from "../../charts/screen.ts";
import { focusPolicy } from "../../stage/playback.ts";
import { currentStep } from "../../stage/stage.ts";
import { stepAtMessage } from "../../stage/steps.ts";
import { type Ruler, rulerOf } from "../../strips/layout.ts";
import { SentStrip } from "../../strips/sent-strip.tsx";
import { PolicyBadge } from "../sidebar/policy-panel.tsx";
import { usePens } from "../stage/stage-chart.tsx";

/** A run's price and its difference from the first. Undone work has no price to compare. */
function Price({ run, first }: { run: Run; first: Run }) {
  const format = costFormat(run);
  const against = useMemo(() => priceDifference(run, first), [run, first]);
  const difference = against?.difference ?? 0;
  const cause = difference !== 0 && !first.recorded ? describeDifference(run, first) : undefined;
  if (!finishes(run))
    return (
      <td class="unfinished" title={`${formatPrice(run)} for the part that it does`}>
        {whyUnfinished(run)}
      </td>
    );
  return (
    <td title={cause}>
      {formatPrice(run)}{" "}
      <span class="hint">{difference !== 0 && `${difference > 0 ? "+" : "−"}${format(Math.abs(difference))}`}</span>
      {against?.isUncertain && <span class="hint uncertain">within the uncertainty</span>}
    </td>
  );
}

const Figures = memo(({ run, first }: { run: Run; first: Run }) => (
  <>
    <Price run={run} first={first} />
    {COLUMNS.assumed.map((name) => (
      <td key={name}>{formatFigure(run, name)}</td>
    ))}
    {COLUMNS.counted.map((name) => (
      <td key={name} class="count">
        {formatFigure(run, name)}
      </td>
    ))}
  </>
));

/** Only the policy in focus has its warnings spelled out. */
function WarningCount({ run }: { run: Run }) {
  const count = useMemo(() => warningsOf(run).length, [run]);
  return count > 0 ? <span class="tag modified">{plural(count, "warning")}</span> : null;
}

function StripAtPlayhead({ run, isFocus, ruler }: { run: Run; isFocus: boolean; ruler: Ruler }) {
  const step = useWork((state) => (isFocus ? state.step : stepAtMessage(run, currentStep(state)?.at ?? 0)));
  return <SentStrip run={run} step={step} ruler={ruler} />;
}

/** Every policy's prompt at the playhead, and its cost, loss and waiting. */
export function Comparison() {
  const policies = useWork((state) => state.scenario.policies);
  const runs = useWork((state) => state.runs);
  const pens = usePens();
  const focus = useWork((state) => state.focus);
  const { ref, width } = useSize<HTMLDivElement>();

  const ruler = useMemo(() => rulerOf(runs, width), [runs, width]);
  // What really happened comes first, so that the differences are from that.
  const rows = runs
    .map((run, index) => ({ run, index }))
    .sort((a, b) => Number(!a.run.recorded) - Number(!b.run.recorded));
  return (
    <div class="comparison">
      <table aria-label="Policies, with differences from the first">
        <thead>
          <tr>
            <th scope="col">Policy</th>
            <th scope="col">Cost</th>
            {COLUMNS.assumed.map((name) => (
              <th key={name} scope="col" class="assumed" title={`${FIGURES[name].assumed} It rests on assumptions.`}>
                {FIGURES[name].column}
              </th>
            ))}
            {COLUMNS.counted.map((name) => (
              <th key={name} scope="col" class="count">
                {FIGURES[name].column}
              </th>
            ))}
            <th scope="col" class="strip">
              <div ref={ref}>Sent at the playhead</div>
            </th>
          </tr>
        </thead>
        <tbody>
          {rows.map(({ run, index }) => (
            <tr key={pens[index].color}>
              <th scope="row">
                <button type="button" aria-pressed={index === focus} onClick={() => focusPolicy(work, index)}>
                  <InlineKey {...pens[index]} /> {run.setup.policy.title}
                </button>{" "}
                {run.recorded ? <span class="tag">from the log</span> : <PolicyBadge policy={policies[index]} />}{" "}
                <WarningCount run={run} />
              </th>
              <Figures run={run} first={rows[0].run} />
              <td class="strip">
                {width > 0 && <StripAtPlayhead run={run} isFocus={index === focus} ruler={ruler} />}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
