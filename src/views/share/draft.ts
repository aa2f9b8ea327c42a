import { InputError } from "../../../sim/input-error.ts";
import { addressOf } from "../../store/address.ts";
import { withoutLocks } from "../../store/locks.ts";
import type { State } from "../../store/store.ts";
import { usePage } from "../learn/page.ts";

/** What a link is to carry besides the screen. Changing it changes the link alone. */
export interface Draft {
  title: string;
  note: string;
  hide: string;
  lock: string;
  /** The packed trace of the open log, if it is to go along. */
  trace: string | undefined;
  /** The address of another copy of Cutpoint, as typed; "" for this one. */
  base: string;
}

export function draftOf({ scenario: { title, note }, fields: { hide = "", lock = "" } }: State): Draft {
  return { title, note, hide, lock, trace: undefined, base: "" };
}

function baseOf(typed: string): string {
  const base = typed.trim().replace(/#.*/, "");
  const whole = base.includes("://") ? base : `${/^[\d.]+(:|\/|$)|:\d+/.test(base) ? "http" : "https"}://${base}`;
  if (/^https?:/i.test(whole) && URL.canParse(whole)) return new URL(whole).href;
  throw new InputError("That is not a web address. One looks like https://example.org/cutpoint/.");
}

export function linkOf(state: State, { title, note, hide, lock, trace, base }: Draft, embed?: string): string {
  const { present: _, answer: _answer, ...shown } = withoutLocks(state.fields);
  const { axis, colors, recorded } = shown;
  const wanted = {
    ...(embed ? { embed, axis, colors, recorded } : shown),
    ...(hide && { hide }),
    ...(lock && { lock }),
  };
  const fields = Object.fromEntries(Object.entries(wanted).filter(([, value]) => value !== undefined));
  const scenario = { ...state.scenario, title, note };
  // A link gives a question, and a playhead that was moved after the reveal could show its answer.
  const { page } = usePage.getState();
  const unmoved = !embed && page && page.answer !== null && { step: page.played.step, focus: 0 };
  return addressOf(
    { ...state, ...unmoved, scenario, fields, log: state.log && { ...state.log, trace } },
    base && baseOf(base),
  );
}

/** Why nobody else could open a link; `null` if they could. */
export function whyUnreachable(link: string): string | null {
  const { protocol, hostname } = new URL(link);
  if (protocol === "file:") return "This link points at a file on your disk, so others cannot open it.";
  const isOwn = /^(.+\.)?localhost$|^127\.[\d.]+$|^0\.0\.0\.0$|^\[::1?\]$/.test(hostname);
  return isOwn ? "This link points at your own machine, so others cannot open it." : null;
}
