import { Kind, type Size } from "../conversation/conversation.ts";
import { holds } from "./context.ts";
import type { RunState } from "./state.ts";

/** Follows which stored message holds each file's contents, to notice an edit of a file that has been forgotten. */
export class WorkingFiles {
  /** By file: that message's position plus one, or 0 if the file has not been seen. */
  private readonly holder: Int32Array;
  private readonly chars: Int32Array;
  private readonly tokens: Int32Array;
  /** The result that last showed the file. */
  readonly source: Int32Array;

  constructor(private readonly state: RunState) {
    const { length } = state.setup.conversation.files;
    const { arena } = state.session;
    this.holder = arena.take(Int32Array, length);
    this.chars = arena.take(Int32Array, length);
    this.tokens = arena.take(Int32Array, length);
    this.source = arena.take(Int32Array, length);
  }

  /** Notes the result just stored, whose call is at position `call`. A written file's contents are in that call. */
  saw(file: number, kind: number, call: number): void {
    if (kind !== Kind.FileRead && kind !== Kind.FileWrite) return;
    const { session } = this.state;
    const position = kind === Kind.FileRead ? session.length - 1 : call;
    this.holder[file] = position + 1;
    this.chars[file] = session.chars[position];
    this.tokens[file] = session.tokens[position];
    this.source[file] = session.source[session.length - 1];
  }

  isForgotten(file: number): boolean {
    const position = this.holder[file] - 1;
    const { live, ledger, session } = this.state;
    if (position < 0 || position >= session.length) return false;
    if (!holds(live.context, position)) return true;
    return (
      position < live.context.maskedBefore && ledger.chars(position, live.formAt(position)) < session.chars[position]
    );
  }

  /** Takes the next stored message to hold the file, so that one loss is counted once. */
  assumeKnown(file: number): void {
    this.holder[file] = this.state.session.length + 1;
  }

  sizeOf(file: number): Size {
    return { chars: this.chars[file], tokens: this.tokens[file] };
  }
}
