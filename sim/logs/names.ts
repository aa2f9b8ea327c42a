/** Numbers names in order of first use. Number 0 is "" and means none. */
export class NameTable {
  readonly names = [""];
  private readonly numbers = new Map([["", 0]]);
  private readonly capacity: number;

  constructor(capacity = Number.POSITIVE_INFINITY) {
    this.capacity = capacity;
  }

  numberOf(name: string): number {
    let number = this.numbers.get(name);
    if (number === undefined) {
      if (this.names.length >= this.capacity) return 0;
      number = this.names.push(name) - 1;
      this.numbers.set(name, number);
    }
    return number;
  }
}

/** The `tool` column has 16 bits. */
export const MAX_TOOLS = 65_536;
