import { useLayoutEffect, useMemo } from "preact/hooks";
import { withAgents } from "../../../sim/compare/sweep/front.ts";
import { describeSize, planSweep, pointCount, type Sweep, seedsParam } from "../../../sim/compare/sweep/plan.ts";
import { runSweep, type SweepResult } from "../../../sim/compare/sweep/run-sweep.ts";
import { InputError } from "../../../sim/input-error.ts";
import { setFields } from "../../app/app.ts";
import { attempt } from "../../stage/attempt.ts";
import { TypedField } from "../controls/control.tsx";
import { AxisFields, VALUES_HELP } from "./axis-fields.tsx";
import { createJob } from "./jobs.ts";
import { Progress } from "./progress.tsx";
import { SweepResults } from "./sweep-results.tsx";
import { variablesOf } from "./variables.ts";
import { askedIn, variedIn } from "./varied.ts";
import { useField, type Workload } from "./workload.ts";

const MAX_DRAWN_VALUES = 60;
/** A sweep of more messages than this waits for its button. */
const MAX_UNASKED_MESSAGES = 10_000_000;
/** A slider in the sidebar is left to come to rest. */
const SETTLE_MS = 150;

// A copy, because a sweep fills in one result, and only a new one is drawn.
const job = createJob<SweepResult>((result) => ({ ...result }));

const start = (question: string, sweep: Sweep) => job.start(question, (execution) => runSweep(sweep, execution));

function drawable(sweep: Sweep): Sweep {
  if (sweep.axes.every(({ values }) => values.length <= MAX_DRAWN_VALUES)) return withAgents(sweep);
  throw new InputError(`The page draws up to ${MAX_DRAWN_VALUES} values of a setting. For more, use cutpoint sweep.`);
}

function Switch({ field, children }: { field: string; children: string }) {
  const isOn = useField(field) !== "off";
  return (
    <label class="switch">
      <input type="checkbox" checked={isOn} onChange={() => setFields({ [field]: isOn ? "off" : null }, true)} />
      {children} <span class="tag">assumed</span>
    </label>
  );
}

export function SweepSection({ workload: { scenario, conversation, logs, key } }: { workload: Workload }) {
  const variables = useMemo(() => variablesOf(scenario, logs.length > 0), [key]);
  const asked = askedIn([useField("vary"), useField("vary2")]);
  const { vary, lacked } = useMemo(() => variedIn(asked, scenario, variables), [variables, asked[0], asked[1]]);
  const seeds = useField("seeds") ?? String(seedsParam.default);
  const facts = useField("followFacts") !== "off";
  const question = JSON.stringify([key, vary, seeds, facts]);
  const { value: sweep, mistake } = useMemo(
    () => attempt(() => drawable(planSweep(scenario, { vary, seeds, logs, facts, byLabel: true }))),
    [question],
  );
  const { question: answered, result, progress } = job.useJob();
  const shown = answered === question ? result : null;
  const isRunning = progress !== null;
  const results = useMemo(() => shown && <SweepResults result={shown} isRunning={isRunning} />, [shown, isRunning]);

  // At once: a tap can change the question and start its sweep within one frame.
  useLayoutEffect(() => {
    const isSmall = sweep && pointCount(sweep) * sweep.seeds * conversation.length <= MAX_UNASKED_MESSAGES;
    const delay = answered === null ? 0 : SETTLE_MS;
    const timer = isSmall && shown?.done !== 1 ? setTimeout(start, delay, question, sweep) : undefined;
    return () => {
      clearTimeout(timer);
      job.cancel();
    };
  }, [question]);

  return (
    <section class="sweep" aria-labelledby="sweep-title" data-done={shown?.done === 1}>
      <h2 id="sweep-title">What if I change a setting?</h2>
      <div class="sweep-form">
        <AxisFields axis={0} asked={asked} varied={vary} variables={variables} />
        <AxisFields axis={1} asked={asked} varied={vary} variables={variables} />
        {logs.length === 0 && (
          <span class="seeds">
            on <TypedField id="seeds" text={seeds} onCommit={(typed) => setFields({ seeds: typed }, true)} />
            <label for="seeds">seeds</label>
            <span id="seeds-help" hidden>
              {seedsParam.help}
            </span>
          </span>
        )}
      </div>
      <div class="sweep-form">
        <span class="hint">{VALUES_HELP}</span>

        {logs.length === 0 && <Switch field="followFacts">Follow facts</Switch>}
        <span class="size">{sweep && describeSize(sweep)}</span>
        {progress !== null && <Progress label="Running the sweep" share={progress} onCancel={job.cancel} />}
        {progress === null && sweep && shown?.done !== 1 && (
          <button type="button" class="primary" onClick={() => start(question, sweep)}>
            Run the sweep
          </button>
        )}
      </div>
      {lacked.length > 0 && (
        <p class="hint lacked">
          {scenario.policies[0].title} has no {lacked.map((label) => `“${label}”`).join(" or ")} to vary.
        </p>
      )}
      {mistake && (
        <p class="mistake" role="alert">
          {mistake}
        </p>
      )}
      {results}
    </section>
  );
}
