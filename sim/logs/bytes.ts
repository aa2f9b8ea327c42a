import { sumOf } from "../sum.ts";

const NEWLINE = 10;
const decoder = new TextDecoder();

/** Drops a byte-order mark, and turns a byte that is not UTF-8 into U+FFFD. */
export const decode = (bytes: Uint8Array): string => decoder.decode(bytes);

export function concatenate(parts: Uint8Array[]): Uint8Array {
  if (parts.length === 1) return parts[0];
  const whole = new Uint8Array(sumOf(parts, (part) => part.length));
  let offset = 0;
  for (const part of parts) {
    whole.set(part, offset);
    offset += part.length;
  }
  return whole;
}

/** Cuts chunks into lines before they are decoded, so that damage in one line stays in that line. */
export class LineSplitter {
  private parts: Uint8Array[] = [];
  /** The size of the line that has not ended yet. */
  pendingBytes = 0;

  *linesEndedBy(chunk: Uint8Array): Generator<Uint8Array> {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      this.parts.push(chunk.subarray(start, end));
      start = end + 1;
      yield this.takePending();
    }
    this.parts.push(chunk.subarray(start));
    this.pendingBytes += chunk.length - start;
  }

  takePending(): Uint8Array {
    const line = concatenate(this.parts);
    this.parts = [];
    this.pendingBytes = 0;
    return line;
  }
}
