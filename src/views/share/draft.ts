import { InputError } from "../../../sim/input-error.ts";
import { addressOf, type Place } from "../../app/address.ts";
import { type Fields, type State, withFields } from "../../stage/stage.ts";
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

export function draftOf({ scenario: { title, note }, fields: { hide = "", lock = "" } }: State) {
  return { title, note, hide, lock };
}

function baseOf(typed: string): string {
  const base = typed.trim().replace(/#.*/, "");
  const whole = base.includes("://") ? base : `${/^[\d.]+(:|\/|$)|:\d+/.test(base) ? "http" : "https"}://${base}`;
  if (/^https?:/i.test(whole) && URL.canParse(whole)) return new URL(whole).href;
  throw new InputError("That is not a web address. One looks like https://example.org/cutpoint/.");
}

/** The stage as a link gives it. With `figure`, it has those fields and only what a figure reads of its own. */
export function drafted(state: State, { title, note, hide, lock, trace }: Draft, figure?: Fields): State {
  const { axis, colors, recorded, reuse } = state.fields;
  const own = figure ? withFields(figure, { axis, colors, recorded, reuse }) : state.fields;
  const fields = withFields(own, { hide: hide || null, lock: lock || null });
  return { ...state, scenario: { ...state.scenario, title, note }, fields, log: state.log && { ...state.log, trace } };
}

/** The address of the copy of Cutpoint that a link points at. */
export const homeOf = ({ base }: Draft): string => (base ? baseOf(base) : location.href.split("#")[0]);

export function linkOf(state: State, { learn, playhead }: Place, draft: Draft): string {
  // A link gives a question, and a playhead that was moved after the reveal could show its answer.
  const isRevealed = (usePage.getState().page?.answer ?? null) !== null;
  const place = { learn: learn && withFields(learn, { answer: null }), playhead: isRevealed ? {} : playhead };
  return addressOf(drafted(state, draft), { ...place, isPresenting: false }, homeOf(draft));
}

/** Why nobody else could open a link; `null` if they could. */
export function whyUnreachable(link: string): string | null {
  const { protocol, hostname } = new URL(link);
  if (protocol === "file:") return "This link points at a file on your disk, so others cannot open it.";
  const isOwn = /^(.+\.)?localhost$|^127\.[\d.]+$|^0\.0\.0\.0$|^\[::1?\]$/.test(hostname);
  return isOwn ? "This link points at your own machine, so others cannot open it." : null;
}
