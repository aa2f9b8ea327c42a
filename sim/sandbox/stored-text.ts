import { type MessageText, messageText } from "../conversation/text.ts";
import { Origin, type Session } from "../engine/session.ts";
import type { Cap } from "../policy/interfaces.ts";

export type TextReader = (session: Session, position: number) => Omit<MessageText, "filler">;

/** The words of each stored message, a result being cut as the policy's cap cut it. */
export function textReader(cap: Cap): TextReader {
  return (session, position) => {
    const { conversation } = session;
    const source = session.source[position];
    const origin = session.origin[position];
    if (origin === Origin.FailedRetry) return { text: "", thinking: "", calls: [] };
    if (origin === Origin.RereadCall) {
      const path = conversation.files[conversation.file[source]];
      return { text: "", thinking: "", calls: [{ name: "read", arguments: JSON.stringify({ path }) }] };
    }
    const whole = messageText(conversation, source);
    const kept = session.chars[position];
    if (kept >= conversation.chars[source] || kept >= whole.text.length) return whole;
    const head = Math.round(kept * cap.headShare(session.toolAt(position)));
    return { ...whole, text: whole.text.slice(0, head) + whole.text.slice(whole.text.length - (kept - head)) };
  };
}
