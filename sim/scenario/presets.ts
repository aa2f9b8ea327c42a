import agentsCompared from "../../presets/scenarios/agents-compared.json" with { type: "json" };
import backgroundSummary from "../../presets/scenarios/background-summary.json" with { type: "json" };
import bigPastes from "../../presets/scenarios/big-pastes.json" with { type: "json" };
import biggerWindow from "../../presets/scenarios/bigger-window.json" with { type: "json" };
import checkout502 from "../../presets/scenarios/checkout-502.json" with { type: "json" };
import cjkText from "../../presets/scenarios/cjk-text.json" with { type: "json" };
import coffeeBreaks from "../../presets/scenarios/coffee-breaks.json" with { type: "json" };
import compactWhileIdle from "../../presets/scenarios/compact-while-idle.json" with { type: "json" };
import forgetAndReread from "../../presets/scenarios/forget-and-reread.json" with { type: "json" };
import growingSummary from "../../presets/scenarios/growing-summary.json" with { type: "json" };
import layeredSummaries from "../../presets/scenarios/layered-summaries.json" with { type: "json" };
import local32k from "../../presets/scenarios/local-32k.json" with { type: "json" };
import maskingAndTheCache from "../../presets/scenarios/masking-and-the-cache.json" with { type: "json" };
import millionWindow from "../../presets/scenarios/million-window.json" with { type: "json" };
import noCheckInTheLoop from "../../presets/scenarios/no-check-in-the-loop.json" with { type: "json" };
import offloading from "../../presets/scenarios/offloading.json" with { type: "json" };
import oldThinking from "../../presets/scenarios/old-thinking.json" with { type: "json" };
import oneLongSpan from "../../presets/scenarios/one-long-span.json" with { type: "json" };
import oneReserveTwoWindows from "../../presets/scenarios/one-reserve-two-windows.json" with { type: "json" };
import orphanedResults from "../../presets/scenarios/orphaned-results.json" with { type: "json" };
import ownOrProviders from "../../presets/scenarios/own-or-providers.json" with { type: "json" };
import piDefaults from "../../presets/scenarios/pi-defaults.json" with { type: "json" };
import pruningEveryStep from "../../presets/scenarios/pruning-every-step.json" with { type: "json" };
import retainedMessages from "../../presets/scenarios/retained-messages.json" with { type: "json" };
import rollingSummary from "../../presets/scenarios/rolling-summary.json" with { type: "json" };
import subAgents from "../../presets/scenarios/sub-agents.json" with { type: "json" };
import summaryCallCache from "../../presets/scenarios/summary-call-cache.json" with { type: "json" };
import { unknownName } from "../settings/names.ts";
import { readScenario, type Scenario } from "./scenario.ts";

/** By name, in the order listed; the first is the default. */
const PRESET_FILES = {
  "pi-defaults": piDefaults,
  "checkout-502": checkout502,
  "one-long-span": oneLongSpan,
  "big-pastes": bigPastes,
  "local-32k": local32k,
  "million-window": millionWindow,
  "cjk-text": cjkText,
  "coffee-breaks": coffeeBreaks,
  "agents-compared": agentsCompared,
  "no-check-in-the-loop": noCheckInTheLoop,
  "one-reserve-two-windows": oneReserveTwoWindows,
  "masking-and-the-cache": maskingAndTheCache,
  "orphaned-results": orphanedResults,
  "growing-summary": growingSummary,
  "compact-while-idle": compactWhileIdle,
  "retained-messages": retainedMessages,
  "forget-and-reread": forgetAndReread,
  "bigger-window": biggerWindow,
  "pruning-every-step": pruningEveryStep,
  "summary-call-cache": summaryCallCache,
  offloading: offloading,
  "rolling-summary": rollingSummary,
  "layered-summaries": layeredSummaries,
  "background-summary": backgroundSummary,
  "sub-agents": subAgents,
  "old-thinking": oldThinking,
  "own-or-providers": ownOrProviders,
};

export const PRESETS: readonly { name: string; title: string }[] = Object.entries(PRESET_FILES).map(
  ([name, { title }]) => ({ name, title }),
);

export function findPreset(name = PRESETS[0].name): Scenario {
  if (!Object.hasOwn(PRESET_FILES, name)) throw unknownName("preset", name, Object.keys(PRESET_FILES));
  return readScenario(PRESET_FILES[name as keyof typeof PRESET_FILES]);
}
