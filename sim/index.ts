export { type Input, readInput } from "./agents/read-log.ts";
export { type Advice, type AdviceOptions, tuneScenario } from "./compare/advice/advice.ts";
export { findOptimum, type Optimum } from "./compare/optimum/optimum.ts";
export type { SweepOptions } from "./compare/sweep/plan.ts";
export { type SweepReport, sweepScenario } from "./compare/sweep/report.ts";
export type { Conversation, ConversationEvent, Fact } from "./conversation/conversation.ts";
export { type MessageText, messageText } from "./conversation/text.ts";
export type { Form, Note, Range, Segment } from "./engine/context.ts";
export type { Live } from "./engine/live.ts";
export { ESTIMATE, MESSAGES, RESULTS, TOKENS, TURNS } from "./engine/measures.ts";
export type { Alarm, Edit, Point, Policy, View } from "./engine/policy.ts";
export { MODELS } from "./engine/provider/catalog.ts";
export type { Model } from "./engine/provider/model.ts";
export type { Compaction, Request, Step } from "./engine/steps.ts";
export type { Totals } from "./engine/totals.ts";
export { digestOf } from "./figures/digest.ts";
export { explainStep } from "./figures/explain.ts";
export { type Fate, factFates } from "./figures/facts.ts";
export { headlineOf } from "./figures/headline.ts";
export { type RunReport, reportOf } from "./figures/output.ts";
export type { Warning } from "./figures/warnings/warning.ts";
export { warningsOf } from "./figures/warnings/warnings.ts";
export { InputError } from "./input-error.ts";
export type { Replay } from "./logs/replay.ts";
export { readTrace, replayToTrace, type Trace, toTrace } from "./logs/trace.ts";
export type {
  BeforeCompact,
  BeforeCompactEvent,
  BeforeCompactResult,
  Check,
  Cut as CutBlock,
  CutPoint,
  CutRequest,
  Preparation,
  Summarizer as SummarizerBlock,
  SummaryPlan,
  Trigger as TriggerBlock,
} from "./policy/parts.ts";
export { liveAt, type Run, type RunOptions, type Setup, Simulation, simulate } from "./policy/run.ts";
export type { Plugins, PolicySpec } from "./policy/spec.ts";
export type { ChatMessage, Trimmer, TrimmerContext } from "./policy/trimmer/chat.ts";
export { type SketchedMessage, viewOf } from "./policy/view-of.ts";
export type { OwnCheck, OwnCut, OwnCutRequest, OwnLive, OwnTrigger } from "./sandbox/api.ts";
export { type Fit, fitWorkload, withFit } from "./scenario/fit.ts";
export { linkFragment, readLink } from "./scenario/link.ts";
export { POLICIES } from "./scenario/policies.ts";
export { findPreset, PRESETS } from "./scenario/presets.ts";
export { conversationOf, runScenario } from "./scenario/run-scenario.ts";
export { readScenario, type Scenario } from "./scenario/scenario.ts";
export { withSetting } from "./scenario/settings.ts";
export { setupOf } from "./scenario/setup.ts";
