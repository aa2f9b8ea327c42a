// What a log's calls need, beside their usage, to be priced.
import type { Log } from "./log.ts";

const DAY = 86_400_000;
/** Bedrock's ids for one region, as against "global.". */
const REGIONAL_ID = /(^|\/)(us|us-gov|eu|apac|jp|au|ca)\.anthropic\./;
/** Nobody runs these on a machine of their own, whatever the provider is called. */
const HOSTED_MODEL = /(^|[/.])(claude|gemini|grok|gpt-\d|o\d|codex)/i;
const PLAN = /coding|plan|copilot|oauth/i;

/** Gives each call its day and its region, and sets aside a subscription's cost of zero. Returns notes on that. */
export function settlePrices({ items, calls, providers }: Log): string[] {
  let [day, dayNumber]: [string | undefined, number] = [undefined, Number.NaN];
  for (const item of items) {
    if (item.type !== "message" || !item.request || item.time === null) continue;
    if (Math.floor(item.time / DAY) !== dayNumber) day = new Date(item.time).toISOString().slice(0, 10);
    dayNumber = Math.floor(item.time / DAY);
    item.request.day = day;
  }
  // A call outside the conversation is taken to be of the same day as the one before it.
  day = calls.find((call) => call.day)?.day;
  let isSubscribed = false;
  for (const call of calls) {
    day = call.day ??= day;
    const model = call.model ?? "";
    if (REGIONAL_ID.test(model)) call.isRegional = true;
    if (call.cost !== 0 || !(HOSTED_MODEL.test(model) || PLAN.test(providers?.get(model) ?? ""))) continue;
    call.cost = null;
    isSubscribed = true;
  }
  return isSubscribed ? ["It logs a cost of zero, as on a subscription, so those calls are shown at list prices."] : [];
}
