import { useEffect, useLayoutEffect, useMemo } from "preact/hooks";
import { describeLimits, keepOf, type Limits, limitParams, readLimits } from "../../../sim/compare/advice/limits.ts";
import type { SessionsAdvice } from "../../../sim/compare/advice/own-sessions.ts";
import { type Recommendation, recommend } from "../../../sim/compare/advice/recommend.ts";
import { hasBills } from "../../../sim/compare/advice/replays.ts";
import { dialectFor, planSearch } from "../../../sim/compare/advice/search.ts";
import { agentToTune, contradictionIn } from "../../../sim/compare/advice/sessions.ts";
import type { Execution } from "../../../sim/compare/sweep/run-sweep.ts";
import { MODELS } from "../../../sim/engine/provider/catalog.ts";
import { isPriced } from "../../../sim/engine/provider/model.ts";
import { formatCount, plural } from "../../../sim/format.ts";
import { InputError } from "../../../sim/input-error.ts";
import { fitted } from "../../../sim/scenario/fitted.ts";
import { windowQuestion } from "../../../sim/scenario/replay/logged-model.ts";
import { replayedConversation } from "../../../sim/scenario/replay/what-if.ts";
import type { Scenario } from "../../../sim/scenario/scenario.ts";
import { setFields, useWork, work } from "../../app/app.ts";
import { shelvedIn } from "../../app/logs.ts";
import { useShelf } from "../../app/shelf.ts";
import { attempt } from "../../stage/attempt.ts";
import type { OpenLog } from "../../stage/stage.ts";
import { AwaitsLog } from "../awaits-log.tsx";
import { CheckedControl } from "../controls/checked-control.tsx";
import { Fold } from "../controls/setting-list.tsx";
import { BillAnswer, SearchAnswer } from "./answer.tsx";
import { createJob, workers } from "./jobs.ts";
import { Progress } from "./progress.tsx";
import { useField, type Workload } from "./workload.ts";

const job = createJob<Recommendation | SessionsAdvice[]>();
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
  const { logs, settings } = useShelf();
  const [since, until] = [useField("since"), useField("until")];
  // A trace from a link is on no shelf.
  const sessions = useMemo(() => {
    if (!log || log.trace) return log ? [log.replay] : [];
    const shelved = attempt(() => shelvedIn(logs, work.getState().fields)).value ?? [];
    return shelved.map(({ replay }) => replay);
  }, [log, logs, since, until]);
  const isBilled = useMemo(() => hasBills(sessions), [sessions]);
  const question = given + JSON.stringify(isBilled ? [log?.mark, logs.length, since, until, settings] : [key, agent]);
  const { value: limits = readLimits({}, asked), mistake } = attempt(() =>
    readLimits(JSON.parse(given), withPrice(asked)),
  );
  const search = async (execution: Execution) => {
    const limits = JSON.parse(given);
    if (isBilled) return workers()[0].remote.adviseOn(sessions, { settings, limits });
    const conversations = replays.map((replay) => replayedConversation(replay, asked));
    return recommend(planSearch(asked, { limits, logs: conversations }), execution);
  };
  const { question: answered, result, progress } = job.useJob();
  // At once: a tap can change the question and start its search within one frame.
  useLayoutEffect(() => job.cancel, [question]);
  useEffect(() => {
    if (!log?.tuned || started.has(log)) return;
    started.add(log);
    if (!mistake) job.start(question, search);
  }, [log]);
  const contradiction = !isBilled && contradictionIn(replays, asked);
  const { model } = fitted(agent, scenario.model);
  const guess = log && windowQuestion(scenario, log.replay);
  const title = MODELS.find(({ name }) => name === model.name)?.title ?? model.name;
  const what =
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
        {isBilled ? (
          <p>
            Replays your {plural(sessions.length, "session")} under other settings, each on its own agent and model. It
            starts from the settings files that you have opened, or else from the defaults.
          </p>
        ) : (
          <p>
            {!dialectFor(focused) && `${focused.title} has no settings file. `}
            Tries the settings of <b>{agent.title}</b> for <b>{title}</b>, with a window of {formatCount(model.window)},
            on {what}.{guess && <b> {guess} Set the real one under Model before you use the answer.</b>}
          </p>
        )}
      </div>
      <AwaitsLog />
      {log?.tuned?.note && (
        <p class="hint">
          {isBilled ? "The sweep below is" : "This is"} {log.tuned.note}
        </p>
      )}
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
        {result &&
          answered === question &&
          (Array.isArray(result) ? (
            result.map((advice) => <BillAnswer key={advice.agent} advice={advice} />)
          ) : (
            <SearchAnswer found={result} />
          ))}
      </div>
    </section>
  );
}
