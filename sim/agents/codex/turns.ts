import { Kind } from "../../conversation/conversation.ts";
import type { LogMessage } from "../../logs/log.ts";

/** User-role items also carry instructions and environment. A `user_message` event beside one shows it was typed. */
export class UserTurns {
  private readonly items: { message: LogMessage; position: number; typed: boolean }[] = [];
  private unmatchedItem: string | null = null;
  private unmatchedEvent: string | null = null;
  private matched = false;

  addItem(message: LogMessage, text: string, position: number): void {
    this.items.push({ message, position, typed: false });
    this.unmatchedItem = text;
    this.match();
  }

  addEvent(text: string): void {
    this.unmatchedEvent = text;
    this.match();
  }

  /** Forgets the last turns, and returns the position at which the first of them began. */
  rollBack(turns: number): number | null {
    let position: number | null = null;
    for (let left = turns; left > 0; ) {
      const item = this.items.pop();
      if (!item) break;
      position = item.position;
      if (this.matched ? item.typed : item.message.kind !== Kind.Injected) left--;
    }
    return position;
  }

  markUntyped(): void {
    for (const { message, typed } of this.matched ? this.items : []) if (!typed) message.kind = Kind.Injected;
  }

  private match(): void {
    const item = this.items.at(-1);
    if (!item || this.unmatchedEvent === null || !this.unmatchedItem?.includes(this.unmatchedEvent)) return;
    item.typed = this.matched = true;
    this.unmatchedItem = this.unmatchedEvent = null;
  }
}
