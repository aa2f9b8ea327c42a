import "../controls/controls.css";
import { formatCount, formatDuration } from "../../../sim/format.ts";
import type { Run } from "../../../sim/policy/run.ts";
import type { Scenario } from "../../../sim/scenario/scenario.ts";
import type { ParamValue } from "../../../sim/settings/param.ts";
import { SHOWN } from "../../../sim/teach/capstone/figures.ts";
import { controlsOf } from "../../../sim/teach/capstone/problem.ts";
import { CheckedControl } from "../controls/checked-control.tsx";
import { TextTable } from "../text-table.tsx";

/** The figures of the run complained of, and beside them those of the learner's own, once there is one. */
export function Readings({ runs }: { runs: Run[] }) {
  const heads = [`In ${formatCount(runs[0].totals.requests)} requests`, "Reported", "Now"].slice(0, runs.length + 1);
  const rows = Object.values(SHOWN).map(({ label, format, of }) => [
    label,
    ...runs.map(of).map((value) => (Number.isNaN(value) ? "–" : format(value))),
  ]);
  return <TextTable label="Figures" rows={[heads, ...rows]} />;
}

/** Here these lack the headings that they have in Explore. */
const LABELS: Record<string, string> = {
  "timing.afterStep": "Check between steps",
  "timing.turnEnd": "Check at a turn's end",
  "summarizer.accumulates": "A summary builds on the last",
  "mask.every": "Mask in batches of",
};

interface Props {
  scenario: Scenario;
  /** As the model counts it, and the strips show it. */
  systemTokens: number;
  /** Left out while the settings may only be read. */
  onChange?(name: string, value: ParamValue): void;
}

export function SetUp({ scenario, systemTokens, onChange }: Props) {
  const { model, conversation } = scenario;
  const { size, growth } = scenario.policies[0].summarizer;
  const output =
    model.overflow === "input" ? "" : `, counting the ${formatCount(model.requestedOutput)} of output asked for`;
  return (
    <>
      <p class="hint">
        The window is <b>{formatCount(model.window)} tokens</b>
        {output}. The system prompt takes {formatCount(systemTokens)}. The cache lasts {formatDuration(model.lifetime)},
        or {formatDuration(model.longLifetime)} at a higher price. The work is in{" "}
        {conversation.cjk > 0 ? "Chinese and Japanese" : "English"}. A summary has {formatCount(Number(size))} tokens
        {Number(growth) > 0 && `, and ${formatCount(Number(growth))} more for each one that it builds on`}.
      </p>
      {controlsOf(scenario).map(([name, { param, value }]) => (
        <CheckedControl
          key={name}
          name={name}
          param={{
            ...param,
            label: LABELS[name] ?? param.label,
            ...(name === "trigger.reserve" && { slider: [0, model.window] as const }),
          }}
          value={value}
          locked={!onChange}
          onChange={(given) => onChange?.(name, given)}
        />
      ))}
    </>
  );
}
