import { useEffect } from "preact/hooks";
import { describeLimits, keepOf, type Limits, limitParams, readLimits } from "../../../sim/compare/advice/limits.ts";
import { type Recommendation, recommend } from "../../../sim/compare/advice/recommend.ts";
import { planSearch } from "../../../sim/compare/advice/search.ts";
import { agentToTune, contradictionIn, forTuning } from "../../../sim/compare/advice/sessions.ts";
import type { Execution } from "../../../sim/compare/sweep/run-sweep.ts";
import { MODELS } from "../../../sim/engine/provider/catalog.ts";
import { isPriced } from "../../../sim/engine/provider/model.ts";
import { formatCount, plural } from "../../../sim/format.ts";
import { InputError } from "../../../sim/input-error.ts";
import { fitted } from "../../../sim/scenario/fitted.ts";
import { windowQuestion } from "../../../sim/scenario/replay/logged-model.ts";
import type { Scenario } from "../../../sim/scenario/scenario.ts";
import { setFields, useWork } from "../../app/app.ts";
import { attempt } from "../../stage/attempt.ts";
import type { OpenLog } from "../../stage/stage.ts";
import { AwaitsLog } from "../awaits-log.tsx";
import { CheckedControl } from "../controls/checked-control.tsx";
import { Fold } from "../controls/setting-list.tsx";
import { Answer } from "./answer.tsx";
import { createJob } from "./jobs.ts";
import { Progress } from "./progress.tsx";
import type { Workload } from "./workload.ts";

const job = createJob<Recommendation>();
/** Logs that were opened for advice get it unasked, once. */
const started = new WeakSet<OpenLog>();
const LIMIT_NAMES = Object.keys(limitParams) as (keyof Limits)[];

function withPrice(scenario: Scenario): Scenario {
  if (isPriced(scenario.model) || scenario.model.prefillRate > 0) return scenario;
  throw new InputError(
    "This model has no price to lower. Enter its prices, or a local model's prefill speed, under Model.",
  );
}

export function Recommend({ workload: { scenario, replays, key } }: { workload: Workload }) {
  const given = useWork(({ fields }) =>
    JSON.stringify(Object.fromEntries(LIMIT_NAMES.map((name) => [name, fields[name]]))),
  );
  const log = useWork((state) => state.log);
  const beside = useWork((state) => state.scenario.policies);
  const [focused] = scenario.policies;
  const agent = agentToTune(focused, beside, log?.replay);
  const asked = { ...scenario, policies: [agent] };
  const question = key + given + JSON.stringify(agent);
  const { value: limits = readLimits({}, asked), mistake } = attempt(() =>
    readLimits(JSON.parse(given), withPrice(asked)),
  );
  const search = async (execution: Execution): Promise<Recommendation> => {
    const { scenario: tuned, logs } = forTuning(asked, replays);
    return recommend(planSearch(tuned, { limits: JSON.parse(given), logs }), execution);
  };
  const { question: answered, result, progress } = job.useJob();
  useEffect(() => job.cancel, [question]);
  useEffect(() => {
    if (!log?.tuned || started.has(log)) return;
    started.add(log);
    if (!mistake) job.start(question, search);
  }, [log]);
  const contradiction = contradictionIn(replays, asked);
  const { model } = fitted(agent, scenario.model);
  const guess = log && windowQuestion(scenario, log.replay);
  const title = MODELS.find(({ name }) => name === model.name)?.title ?? model.name;
  const work =
    replays.length > 1
      ? `your ${plural(replays.length, "session")}`
      : replays.length > 0
        ? "your log"
        : "many conversations like the one in Explore";
  const applies = (name: keyof Limits): boolean => name !== "minKeep" || keepOf(asked) !== null;
  return (
    <section class="recommend" aria-labelledby="recommend-title">
      <div class="ask">
        <h1 id="recommend-title">What should I set?</h1>
        {progress === null ? (
          <button type="button" class="primary" disabled={!!mistake} onClick={() => job.start(question, search)}>
            Recommend settings
          </button>
        ) : (
          <Progress label="Searching for settings" share={progress} onCancel={job.cancel} />
        )}
        <p>
          {agent !== focused && `${focused.title} has no settings file. `}
          Tries the settings of <b>{agent.title}</b> for <b>{title}</b>, with a window of {formatCount(model.window)},
          on {work}.{guess && <b> {guess} Set the real one under Model before you use the answer.</b>}
        </p>
      </div>
      <AwaitsLog />
      {log?.tuned?.note && <p class="caution">{log.tuned.note} To tune those, reload and open them alone.</p>}
      {contradiction && <p class="caution">{contradiction}</p>}
      <Fold title={`Limits: ${describeLimits(limits)}`}>
        {LIMIT_NAMES.filter(applies).map((name) => (
          <CheckedControl
            key={name}
            name={name}
            param={limitParams[name]}
            value={limits[name]}
            onChange={(value) => setFields({ [name]: String(value) })}
          />
        ))}
      </Fold>
      <div aria-live="polite">
        {mistake && <p class="mistake">{mistake}</p>}
        {result && answered === question && <Answer found={result} />}
      </div>
    </section>
  );
}
