import { writeFileSync } from "node:fs";
import { type Conversation, Kind } from "../../sim/conversation/conversation.ts";
import { readTrace } from "../../sim/logs/trace.ts";
import type { Cuts, Settings } from "./ours.ts";
import { randomCase } from "./traces.ts";

export const SUMMARY_TOKENS = 500;
export const ID_CHARS = 30;

/** No overflow, so that an agent's trigger and cut are all that differ. */
export const UNDISTURBED: Settings = {
  "summary-tokens": SUMMARY_TOKENS,
  "model.limit": "100M",
};

export const callId = (result: number): string => String(result).padStart(ID_CHARS, "0");

export function randomTrace(seed: string, index: number): Conversation {
  return { ...readTrace(randomCase(seed, index).trace), events: [] };
}

/** A real agent's history, as its own code shortens it. */
export interface History {
  add(message: number): void;
  /** Gives the first conversation message that is still held. */
  beforeRequest(answer: number): number | Promise<number>;
}

export async function replay(conversation: Conversation, history: History): Promise<Cuts> {
  const cuts: Cuts = [];
  for (let message = 0; message < conversation.length; message++) {
    if (conversation.kind[message] === Kind.Answer) {
      const firstKept = await history.beforeRequest(message);
      if (firstKept > (cuts.at(-1)?.[1] ?? 0)) cuts.push([message, firstKept]);
    }
    history.add(message);
  }
  return cuts;
}

/** Saves a real agent's answers for the ordinary tests, one conversation a line. */
export function record(name: string, seed: string, answers: Cuts[]): void {
  const lines = answers.map((cuts) => JSON.stringify(cuts)).join(",\n");
  const file = new URL(`../../test/fixtures/agents/${name}.json`, import.meta.url);
  writeFileSync(file, `{"seed":${JSON.stringify(seed)},"cuts":[\n${lines}\n]}\n`);
}
