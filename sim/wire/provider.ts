import type { Conversation } from "../conversation/conversation.ts";
import { Kind } from "../conversation/conversation.ts";
import type { MaybeAsync } from "../engine/policy.ts";
import type { AvoidableMiss, Failure } from "../figures/verdict.ts";
import { plural } from "../format.ts";
import { InputError } from "../input-error.ts";
import type { Fields } from "../logs/values.ts";
import { asFields } from "../logs/values.ts";
import type { Run } from "../policy/run.ts";
import { Simulation } from "../policy/run.ts";
import { findPolicy } from "../scenario/policies.ts";
import type { Scenario } from "../scenario/scenario.ts";
import { setupOf } from "../scenario/setup.ts";
import { quote } from "../settings/names.ts";
import { sum } from "../sum.ts";
import { anthropic } from "./anthropic.ts";
import { gemini } from "./gemini.ts";
import { chatCompletions, responses } from "./openai.ts";
import type { Move } from "./program.ts";
import { AFTER_THE_END, Program } from "./program.ts";
import type { Protocol, WirePrompt, WireRequest, WireResponse } from "./protocol.ts";
import { json, Refusal } from "./protocol.ts";
import type { Publish } from "./safe-calls.ts";
import { NO_SUCH_TOOL } from "./safe-calls.ts";
import { Script, withoutProbes } from "./script.ts";
// The provider that a program under test talks to, apart from any server: requests in, responses out, and at the end a run.

export const MAX_BODY_BYTES = 32 * 1024 * 1024;

/** Each path, its format, and whether it only counts tokens. */
const ROUTES: [RegExp, Protocol, counts?: true][] = [
  [/\/messages\/count_tokens$/, anthropic, true],
  [/\/messages$/, anthropic],
  [/\/chat\/completions$/, chatCompletions],
  [/\/responses\/input_tokens$/, responses, true],
  [/\/responses(\/compact)?$/, responses],
  [/:countTokens$/, gemini, true],
  [/:(streamG|g)enerateContent$/, gemini],
];

const plain = (body: string, status = 200): WireResponse => ({ status, type: "text/plain; charset=utf-8", body });

export interface Tested {
  scenario: Scenario;
  run: Run;
  misses: AvoidableMiss[];
  /** What went wrong on the wire, which the run does not show. */
  failures: Failure[];
  notes: string[];
}

export interface TestOptions {
  conversation: Conversation;
  /** The scenario for a program that names this model, or that names none. Only its model may depend on that. */
  scenarioFor(model: string | null): Scenario;
  publish: Publish;
  /** What the program is called in tables. */
  title: string;
}

export class SimulatedProvider {
  private readonly script: Script;
  private readonly program: Program;
  private readonly moves: Move[] = [];
  private wake = (): void => {};
  private readonly failures = new Map<string, Failure>();
  private answers = 0;
  private isOver = false;
  private lacksTools = false;

  constructor(private readonly options: TestOptions) {
    const { conversation, publish, scenarioFor } = options;
    const { assume, events } = scenarioFor(null);
    const unplayable = [...conversation.events, ...events].find(({ type }) => type !== "pause" && type !== "compact");
    if (unplayable) throw new InputError(`A program cannot be made to follow the event ${quote(unplayable.type)}.`);
    if (!conversation.kind.includes(Kind.Answer))
      throw new InputError("This conversation has no answer in it, so there is nothing to play.");
    this.script = new Script(conversation, publish);
    this.program = new Program(
      this.script,
      () => this.#nextMove(),
      (id) => scenarioFor(id).model,
      { conversation, assume },
    );
  }

  /** Plays the conversation, for as long as the program goes along with it. */
  async play(): Promise<Tested> {
    const { program, options } = this;
    const scenario = options.scenarioFor(await program.firstModel());
    const policy = { ...findPolicy("none"), name: "program", title: options.title };
    // The cache is the program's own business.
    const cache = { ...scenario.cache, warming: "off", resetShare: 0 } as const;
    const simulation = new Simulation(
      setupOf({ ...scenario, cache }, policy, options.conversation, { policy: program }),
    );
    await simulation.advanceAsync(options.conversation.length);
    const { error } = simulation.result();
    if (error === null) simulation.apply(await program.finish());
    this.isOver = true;
    for (const move of this.moves.splice(0)) this.#take(move);
    if (program.refusal && program.refusal.kind !== "overflow" && !simulation.result().totals.rejected)
      this.#fail(program.refusal);
    const notes = [
      program.refusal && `Its last request was refused: ${program.refusal.message}`,
      program.leftTurnAfter !== null &&
        `It asked for the next message after ${plural(program.leftTurnAfter, "step")} of a turn, with calls still to answer. If it limits a turn's steps, raise that: some take over a hundred.`,
      this.lacksTools && `It offers no tool named bash or read, so the calls went to ${NO_SUCH_TOOL}.`,
    ].filter((note) => typeof note === "string");
    return { scenario, run: simulation.result(), misses: program.misses, failures: [...this.failures.values()], notes };
  }

  /** The program has ended, or is being ended. */
  end(reason: string): void {
    this.#take({ type: "end", reason });
  }

  /** For a body that is not read to its end. */
  tooLarge(path: string): WireResponse {
    const refusal = new Refusal("malformed", "The request is larger than 32 MB, which is the limit.", 413);
    return (routeOf(path)?.[1] ?? anthropic).refuse(this.#fail(refusal), {});
  }

  serve(request: WireRequest): MaybeAsync<WireResponse> {
    const { method, body } = request;
    const [path] = request.path.split("?");
    if (method === "GET" && path === "/next")
      return new Promise((respond) =>
        this.#take({ type: "next", answer: (text) => respond(text === null ? plain("", 204) : plain(text)) }),
      );
    if (method === "POST" && path === "/tool") {
      const result = this.script.resultFor(body);
      return result === undefined
        ? plain("These are not the arguments of a call that the model made.", 404)
        : plain(result);
    }
    // Agents look whether anyone is there.
    if (method === "HEAD") return plain("");
    const [, protocol, counts] = (method === "POST" && routeOf(path)) || [];
    let fields: Fields = {};
    try {
      if (!protocol) throw new Refusal("unsupported", `Cutpoint does not serve ${method} ${path.slice(0, 200)}.`, 404);
      fields = parseBody(body);
      const prompt = protocol.read(fields, request.path);
      if (!counts) return this.#ask(prompt, protocol, fields, request);
      const { tokens } = this.script.recognize(withoutProbes(prompt).prompt);
      return json(protocol.counted(sum(tokens)));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return (protocol ?? anthropic).refuse(this.#fail(error), fields);
    }
  }

  #ask(prompt: WirePrompt, protocol: Protocol, body: Fields, { path, purpose }: WireRequest): Promise<WireResponse> {
    return new Promise((respond) =>
      this.#take({
        type: "model",
        prompt,
        protocol,
        stated: purpose,
        answer: (answer) => {
          this.lacksTools ||= answer.calls.some(({ name }) => name === NO_SUCH_TOOL);
          respond(protocol.write({ ...answer, id: String(++this.answers) }, prompt, body, path));
        },
        refuse: (refusal) =>
          respond(protocol.refuse(refusal.kind === "overflow" ? refusal : this.#fail(refusal), body)),
      }),
    );
  }

  /** Only the first of each kind is told. */
  #fail(refusal: Refusal): Refusal {
    const { kind: code, message } = refusal;
    const what = code === "unsupported" ? "A request cannot be served" : "A request is malformed";
    if (!this.failures.has(code)) this.failures.set(code, { code, message: `${what}: ${message}` });
    return refusal;
  }

  #take(move: Move): void {
    if (!this.isOver) this.moves.push(move);
    else if (move.type === "next") move.answer(null);
    else if (move.type === "model") move.answer(AFTER_THE_END);
    this.wake();
  }

  async #nextMove(): Promise<Move> {
    while (this.moves.length === 0) await new Promise<void>((wake) => (this.wake = wake));
    return this.moves.shift() as Move;
  }
}

const routeOf = (path: string) => ROUTES.find(([pattern]) => pattern.test(path.split("?")[0]));

function parseBody(body: string): Fields {
  try {
    return asFields(JSON.parse(body));
  } catch {
    throw new Refusal("malformed", "The request body is not valid JSON.");
  }
}
