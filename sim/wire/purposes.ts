import { sharedChars } from "../figures/verdict.ts";
import type { WirePrompt } from "./protocol.ts";
import { systemOf } from "./protocol.ts";
import type { Recognition } from "./script.ts";

// Tells a step of the conversation from a call for a summary, by the request's structure and never by its words.

/** "aside" is a request between turns that asks for neither, such as "continue". "either" must be found out. */
export type Purpose = "step" | "summary" | "aside" | "either";

/** Enough of a trailing note to know it again, whatever numbers are in it. */
const formOf = (tail: string): string => tail.slice(0, 200).replace(/\d+/g, "").slice(0, 40);

export interface Situation {
  /** The index in the history of the last message that the program was given. */
  newest: number;
  /** False after a final answer, until the program has the user's next message. */
  isMidTurn: boolean;
  endsInProbe: boolean;
  /** What the program's header says. */
  stated?: string;
}

export class Purposes {
  private hasSeenTools = false;
  /** Of the last step; `null` before the first. */
  private system: string | null = null;
  /** Written since the last step. */
  private summaries: string[] = [];
  /** What requests with such a trailing note have turned out to be. */
  private readonly tails = new Map<string, Purpose>();
  private probed: string | null = null;

  of(prompt: WirePrompt, { found, tail }: Recognition, { newest, isMidTurn, endsInProbe, stated }: Situation): Purpose {
    if (this.probed !== null) this.tails.set(this.probed, endsInProbe ? "step" : "summary");
    this.probed = null;
    const hasTools = prompt.tools.length > 0;
    this.hasSeenTools ||= hasTools;
    if (stated === "summary" || prompt.wants === "compaction") return "summary";
    const holdsNewSummary = found.some(
      ({ of, message }) => !of && this.summaries.some((text) => message.content.includes(text)),
    );
    if (!isMidTurn) return hasTools && holdsNewSummary ? "aside" : "summary";
    if (stated === "step" || endsInProbe) return "step";
    if (!hasTools && (this.hasSeenTools || prompt.wants)) return "summary";
    if (this.system === null) return hasTools || found.length <= newest + 1 ? "step" : "summary";
    if (hasTools && holdsNewSummary) return "step";
    const system = systemOf(prompt);
    const isAlike = 2 * sharedChars(system, this.system) >= Math.min(this.system.length, 48) || system === "";
    if (tail === "" && isAlike) return "step";
    const form = formOf(tail || system);
    if (this.tails.get(form) === "step") return "step";
    if (!hasTools || !found.some(({ of }) => of === newest)) return "summary";
    this.probed = this.tails.has(form) ? null : form;
    return this.tails.get(form) ?? "either";
  }

  noteStep(prompt: WirePrompt, { tail }: Recognition, isFirst = false): void {
    if (isFirst && tail !== "") this.tails.set(formOf(tail), "step");
    this.system = systemOf(prompt);
    this.summaries = [];
  }

  noteSummary(text: string): void {
    this.summaries.push(text);
  }
}
