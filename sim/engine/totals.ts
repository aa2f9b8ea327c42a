import type { BillLine } from "./bill.ts";

export class Totals {
  requests = 0;
  compactions = 0;
  splitTurns = 0;
  midSpanCuts = 0;
  failedSpans = 0;
  peakPromptTokens = 0;
  /** Tokens of the accepted requests; summary calls have their own totals. */
  input = 0;
  cacheRead = 0;
  cacheWrite = 0;
  output = 0;
  /** USD: the sum of the five parts below and `otherCost`. */
  cost = 0;
  inputCost = 0;
  cacheReadCost = 0;
  cacheWriteCost = 0;
  outputCost = 0;
  summaryCost = 0;
  summaryCalls = 0;
  summaryInput = 0;
  summaryOutput = 0;
  rejected = 0;
  /** Compactions that were asked for and did not happen. */
  skipped = 0;
  /** Reads of something that the agent needed and no longer had. */
  rereads = 0;
  /** Needs that could not be met at all, and those among them that were for a result just asked for. */
  lostNeeds = 0;
  lostResults = 0;
  /** Requests of a trimmer or a program without the system prompt, and without the user's newest words. */
  lostSystem = 0;
  lostUser = 0;
  /** Those from which the user's newest words have gone with everything older, and with no summary. */
  outgrownUser = 0;
  /** How long the user waited for compactions. */
  waitSeconds = 0;
  /** Time spent reading prompts, on a local model. */
  prefillSeconds = 0;
  seconds = 0;
  /** Only a replay has this: see `Recording.otherCost`. */
  otherCost = 0;
}

/** Sets the totals that follow from a bill. */
export function addUpBill(totals: Totals, bill: readonly BillLine[]): void {
  totals.input = totals.cacheRead = totals.cacheWrite = totals.output = 0;
  totals.inputCost = totals.cacheReadCost = totals.cacheWriteCost = totals.outputCost = 0;
  totals.summaryCalls = totals.summaryInput = totals.summaryOutput = totals.summaryCost = totals.prefillSeconds = 0;
  for (const line of bill) {
    const { input, cacheRead, cacheWrite, output, model } = line;
    if (model.prefillRate > 0) totals.prefillSeconds += (input + cacheWrite) / model.prefillRate;
    if (line.billedFor === "summary") {
      totals.summaryCalls += line.count;
      totals.summaryInput += input + cacheRead + cacheWrite;
      totals.summaryOutput += output;
      totals.summaryCost += line.cost;
      continue;
    }
    totals.input += input;
    totals.cacheRead += cacheRead;
    totals.cacheWrite += cacheWrite;
    totals.output += output;
    totals.inputCost += line.costOf("input");
    totals.cacheReadCost += line.costOf("cacheRead");
    totals.cacheWriteCost += line.costOf("cacheWrite");
    totals.outputCost += line.costOf("output");
  }
  const { inputCost, cacheReadCost, cacheWriteCost, outputCost, summaryCost, otherCost } = totals;
  totals.cost = inputCost + cacheReadCost + cacheWriteCost + outputCost + summaryCost + otherCost;
}
