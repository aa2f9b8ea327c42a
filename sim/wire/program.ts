import type { Conditions } from "../engine/assumptions.ts";
import { NO_CAP } from "../engine/messages.ts";
import type { Edit, Edits, MaybeAsync, Point, Rejection, View } from "../engine/policy.ts";
import { PolicyError } from "../engine/policy.ts";
import type { Model } from "../engine/provider/model.ts";
import type { Usage } from "../engine/provider/prices.ts";
import { priceListOf } from "../engine/provider/prices.ts";
import { inputLimit } from "../engine/provider/provider.ts";
import type { AvoidableMiss } from "../figures/verdict.ts";
import { promptOf } from "../logs/replay.ts";
import type { TrimmerHost } from "../policy/trimmer/trimmer.ts";
import { TrimmerPolicy } from "../policy/trimmer/trimmer.ts";
import type { Sent } from "./misses.ts";
import { explainMiss, summaryMiss } from "./misses.ts";
import type { Cached } from "./prefix-cache.ts";
import { costOfCached, PrefixCache, tokensOf } from "./prefix-cache.ts";
import type { Answer, Protocol, WirePrompt } from "./protocol.ts";
import { Refusal, unpairedRefusal } from "./protocol.ts";
import { Purposes } from "./purposes.ts";
import type { Recognition } from "./script.ts";
import { PROBE, type Script, withoutProbes } from "./script.ts";

// A real program as a policy. The engine plays the conversation as it does for any other; where it would ask a policy
// what to send, it waits for the program's next request.

/** A program that makes more requests than this without a step is going round in circles. */
const MOST_BETWEEN_STEPS = 200;

/** A request to a model, waiting for its answer. */
export interface Asked {
  type: "model";
  prompt: WirePrompt;
  protocol: Protocol;
  stated?: string;
  answer(answer: Omit<Answer, "id">): void;
  refuse(refusal: Refusal): void;
}

/** What a program does that the conversation has to wait for. */
export type Move = Asked | { type: "next"; answer(text: string | null): void } | { type: "end"; reason: string };

interface Step extends Asked {
  recognition: Recognition;
}

const NO_USAGE: Usage = { input: 0, cacheRead: 0, cacheWrite: 0, output: 0 };
export const AFTER_THE_END: Omit<Answer, "id"> = { text: "Done.", calls: [], usage: NO_USAGE };
const NO_HOST: TrimmerHost = { ask: () => ({ pieces: [] }), mostMessages: 20_000 };

export class Program extends TrimmerPolicy {
  readonly misses: AvoidableMiss[] = [];
  /** The last refusal of a request that has not been made good since. */
  refusal: Refusal | null = null;
  /** After how many steps it first left a turn although nothing was refused. */
  leftTurnAfter: number | null = null;
  private stepsInTurn = 0;
  private readonly purposes = new Purposes();
  private readonly cache = new PrefixCache();

  /** Made since the last step, and billed with the next. */
  private calls: Edit[] = [];
  /** The one among them that may turn out to have been a step. */
  private probe: Edit | null = null;
  private last: Sent | null = null;
  /** The step that the engine is about to answer. */
  private step: { asked: Asked; usage: Usage; refusal: Refusal | null } | null = null;
  /** A move that was taken before its time. */
  private held: Step | Move | null = null;
  private isMidTurn = false;
  private isOver = false;
  /** Whether a summary has entered the prompt since the last accepted step. */
  private isCompacted = false;
  /** On the conversation's clock: the program's present, and when the user next speaks. */
  private time = 0;
  private turnTime = 0;
  private view: View | null = null;

  constructor(
    private readonly script: Script,
    private readonly nextMove: () => Promise<Move>,
    /** The model that prices a request which names this one. */
    private readonly modelFor: (id: string) => Model,
    private readonly conditions: Pick<Conditions, "conversation" | "assume">,
  ) {
    super(NO_HOST, NO_CAP, conditions.assume);
  }

  /** Serves the program up to its first step, whose model the run is then made for. */
  async firstModel(): Promise<string | null> {
    this.held = await this.#awaitStep();
    return this.held.type === "model" ? this.held.prompt.model : null;
  }

  override at(point: Point, view: View): MaybeAsync<Edits | undefined> {
    this.view = view;
    if (point === "turnEnd") this.time = view.time;
    if (point === "beforeRequest") return this.#goOn(view);
    if (typeof point === "object" && "rejection" in point) return this.#afterRefusal(view);
    return super.at(point, view);
  }

  /** Gives the last answer, and serves the program until it asks for a turn that is not there. Returns its last calls. */
  async finish(): Promise<Edit[]> {
    this.isOver = true;
    if (this.view) this.#answer(this.view);
    this.script.dropTurn();
    let move = await this.#awaitStep();
    // A log may end in the middle of a turn.
    if (move.type === "model") {
      move.answer(AFTER_THE_END);
      this.isMidTurn = false;
      move = await this.#awaitStep();
    }
    if (move.type === "next") move.answer(null);
    return this.calls.splice(0);
  }

  #answer(view: View): void {
    const request = this.catchUp(view);
    this.script.add(request);
    const { step } = this;
    this.step = null;
    if (!step) return;
    const answer = this.script.takeAnswer(step.asked.prompt.tools);
    this.isMidTurn = answer.calls.length > 0;
    this.stepsInTurn++;
    step.asked.answer({ ...answer, usage: { ...step.usage, output: view.reported?.output ?? 0 } });
  }

  async #goOn(view: View): Promise<Edits> {
    this.#answer(view);
    this.turnTime = view.time;
    if (this.isMidTurn) this.time = view.time;
    if (this.held?.type === "next" && !this.script.hasTurn) return [{ type: "fail-turn" }];
    return this.#editsOfNextStep(view, []);
  }

  async #afterRefusal(view: View): Promise<Edits> {
    if (this.step?.refusal) this.step.asked.refuse(this.step.refusal);
    this.step = null;
    return [{ type: "store-attempt", hidden: true }, ...(await this.#editsOfNextStep(view, [{ type: "retry" }]))];
  }

  async #editsOfNextStep(view: View, more: Edit[]): Promise<Edit[]> {
    const move = await this.#awaitStep();
    if (move.type === "end") throw new PolicyError(move.reason);
    if (move.type === "next") {
      // It has given the turn up, and waits for the next.
      [this.held, this.isMidTurn] = [move, false];
      if (!this.refusal) this.leftTurnAfter ??= this.stepsInTurn;
      return [...this.calls.splice(0), { type: "fail-turn" }];
    }
    // The first step comes before the engine has stored anything to know it by.
    const recognition = this.last ? move.recognition : this.script.recognize(move.prompt);
    if (!this.last) this.purposes.noteStep(move.prompt, recognition, true);
    const { found, tokens } = recognition;
    const edits = this.editsFor(this.script.caller.piecesFor(found), view) ?? [];
    this.isCompacted ||= this.hasNewSummary;
    return [...this.calls.splice(0), ...edits, this.#billed(move, tokens, view.model), ...more];
  }

  #billed(step: Step, tokens: readonly number[], model: Model): Edit {
    const sent = { counted: this.cache.count(step.prompt, tokens), time: this.time };
    const promptTokens = tokensOf(sent.counted);
    this.refusal = this.#refusalOf(step, promptTokens, model);
    const cached = this.refusal ? null : this.cache.send(sent.counted, model, this.time);
    const { input, cacheRead, cacheWrite } = cached ?? NO_USAGE;
    const usage = { input, cacheRead, cacheWrite, output: 0 };
    this.step = { asked: step, usage, refusal: this.refusal };
    if (!cached) return { type: "billed", promptTokens, rejection: this.refusal?.kind as Rejection };
    const {
      cause: miss,
      sharedTokens,
      miss: avoidable,
    } = explainMiss(this.last, sent, cached, model, this.isCompacted);
    this.isCompacted = false;
    if (avoidable) this.#noteMiss(avoidable, cached, model);
    this.last = sent;
    return {
      type: "billed",
      promptTokens,
      receipt: { ...usage, sharedTokens, miss },
      promptCost: costOfCached(model, cached, 0),
    };
  }

  #refusalOf({ prompt, protocol }: Asked, tokens: number, model: Model): Refusal | null {
    const limit = inputLimit(model);
    return (
      unpairedRefusal(prompt, protocol) ??
      (tokens > limit ? new Refusal("overflow", protocol.tooLong(tokens, limit)) : null)
    );
  }

  #noteMiss(miss: Omit<AvoidableMiss, "cost">, cached: Cached, model: Model): void {
    const { cacheRead: price } = priceListOf(model, "short").at(promptOf({ ...cached, output: 0 }));
    const paid = (costOfCached(model, cached, 0) - cached.cacheRead * price) / (cached.input + cached.cacheWrite);
    this.misses.push({ ...miss, cost: miss.lostTokens * Math.max(0, paid - price) });
  }

  /** Serves whatever else comes first. It returns "next" only if there is no turn to give. */
  async #awaitStep(): Promise<Step | Exclude<Move, Asked>> {
    for (let count = 0; count < MOST_BETWEEN_STEPS; count++) {
      const move = this.held ?? (await this.nextMove());
      this.held = null;
      if (move.type === "end" || "recognition" in move) return move as Step;
      if (move.type === "model") {
        const step = this.#serve(move);
        if (step) return step;
      } else if (this.isMidTurn || this.isOver) return move;
      else {
        [this.isMidTurn, this.time, this.stepsInTurn] = [true, this.turnTime, 0];
        move.answer(this.script.takeTurn());
      }
    }
    return {
      type: "end",
      reason: `It made ${MOST_BETWEEN_STEPS} requests in a row that were no step of the conversation.`,
    };
  }

  /** Answers a request that is no step. */
  #serve(asked: Asked): Step | null {
    const { script, purposes, isMidTurn } = this;
    const { prompt, endsInProbe } = withoutProbes(asked.prompt);
    const recognition = script.recognize(prompt);
    const purpose = purposes.of(prompt, recognition, {
      newest: script.newest,
      isMidTurn,
      endsInProbe,
      stated: asked.stated,
    });
    if (endsInProbe) this.calls = this.calls.filter((call) => call !== this.probe);
    // A log's user may speak in the middle of a turn, but a program listens only once it has ended.
    if (purpose === "step" && !script.hasTurn) {
      purposes.noteStep(prompt, recognition);
      return { ...asked, prompt, recognition };
    }
    const model = this.modelFor(prompt.model);
    const sent = { counted: this.cache.count(prompt, recognition.tokens), time: this.time };
    this.refusal = this.#refusalOf({ ...asked, prompt }, tokensOf(sent.counted), model);
    if (this.refusal) {
      asked.refuse(this.refusal);
      return null;
    }
    const cached = this.cache[purpose === "either" ? "peek" : "send"](sent.counted, model, this.time);
    const isSummary = purpose === "summary" || purpose === "either";
    const { text, tokens: output } = isSummary
      ? this.#summaryFor(prompt, tokensOf(sent.counted))
      : { text: "Done.", tokens: 2 };
    const { input, cacheRead, cacheWrite } = cached;
    const usage = { input, cacheRead, cacheWrite, output };
    const miss = purpose === "summary" && summaryMiss(this.last, sent, cached, model);
    if (miss) this.#noteMiss(miss, cached, model);
    const billed = { ...usage, model: model.name, cost: costOfCached(model, cached, output) };
    this.calls.push({ type: "call", model, calls: [{ input: promptOf(usage), output, billed }] });
    if (purpose === "step") this.isMidTurn = false;
    if (purpose === "either") this.probe = this.calls[this.calls.length - 1];
    const probe =
      purpose === "either" ? [script.callTo(prompt.tools, `probe_${this.calls.length}_${script.newest}`, PROBE)] : [];
    asked.answer({ text, calls: probe, usage });
    return null;
  }

  #summaryFor({ blocks, maxTokens, wants }: WirePrompt, promptTokens: number): { text: string; tokens: number } {
    const shown = blocks.map(({ text }) => text).join("\n");
    const { text: summary, tokens } = this.summaryOf(
      this.conditions.conversation,
      shown,
      promptTokens,
      maxTokens || undefined,
    );
    this.script.caller.noteSummary(summary, tokens);
    this.purposes.noteSummary(summary);
    // A program that asks for tags takes an answer without them for a failure.
    const tag = /<(summary|state_snapshot)>/.exec(blocks.at(-1)?.text ?? "")?.[1];
    const text = wants === "json" ? JSON.stringify({ summary }) : tag ? `<${tag}>${summary}</${tag}>` : summary;
    return { text, tokens };
  }
}
