import { type Random, randomStream } from "../random.ts";
import { ACTIVITIES, LOG_ACTIVITIES, RESULT_KINDS, writeChange, writeCommand, writePath } from "./calls.ts";
import { FACT_CATEGORIES, type FactCategory, Kind, refuseTooManyMessages } from "./conversation.ts";
import { FACTS, FIRST_SERIAL, PATHS, Tool } from "./corpus/phrases.ts";
import { blockStart, piecesNear, piecesWithin, type Ring, rings, runSize } from "./corpus/rings.ts";
import type { ConversationSettings } from "./settings.ts";
import { WorkingSet } from "./working-set.ts";
import * as measured from "./workload.ts";
import { quantile } from "./workload.ts";
import { Phrase, type Writer } from "./writer.ts";

/** The shape of the generated turns, drawn first so that a conversation's length is known before it is written. */
export interface Plan {
  /** The calls of each answer in order. An answer with none ends its turn. */
  calls: number[];
  /** The scripted messages stop in the middle of a turn, so the first turn has its request already. */
  resumes: boolean;
  length: number;
}

/** How many answers of a turn call tools, for the turn at `rank` among all turns by length. */
export function toolSteps(
  rank: number,
  { spanLength, minSteps, toolUse }: Pick<ConversationSettings, "spanLength" | "minSteps" | "toolUse">,
): number {
  const usualSteps = quantile(measured.REQUESTS_A_TURN, rank) - 1;
  return Math.max(minSteps - 1, Math.round(usualSteps * spanLength * Math.min(1, toolUse)));
}

export function planTurns(settings: ConversationSettings): Plan {
  const { seed, messages, turns, toolUse } = settings;
  const lengths = randomStream(seed, "spans");
  const parallel = randomStream(seed, "parallel");
  const resumes = turns > 0 && messages.length > 0 && messages[messages.length - 1].role !== "assistant";
  const calls: number[] = [];
  let length = messages.length + 2 * turns - Number(resumes);
  refuseTooManyMessages(length);
  for (let turn = 0; turn < turns; turn++) {
    const steps = toolSteps(lengths(), settings);
    for (let step = 0; step < steps; step++) {
      const rank = parallel();
      let usual = 1;
      while (usual <= measured.MORE_CALLS.length && rank < measured.MORE_CALLS[usual - 1]) usual++;
      const count = Math.floor(usual * Math.max(1, toolUse) + parallel());
      calls.push(count);
      length += 1 + count;
      refuseTooManyMessages(length);
    }
    calls.push(0);
  }
  return { calls, resumes, length };
}

/** Below these sizes a message is a stock reply. */
const BRIEF_REQUEST = 45;
const BRIEF_OUTPUT = 45;
const NARRATION_CHARS = 55;
const EDITED_CHARS = 56;
const LONGEST_GENERATION_SECONDS = 30;
/** Two multipliers at their limits would ask for more lines than a run can hold. */
const LONGEST_OUTPUT = 100_000_000;
/** How many variants a message picks from. */
const VARIETY = 60;

// Chances of a planted fact. Long logs get more, so that some facts lie beyond what a summarizer is shown.
const FACT_IN_REQUEST = 0.2;
const FACT_IN_REPORT = 0.45;
const FACT_IN_LOG = 0.015;
const FACT_IN_LONG_LOG = 0.35;
const LONG_LOG = 3000;
const REPORTED: FactCategory[] = ["progress", "decision", "next-step"];

/**
 * Writes the planned turns. Every message draws the same count of numbers from each stream whatever the settings are,
 * which is what keeps one setting from reshuffling what it does not control.
 */
export class TurnWriter {
  private readonly writer: Writer;
  private readonly settings: ConversationSettings;
  private readonly requests: Random;
  private readonly requestExtras: Random;
  private readonly answers: Random;
  private readonly tools: Random;
  private readonly results: Random;
  private readonly time: Random;
  private readonly language: Random;
  private readonly facts: Random;
  private readonly workingSet: WorkingSet;
  private readonly plant: (category: FactCategory) => void;
  private readonly fileNumbers = new Int32Array(PATHS.length);
  /** For each call of the last answer: its path or, for bash, its block of commands. */
  private readonly targets: number[] = [];
  private topic = 0;
  private generationSeconds = 5;

  constructor(writer: Writer, settings: ConversationSettings) {
    const stream = (purpose: string) => randomStream(settings.seed, purpose);
    this.writer = writer;
    this.settings = settings;
    this.requests = stream("requests");
    this.requestExtras = stream("request extras");
    this.answers = stream("answers");
    this.tools = stream("tools");
    this.results = stream("results");
    this.time = stream("time");
    this.language = stream("language");
    this.facts = stream("facts");
    this.workingSet = new WorkingSet(settings.workingSet, stream("files"));
    this.plant = factPlanter(writer);
  }

  write({ calls, resumes }: Plan): void {
    for (let i = 0; i < calls.length; i++) {
      if (i === 0 ? !resumes : calls[i - 1] === 0) this.request();
      this.answer(calls[i]);
      if (calls[i] === 0) continue;
      const gap = quantile(measured.STEP_SECONDS, this.time());
      this.generationSeconds = Math.min(gap * 0.7, LONGEST_GENERATION_SECONDS);
      for (let call = 0; call < calls[i]; call++)
        this.result(this.targets[call], (gap - this.generationSeconds) / calls[i]);
    }
  }

  private inCjk(): boolean {
    return this.language() < this.settings.cjk;
  }

  private answerChars(table: measured.Quantiles, rank: number): number {
    return quantile(table, rank) * this.settings.answerSize;
  }

  private resultChars(table: measured.Quantiles, rank: number): number {
    return quantile(table, rank) * this.settings.resultSize;
  }

  private request(): void {
    const { writer, requests, settings } = this;
    const opens = writer.index === 0;
    const pasted = requests() < measured.PASTE_SHARE * settings.pastes;
    const rank = requests();
    const variety = Math.floor(requests() * VARIETY);
    const idle = quantile(measured.IDLE_SECONDS, requests()) * settings.idle;
    const cjk = this.requestExtras() < settings.cjk;
    const chance = this.requestExtras();
    const typedChars = quantile(measured.USER_CHARS, rank * (1 - measured.PASTE_SHARE));
    if (pasted) {
      const chars = quantile(measured.USER_CHARS, 1 - (1 - rank) * measured.PASTE_SHARE) * settings.pasteSize;
      writer.phrase(Phrase.pasted);
      writer.about(cjk ? rings.cjkLog : ACTIVITIES[variety % 2], variety >> 1, chars);
    } else if (cjk) {
      writer.about(rings.cjkRequest, variety, typedChars);
    } else if (typedChars < BRIEF_REQUEST && !opens) {
      // Stock replies are in order of length.
      const { briefRequest } = rings;
      writer.run(briefRequest, Math.floor((typedChars / BRIEF_REQUEST) * briefRequest.length));
    } else {
      if (!opens) this.topic = variety;
      writer.about(rings.request, this.topic, typedChars);
    }
    if (opens) this.plant("goal");
    // A stock reply stays as short as it is.
    const mayHoldFact = pasted || typedChars >= BRIEF_REQUEST;
    if (opens) this.plant("constraint");
    else if (mayHoldFact && chance < FACT_IN_REQUEST) this.plant(chance < FACT_IN_REQUEST / 3 ? "goal" : "constraint");
    writer.endMessage(pasted ? Kind.Pasted : Kind.Typed, opens ? 0 : idle);
  }

  private answer(calls: number): void {
    const { writer, answers } = this;
    const thinks = answers() < measured.THINKING_SHARE;
    const thinkingRank = answers();
    const narrates = answers() < measured.NARRATED_SHARE;
    const rank = answers();
    const variety = Math.floor(answers() * VARIETY);
    const cjk = this.inCjk();
    const chance = this.facts();
    const prose = cjk ? rings.cjkProse : rings.answer;
    for (let call = 0; call < calls; call++) this.chooseCall(call);

    if (thinks)
      this.remark(
        cjk ? rings.cjkProse : rings.thinking,
        variety,
        this.answerChars(measured.THINKING_CHARS, thinkingRank),
      );
    writer.endThinking();
    if (calls === 0) {
      writer.about(prose, this.topic, this.answerChars(measured.TEXT_CHARS, 1 - (1 - rank) * measured.REPORT_SHARE));
      if (chance < FACT_IN_REPORT) this.plant(REPORTED[Math.floor((chance / FACT_IN_REPORT) * REPORTED.length)]);
    } else if (narrates) {
      const chars = this.answerChars(measured.TEXT_CHARS, rank * (1 - measured.REPORT_SHARE));
      if (cjk || chars > 1.5 * NARRATION_CHARS) this.remark(prose, variety, cjk ? chars : chars - NARRATION_CHARS);
      if (!cjk) writer.about(rings.narration, 4 * variety + writer.columns.tool[writer.index + 1] - 1, 0);
    }

    const { chars, tokens } = writer;
    for (let call = 0; call < calls; call++) this.call(call);
    writer.endCalls(calls, chars, tokens);
    writer.endMessage(Kind.Answer, this.generationSeconds);
  }

  /** Starts at one of the topic's first lines, so that the steps of a turn do not all say the same. */
  private remark(ring: Ring, variety: number, chars: number): void {
    const start = (blockStart(ring, this.topic) + (variety % 5)) % ring.length;
    this.writer.run(ring, start, piecesNear(ring, start, chars));
  }

  private chooseCall(call: number): void {
    const { writer, fileNumbers } = this;
    const rank = this.tools();
    const variety = Math.floor(this.tools() * VARIETY);
    const [bash, read, edit] = measured.TOOL_SHARES;
    let tool: Tool = rank < bash ? Tool.bash : rank < read ? Tool.read : rank < edit ? Tool.edit : Tool.write;
    if (tool === Tool.edit && this.workingSet.isEmpty) tool = Tool.read;
    const result = writer.index + 1 + call;
    writer.columns.tool[result] = tool;
    const target = tool === Tool.bash ? variety : this.workingSet.fileFor(tool);
    this.targets[call] = target;
    if (tool === Tool.bash) return;
    fileNumbers[target] ||= writer.fileNumber(PATHS[target]);
    writer.columns.file[result] = fileNumbers[target];
  }

  private call(call: number): void {
    const { writer } = this;
    const tool = writer.columns.tool[writer.index + 1 + call] as Tool;
    const target = this.targets[call];
    const rank = this.tools();
    writer.run(rings.toolName, tool);
    if (tool === Tool.bash) {
      writeCommand(writer, target, this.answerChars(measured.BASH_ARGUMENTS, rank));
    } else {
      writePath(writer, tool, target);
      writeChange(
        writer,
        tool,
        target,
        this.answerChars(tool === Tool.edit ? measured.EDIT_ARGUMENTS : measured.WRITE_ARGUMENTS, rank),
      );
    }
  }

  private result(target: number, seconds: number): void {
    const { writer } = this;
    const tool = writer.columns.tool[writer.index];
    const rank = this.results();
    const cjk = this.inCjk();
    const chance = this.facts();
    let kind = RESULT_KINDS[tool];
    if (tool === Tool.bash) {
      const activity = target % ACTIVITIES.length;
      const isLog = activity < LOG_ACTIVITIES;
      const chars = Math.min(
        LONGEST_OUTPUT,
        this.resultChars(measured.BASH_RESULT, rank) * (isLog ? this.settings.logVolume : 1),
      );
      if (!isLog) kind = Kind.Output;
      if (chars < BRIEF_OUTPUT)
        writer.run(rings.briefOutput, Math.floor((chars / BRIEF_OUTPUT) * rings.briefOutput.length));
      else if (isLog) this.log(cjk ? rings.cjkLog : ACTIVITIES[activity], chars, chance);
      else writer.about(ACTIVITIES[activity], writer.index, chars);
    } else if (tool === Tool.read) {
      writer.about(cjk ? rings.cjkCode : rings.code, target, this.resultChars(measured.READ_RESULT, rank));
    } else {
      writer.run(rings.path, target);
      writer.phrase(tool === Tool.edit ? Phrase.edited : Phrase.written);
      const shown = tool === Tool.edit ? quantile(measured.EDIT_RESULT, rank) - EDITED_CHARS : 0;
      if (shown > EDITED_CHARS / 2) writer.about(rings.code, target, shown);
    }
    writer.endMessage(kind, seconds);
  }

  private log(ring: Ring, chars: number, chance: number): void {
    const { writer } = this;
    const start = blockStart(ring, writer.index);
    const count = piecesNear(ring, start, chars);
    const along = chance / (chars > LONG_LOG ? FACT_IN_LONG_LOG : FACT_IN_LOG);
    const before = along < 1 ? piecesWithin(ring.chars, start, along * chars) : count;
    writer.run(ring, start, before);
    if (along >= 1) return;
    this.plant("context");
    writer.run(ring, (start + before) % ring.length, count - before);
  }
}

const TEMPLATES = Object.values(FACTS).flat();

/** Returns a function that writes a new fact on a line of its own. A category's sentences take turns. */
function factPlanter(writer: Writer): (category: FactCategory) => void {
  const planted = FACT_CATEGORIES.map(() => 0);
  let serial = FIRST_SERIAL;
  return (category) => {
    const sentences = FACTS[category];
    const template = sentences[planted[FACT_CATEGORIES.indexOf(category)]++ % sentences.length];
    const text = template.replace("#", String(++serial));
    writer.fact(category, text);
    writer.literal(`${text}\n`, runSize(rings.fact.tokens, TEMPLATES.indexOf(template), 1));
  };
}
