import type { Live } from "../engine/live.ts";
import { storedText } from "../engine/stored-text.ts";
import type { Check, Cut, Trigger } from "../policy/parts.ts";
import type { Bridge } from "./bridge.ts";
import { wrongAnswer } from "./code-error.ts";
import { clip, type Output, remarkOnFields } from "./output.ts";
import type { LiveFacts, Offer } from "./protocol.ts";

export function ownTrigger(bridge: Bridge, offer: NonNullable<Offer["trigger"]>, show: ShowLive): Trigger {
  const ask = (entry: "fires" | "explain", check: Check): unknown => {
    const { point, tokens, window, at, requests, compactions, live } = check;
    bridge.services.quote = () => check.quote();
    const answer = bridge.call(entry, { point, tokens, window, at, requests, compactions }, show(live));
    bridge.services.quote = undefined;
    return answer;
  };
  // The engine asks at every step.
  const thresholds = new Map<number, number>();
  const threshold = (window: number): number => {
    const found = thresholds.get(window) ?? bridge.call("threshold", window);
    if (typeof found !== "number") throw wrongAnswer("The trigger's threshold", "a number", found);
    thresholds.set(window, found);
    return found;
  };
  const { idleSeconds } = offer;
  if (idleSeconds !== undefined && !(typeof idleSeconds === "number" && idleSeconds >= 0)) {
    throw wrongAnswer("The trigger's idleSeconds", "a number from 0 up", idleSeconds);
  }
  return {
    fires(check) {
      const answer = ask("fires", check);
      if (typeof answer !== "boolean") throw wrongAnswer("The trigger's answer", "true or false", answer);
      return answer;
    },
    explain: (check) => (offer.explains ? clip(String(ask("explain", check))) : "your trigger fired"),
    threshold: offer.hasThreshold ? threshold : undefined,
    idleSeconds,
  };
}

export function ownCut(bridge: Bridge, offer: NonNullable<Offer["cut"]>, show: ShowLive, output: Output): Cut {
  return {
    find({ live, ...facts }) {
      const answer = bridge.call("find", { ...facts, midSpan: facts.midTurn }, show(live));
      remarkOnFields(output, "the cut's result", answer, ["firstKept", "reachedAt", "keepFrom"]);
      const point: { firstKept?: unknown; keepFrom?: unknown; reachedAt?: unknown } =
        answer instanceof Object ? answer : { firstKept: answer };
      const [firstKept, reachedAt] = [point.firstKept ?? point.keepFrom, point.reachedAt];
      const range = `a whole number from 0 to ${live.count}`;
      if (!isIndex(firstKept, live.count)) throw wrongAnswer("The cut", range, firstKept);
      if (reachedAt !== undefined && !isIndex(reachedAt, live.count)) throw wrongAnswer("reachedAt", range, reachedAt);
      return { firstKept, reachedAt };
    },
    rule: (window) => (offer.hasRule ? clip(String(bridge.call("rule", window))) : "ask your cut"),
  };
}

export function isIndex(value: unknown, most: number): value is number {
  return typeof value === "number" && Number.isInteger(value) && value >= 0 && value <= most;
}

export type ShowLive = (live: Live) => LiveFacts;

/** Nothing is copied in: the code's `live` asks about one message at a time, and remembers the answers. */
export function liveShower(bridge: Bridge): ShowLive {
  let shown: Live;
  let version = 0;
  bridge.services.ask = (question, index) => {
    if (question === "promptTokens" || question === "promptEstimate") return shown[question];
    if (question === "isResult" && index === shown.count) return false;
    if (!isIndex(index, shown.count - 1)) {
      throw new RangeError(`live.${question}(${index}) is out of range: the messages are 0 to ${shown.count - 1}.`);
    }
    if (question === "text") return storedText(shown.session, shown.position(index)).text;
    if (question === "tool") return shown.isResult(index) ? shown.session.toolAt(shown.position(index)) : "";
    return shown[question](index);
  };
  return (live) => {
    if (live.context !== shown?.context) version++;
    shown = live;
    bridge.progress = live.session.length;
    return { count: live.count, version };
  };
}
