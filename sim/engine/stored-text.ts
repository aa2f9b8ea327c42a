import { Kind } from "../conversation/conversation.ts";
import type { MessageText } from "../conversation/text.ts";
import { filler, messageText } from "../conversation/text.ts";
import { Origin } from "./messages.ts";
import type { Session } from "./session.ts";

/** The words of a stored message, a result being cut as the policy's cap cut it. */
export function storedText(session: Session, position: number): Omit<MessageText, "filler"> {
  const { conversation } = session;
  const source = session.source[position];
  const origin = session.origin[position];
  if (origin === Origin.FailedAttempt) return { text: "", thinking: "", calls: [] };
  if (origin === Origin.RereadCall) {
    const path = conversation.files[conversation.file[source]];
    return { text: "", thinking: "", calls: [{ name: "read", arguments: JSON.stringify({ path }) }] };
  }
  // A written file has no text of its own: it is in the call that wrote it.
  if (origin === Origin.RereadResult && conversation.kind[source] === Kind.FileWrite) {
    return { text: filler(session.chars[position]), thinking: "", calls: [] };
  }
  const whole = messageText(conversation, source);
  const kept = session.chars[position];
  if (kept >= conversation.chars[source] || kept >= whole.text.length) return whole;
  const head = Math.floor(kept * session.cap.headShare(session.toolAt(position)));
  return { ...whole, text: whole.text.slice(0, head) + whole.text.slice(whole.text.length - (kept - head)) };
}

export function storedWords(session: Session, position: number): string {
  const { text, calls } = storedText(session, position);
  return text + calls.map((call) => call.name + call.arguments).join("");
}

/** A call's arguments as an object. Some agents log them as plain text. */
export function argumentsOf(json: string): object {
  try {
    return Object(JSON.parse(json));
  } catch {
    return { input: json };
  }
}
