import { holds } from "../../engine/context.ts";
import type { Compaction, Request, Step } from "../../engine/steps.ts";
import type { FigureName } from "../../figures/figures.ts";
import { FIGURES } from "../../figures/figures.ts";
import { fatedFacts } from "../../figures/handoff.ts";
import { runningCostOf } from "../../figures/running-cost.ts";
import { futileCompactions } from "../../figures/soundness.ts";
import { countFates, STANDINGS, type Survival, survivalAt } from "../../figures/survival.ts";
import { formatCount, formatDollars, formatPercent } from "../../format.ts";
import { summaryIn } from "../../policy/parts.ts";
import { liveAt, type Run } from "../../policy/run.ts";
import type { Scenario } from "../../scenario/scenario.ts";
import { findSettings } from "../../scenario/settings.ts";
import { unknownName } from "../../settings/names.ts";
import { sumOf } from "../../sum.ts";

/** A scene once it has run: what its figures are read from. */
export interface Outcome {
  scenario: Scenario;
  runs: Run[];
  /** An index into the first run's steps. */
  step: number;
  /** The step as it opened: before the reveal, or before the learner touched a control. */
  before?: Outcome;
}

export interface Figure {
  /** `null` if the run has no such thing, as for the second compaction of a run with one. */
  value: number | null;
  format(value: number): string;
}

type Reader<Subject> = (subject: Subject, run: Run, outcome: Outcome) => number | null;
type Fields<Subject> = Record<string, Reader<Subject> | [Reader<Subject>, Figure["format"]]>;

interface Group {
  fields: string[];
  read(which: string, field: string, run: Run, outcome: Outcome): Figure;
}

function group<Subject>(
  find: (which: string, run: Run, outcome: Outcome) => Subject | null | undefined,
  fields: Fields<Subject>,
): Group {
  return {
    fields: Object.keys(fields),
    read(which, name, run, outcome) {
      const field = fields[name];
      const [read, format] = Array.isArray(field) ? field : [field, formatCount];
      const subject = find(which, run, outcome) ?? null;
      return { value: subject === null ? null : read(subject, run, outcome), format };
    },
  };
}

function nth<Item>(items: readonly Item[], which: string): Item | undefined {
  return which === "last" ? items.at(-1) : items[Number(which) - 1];
}

/** Another policy's run is read at the same place in the conversation. */
function stepOf(run: Run, { runs, step }: Outcome): Step | undefined {
  const own = runs[0].steps.at(step);
  return run === runs[0] ? own : run.steps.findLast(({ at }) => at <= (own?.at ?? 0));
}

/** How many requests after a compaction the bill so far is back down to the second policy's. */
function payback(compaction: Compaction, run: Run, { runs }: Outcome): number | null {
  if (runs.length < 2) return null;
  const [own, other] = [run, runs[1]].map((each) => {
    const parts = Object.values(runningCostOf(each));
    return each.steps.flatMap(({ type }, index) => (type === "request" ? [sumOf(parts, (part) => part[index])] : []));
  });
  const even = own.findIndex((bill, index) => index >= compaction.afterRequests && bill <= other[index]);
  return even < 0 ? null : even + 1 - compaction.afterRequests;
}

const SURVIVAL_FIELDS: Fields<Survival> = Object.fromEntries(
  (["said", "known", ...STANDINGS] as const).map((name) => [name, (survival: Survival) => survival[name]]),
);

/** What lessons call the figures that they can show. */
const LESSON_NAMES = {
  requests: "requests",
  rejected: "rejected",
  compactions: "compactions",
  rereads: "rereads",
  cost: "cost",
  failedTurns: "failedSpans",
  midTurnCuts: "midSpanCuts",
  peak: "peakPromptTokens",
  sent: "promptTokens",
  cached: "cachedShare",
  prefill: "prefillSeconds",
} as const;

function fromTable(name: FigureName): Fields<Run>[string] {
  const { of, format, formatOne = format } = FIGURES[name];
  return [(run) => (Number.isNaN(of(run)) ? null : of(run)), formatOne];
}

export const FIGURE_GROUPS: Record<string, Group> = {
  total: group((_, run) => run, {
    ...Object.fromEntries(Object.entries(LESSON_NAMES).map(([own, name]) => [own, fromTable(name)])),
    futileCompactions: (run) => futileCompactions(run).length,
    system: (run) => run.system.tokens,
  }),
  now: group<Step>((_, run, outcome) => stepOf(run, outcome), {
    tokens: (step, run) => liveAt(run, step).promptTokens,
    messages: (step, run) => liveAt(run, step).count,
    stored: (step) => step.stored,
    summary: (step) => summaryIn(step.context)?.tokens ?? 0,
    threshold: (step) => step.threshold,
  }),
  request: group<Request>(
    (which, run, outcome) =>
      which === "now" ? run.requests.find((request) => request === stepOf(run, outcome)) : nth(run.requests, which),
    {
      tokens: (request) => request.promptTokens,
      cached: (request) => request.cacheRead,
      uncached: (request) => request.input + request.cacheWrite,
      cost: [(request) => request.cost, formatDollars],
    },
  ),
  compaction: group<Compaction>((which, run) => nth(run.compactions, which), {
    request: (cut) => cut.afterRequests,
    before: (cut) => cut.promptBefore,
    after: (cut) => cut.promptAfter,
    firstKept: (cut) => cut.firstKept,
    kept: (cut) => cut.stored - cut.firstKeptAt,
    keptTokens: (cut) => cut.keptTokens,
    keptEstimate: (cut) => cut.keptEstimate,
    summarized: (cut) => cut.summarized,
    turnPrefix: (cut) => cut.turnPrefix,
    midTurn: (cut) => Number(cut.midTurn),
    summary: (cut) => cut.summary?.tokens ?? 0,
    replaced: (cut) => cut.promptBefore - cut.promptAfter + (cut.summary?.tokens ?? 0),
    cost: [(cut) => sumOf(cut.calls, (call) => call.cost), formatDollars],
    payback,
  }),
  message: group<number>(
    (which, { ledger: { session } }) => {
      const position = session.positionUpTo(Number(which));
      return position !== null && session.messageAt(position) === Number(which) ? position : null;
    },
    {
      tokens: (position, run) => run.ledger.session.tokens[position],
      timesSent: (position, run) =>
        run.requests.filter(({ stored, context }) => position < stored && holds(context, position)).length,
    },
  ),
  facts: group((which, run, outcome) => {
    const step = stepOf(run, outcome);
    if (which === "") return survivalAt(run, step);
    const named = fatedFacts(run, step).filter(({ fact }) => fact.text.toLowerCase().includes(which.toLowerCase()));
    return named.length > 0 ? countFates(named.map(({ fate }) => fate)) : null;
  }, SURVIVAL_FIELDS),
};

function settingFigure(scenario: Scenario, name: string): Figure {
  const setting = findSettings(scenario, name).at(0);
  const isShare = setting?.param.kind === "number" && setting.param.unit === "share";
  const value = setting && typeof setting.value !== "string" ? Number(setting.value) : null;
  return { value, format: isShare ? formatPercent : formatCount };
}

/** A figure by its name, such as "total.cost", "before.compaction.1.kept" or "policy2.facts.known". */
export function readFigure(name: string, outcome: Outcome): Figure {
  const [, before, policy = "1", kind, rest = ""] =
    /^(before\.)?(?:policy(\d)\.)?([^.]*)(?:\.(.*))?$/s.exec(name) ?? [];
  const source = before ? (outcome.before ?? outcome) : outcome;
  if (kind === "setting") return settingFigure(source.scenario, rest);
  if (!Object.hasOwn(FIGURE_GROUPS, kind))
    throw unknownName("kind of figure", kind, [...Object.keys(FIGURE_GROUPS), "setting"]);
  const { fields, read } = FIGURE_GROUPS[kind];
  const parts = rest.split(".");
  const field = parts.pop() ?? "";
  if (!fields.includes(field)) throw unknownName(`${kind} figure`, field, fields);
  const run = source.runs[Number(policy) - 1];
  return run ? read(parts.join("."), field, run, source) : { value: null, format: formatCount };
}
