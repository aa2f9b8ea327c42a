import type { RoleName } from "../conversation/conversation.ts";
import type { Check, CutRequest } from "../policy/parts.ts";

/** The messages being sent, numbered from 0, oldest first. The system prompt and the summary are not among them. */
export interface OwnLive {
  readonly count: number;
  /** The whole request, as the provider counts it and as Pi estimates it. */
  readonly promptTokens: number;
  readonly promptEstimate: number;
  role(index: number): RoleName;
  /** A user message that someone typed or pasted. */
  isTyped(index: number): boolean;
  isResult(index: number): boolean;
  chars(index: number): number;
  tokens(index: number): number;
  estimate(index: number): number;
  /** The tool that gave a result; "" for other messages. */
  tool(index: number): string;
  /** The message's visible text, as it was stored. */
  text(index: number): string;
}

export type OwnCheck = Omit<Check, "live" | "reported"> & { readonly live: OwnLive };
export type OwnCutRequest = Omit<CutRequest, "live"> & {
  readonly live: OwnLive;
  /** The same as `midTurn`, for code in stored links. */
  midSpan: boolean;
};

/** Code in stored links may call `firstKept` `keepFrom`. */
type OwnCutPoint = number | (({ firstKept: number } | { keepFrom: number }) & { reachedAt?: number });

/** What sandboxed code may export as `trigger`: a `Trigger`, or just its `fires`. */
export type OwnTrigger =
  | ((check: OwnCheck) => boolean)
  | {
      fires(check: OwnCheck): boolean;
      explain?(check: OwnCheck): string;
      /** Asked once for each window size. */
      threshold?(window: number): number;
      idleSeconds?: number;
    };

/** What sandboxed code may export as `cut`: a `Cut`, or just its `find`. A number stands for `firstKept`. */
export type OwnCut =
  | ((request: OwnCutRequest) => OwnCutPoint)
  | { find(request: OwnCutRequest): OwnCutPoint; rule?(window: number): string };
