import { type ConversationEvent, MAX_MESSAGES } from "../conversation/conversation.ts";
import { InputError } from "../input-error.ts";
import { unknownName } from "../settings/names.ts";
import { count, flag, seconds } from "../settings/param.ts";
import { readObject, readText, readValue } from "../settings/read-values.ts";

export const MAX_EVENTS = 1000;

const FIELDS = {
  compact: ["instructions"],
  model: ["model"],
  "cache-reset": ["keepsSystem"],
  pause: ["seconds"],
  branch: ["to"],
};
const MESSAGE = count("Message", 0, "Counted from 0.", { max: MAX_MESSAGES });
const PAUSE = seconds("Pause", 900, "Idle time before the next request.");
const KEEPS_SYSTEM = flag("Keeps the system prompt", false, "Only the messages are spoiled.");

export function readEvent(raw: unknown, path: string): ConversationEvent {
  const written = readText(readObject(raw, path).type, `${path}.type`, 100);
  if (!Object.hasOwn(FIELDS, written)) throw unknownName("event", written, Object.keys(FIELDS), `${path}.type`);
  const type = written as keyof typeof FIELDS;
  const given = readObject(raw, path, ["type", "after", ...FIELDS[type]]);
  const after = Number(readValue(MESSAGE, given.after, `${path}.after`));
  if (type === "cache-reset") {
    if (given.keepsSystem === undefined) return { type, after };
    return { type, after, keepsSystem: Boolean(readValue(KEEPS_SYSTEM, given.keepsSystem, `${path}.keepsSystem`)) };
  }
  if (type === "pause") return { type, after, seconds: Number(readValue(PAUSE, given.seconds, `${path}.seconds`)) };
  if (type === "model") return { type, after, model: readText(given.model, `${path}.model`, 100) };
  if (type === "compact") {
    if (given.instructions === undefined) return { type, after };
    return { type, after, instructions: readText(given.instructions, `${path}.instructions`, 1000) };
  }
  const to = Number(readValue(MESSAGE, given.to, `${path}.to`));
  if (to > after) throw new InputError(`${path}.to must be an earlier message: ${to} comes after ${after}.`);
  return { type, after, to };
}
