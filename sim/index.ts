export { digestOf } from "./analysis/digest.ts";
export { explainStep } from "./analysis/explain.ts";
export { type Fate, factFates } from "./analysis/facts.ts";
export { headlineOf } from "./analysis/headline.ts";
export { type RunReport, reportOf } from "./analysis/report.ts";
export { type Warning, warningsOf } from "./analysis/warnings.ts";
export { MODELS } from "./catalog/models.ts";
export { POLICIES } from "./catalog/policies.ts";
export { findPreset, PRESETS } from "./catalog/presets.ts";
export type { Conversation, ConversationEvent, Fact } from "./conversation/conversation.ts";
export { type MessageText, messageText } from "./conversation/text.ts";
export type { Live } from "./engine/live.ts";
export { type Compaction, liveAt, type Request, type Run, type Setup, type Step, type Totals } from "./engine/run.ts";
export { type RunOptions, Simulation, simulate } from "./engine/simulation.ts";
export { InputError } from "./input-error.ts";
export { type Input, readInput } from "./logs/read.ts";
export type { Replay } from "./logs/replay.ts";
export { readTrace, replayToTrace, type Trace, toTrace } from "./logs/trace.ts";
export { findOptimum, type Optimum } from "./optimum/optimum.ts";
export type {
  BeforeCompact,
  BeforeCompactEvent,
  BeforeCompactResult,
  Check,
  Cut,
  CutPoint,
  CutRequest,
  Plugins,
  Preparation,
  Summarizer,
  SummaryPlan,
  Trigger,
} from "./policy/interfaces.ts";
export type { PolicySpec } from "./policy/policy.ts";
export type { Model } from "./provider/model.ts";
export type { OwnCheck, OwnCut, OwnCutRequest, OwnLive, OwnTrigger } from "./sandbox/api.ts";
export { linkFragment, readLink } from "./scenario/link.ts";
export { conversationOf, runScenario, setupOf } from "./scenario/run-scenario.ts";
export { readScenario, type Scenario } from "./scenario/scenario.ts";
export { withSetting } from "./scenario/settings.ts";
export { type Advice, type AdviceOptions, tuneScenario } from "./sweep/advice.ts";
export type { SweepOptions } from "./sweep/plan.ts";
export { type SweepReport, sweepScenario } from "./sweep/report.ts";
