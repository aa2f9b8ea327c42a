import "./bill.css";
import { max, sum } from "d3";
import { costFormat, priceOf, unitOf } from "../../../sim/figures/headline.ts";
import { COST_LABELS, COST_PARTS, costPartsAt } from "../../../sim/figures/running-cost.ts";
import type { Run } from "../../../sim/policy/run.ts";
import { useWork } from "../../app/app.ts";
import { COST_COLORS } from "../../charts/policy-style.ts";
import { focusedRun, ghostOf } from "../../stage/stage.ts";

const TITLES = { dollars: "bill", seconds: "time reading prompts", tokens: "tokens sent" };

function SoFar({ run }: { run: Run }) {
  const step = useWork((state) => state.step);
  return <p class="hint">{costFormat(run)(sum(costPartsAt(run, step)))} by the playhead</p>;
}

/** What the policy in focus spends and on what, beside the controls that change it. */
export function Bill() {
  const run = useWork(focusedRun);
  const ghost = useWork(ghostOf);
  const format = costFormat(run);
  const parts = costPartsAt(run, -1);
  const earlier = ghost && unitOf(ghost) === unitOf(run) ? costPartsAt(ghost, -1) : [];
  // A log's bill also has its abandoned branches, and its own summaries at their real price.
  const rest = priceOf(run) - sum(parts);
  const widthOf = (amount: number) => `${(100 * amount) / (max([...parts, ...earlier]) || 1)}%`;
  return (
    <section class="bill" aria-label="Cost">
      <h2>
        <span>
          {run.setup.policy.title}: {TITLES[unitOf(run)]}
        </span>
        <b>{format(priceOf(run))}</b>
      </h2>
      <dl>
        {COST_PARTS.map(
          (part, index) =>
            (parts[index] > 0 || earlier[index] > 0) && (
              <div key={part} title={earlier.length > 0 ? `Before the change: ${format(earlier[index])}` : undefined}>
                <dt>{COST_LABELS[part]}</dt>
                <dd class="bar">
                  <span style={{ width: widthOf(parts[index]), background: COST_COLORS[index] }} />
                  {earlier.length > 0 && <span class="ghost" style={{ width: widthOf(earlier[index]) }} />}
                </dd>
                <dd>{format(parts[index])}</dd>
              </div>
            ),
        )}
      </dl>
      {format(Math.abs(rest)) !== format(0) && (
        <p class="hint">
          {format(Math.abs(rest))}{" "}
          {rest > 0 ? "more for calls that are not drawn" : "less, to match the log's own bill"}
        </p>
      )}
      <SoFar run={run} />
    </section>
  );
}
