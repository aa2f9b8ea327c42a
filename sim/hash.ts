/** A 64-bit fingerprint of a stream of numbers and texts, the same in every JavaScript engine. Not for secrets. */
export class Hash {
  private high = 0x811c9dc5;
  private low = 0x9747b28c;
  private readonly bits = new DataView(new ArrayBuffer(8));

  number(value: number): this {
    this.bits.setFloat64(0, value);
    return this.word(this.bits.getInt32(0)).word(this.bits.getInt32(4));
  }

  text(value: string): this {
    for (let index = 0; index < value.length; index++) this.word(value.charCodeAt(index));
    return this.word(value.length);
  }

  get hex(): string {
    return [this.high, this.low].map((half) => (half >>> 0).toString(16).padStart(8, "0")).join("");
  }

  private word(value: number): this {
    const high = Math.imul(this.high ^ value, 0x85ebca6b);
    const low = Math.imul(this.low ^ value ^ (high >>> 15), 0xc2b2ae35);
    this.high = high ^ (low >>> 16);
    this.low = low ^ (low >>> 13);
    return this;
  }
}
