import { Kind } from "../conversation/conversation.ts";
import { rangesOf } from "../engine/context.ts";
import { matchModel } from "../engine/provider/model-ids.ts";
import {
  type BeforeCompact,
  type BeforeCompactEvent,
  type BeforeCompactResult,
  type Summary,
  summaryIn,
} from "../policy/parts.ts";
import type { Setup } from "../policy/run.ts";
import type { Bridge } from "./bridge.ts";
import { wrongAnswer } from "./code-error.ts";
import type { Output } from "./output.ts";
import { remarkOnFields } from "./output.ts";
import { clockAt, PiSession } from "./pi-session.ts";
import type { HookFacts, Services } from "./protocol.ts";
import { piModel, SimulatedModel } from "./simulated-model.ts";

type FileOps = ReturnType<Services["fileOps"]>;

const COMPACTION_FIELDS = ["summary", "firstKeptEntryId", "tokensBefore", "estimatedTokensAfter", "usage", "details"];
const PI_DEFAULTS = { reserve: 16_384, keep: 20_000 };

/** The engine's hook, answered by the extension's `session_before_compact` handlers. */
export function piHook(bridge: Bridge, setup: Setup, output: Output): BeforeCompact {
  const assume = setup.assume;
  const model = new SimulatedModel(setup.conversation, assume, output);
  const settings = {
    enabled: true,
    reserveTokens: setup.policy.trigger.reserve ?? PI_DEFAULTS.reserve,
    keepRecentTokens: setup.policy.cut.keep ?? PI_DEFAULTS.keep,
  };
  let piSession: PiSession | undefined;
  return (event) => {
    const { live, from, turnStart, firstKept, previousSummary } = event;
    piSession ??= new PiSession(live.session, assume, setup.events);
    const session = piSession;
    const messages = (start: number, end: number) =>
      Array.from({ length: end - start }, (_, offset) => session.message(live.position(start + offset)));
    Object.assign(bridge.services, {
      now: () => clockAt(event.time),
      content: (position) => session.content(position),
      messages: (list) =>
        list === "messagesToSummarize"
          ? messages(from, turnStart ?? firstKept)
          : messages(turnStart ?? firstKept, firstKept),
      previousSummary: () => (previousSummary ? session.summaryText(previousSummary) : undefined),
      fileOps: () => fileOps(event),
      newEntries: () => session.newEntries(),
      findModel: (provider, id) => piModel(matchModel(id) ?? event.model, provider, id),
      complete: (modelId, prompt, maxTokens) => model.complete(event, modelId, prompt, maxTokens),
    } satisfies Partial<Services>);

    const facts: HookFacts = {
      reason: event.reason,
      customInstructions: event.instructions ?? undefined,
      willRetry: event.reason === "overflow" && setup.policy.guard.onOverflow === "retry",
      model: piModel(event.model),
      preparation: {
        firstKeptEntryId: session.idAt(live.position(firstKept)),
        isSplitTurn: turnStart !== null,
        tokensBefore: event.tokensBefore,
        settings,
      },
    };
    bridge.progress = event.at;
    const answer = bridge.settle("beforeCompact", facts);
    bridge.services.complete = undefined;
    remarkOnFields(output, "the handler's result", answer, ["cancel", "compaction"]);
    remarkOnFields(output, "compaction", Object(answer).compaction, COMPACTION_FIELDS);
    return readAnswer(answer, event, facts.preparation.firstKeptEntryId, session);
  };
}

function readAnswer(
  answer: unknown,
  event: BeforeCompactEvent,
  ownId: string,
  session: PiSession,
): BeforeCompactResult {
  if (!answer) return undefined;
  const { cancel, compaction } = answer as { cancel?: unknown; compaction?: Record<string, unknown> };
  if (cancel) return { cancel: true };
  if (typeof answer !== "object" || (!compaction && "summary" in answer)) {
    throw wrongAnswer("The handler's result", "{ cancel: true }, { compaction: { … } } or nothing", answer);
  }
  if (!compaction) return undefined;
  const { summary, firstKeptEntryId: id, details } = compaction;
  if (typeof summary !== "string") throw wrongAnswer("compaction.summary", "a string", summary);
  if (typeof id !== "string") throw wrongAnswer("compaction.firstKeptEntryId", "an entry's id", id);
  const firstKept = id === ownId ? event.firstKept : session.indexOf(id, event.live);
  session.details.set(event.live.session.marks.length, details);
  return { summary, firstKept };
}

/** The files that the old messages worked on, and those listed by earlier summaries since the last one from a hook. */
function fileOps({ live, from, firstKept, previousSummary }: BeforeCompactEvent): FileOps {
  const { session } = live;
  const { files, file } = session.conversation;
  const sets = new Map<number, Set<string>>(
    [Kind.FileRead, Kind.FileWrite, Kind.FileEdit].map((kind) => [kind, new Set()]),
  );
  const add = (position: number): void => {
    const index = file[session.source[position]];
    if (index !== 0) sets.get(session.kind[position])?.add(files[index]);
  };
  let inherited: Summary | null = previousSummary;
  for (const mark of session.marks.toReversed()) {
    if (!inherited || inherited.text !== null) break;
    if (mark.type !== "compaction" || mark.summary !== inherited) continue;
    const tail = rangesOf(mark.before, mark.stored).at(-1);
    for (let position = tail?.to === mark.stored ? tail.from : mark.stored; position < mark.firstKeptAt; position++)
      add(position);
    inherited = summaryIn(mark.before);
  }
  for (let index = from; index < firstKept; index++) add(live.position(index));
  const [read, written, edited] = [...sets.values()].map((set) => [...set]);
  return { read, written, edited };
}
