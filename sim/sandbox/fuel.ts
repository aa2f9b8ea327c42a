// QuickJS counts a built-in as one step however long it runs, so `while (true) list = [...list, 1]` would outlast any
// count of its steps. This rewrites its WebAssembly so that every turn of every loop, and every copy, burns fuel.

const Section = { Global: 6, Export: 7, Code: 10 } as const;
const Op = { Loop: 0x03, BranchTable: 0x0e, Float32: 0x43, Float64: 0x44, Extended: 0xfc } as const;
const Extended = { Copy: 10, Fill: 11 } as const;
const [GET, SET, CONSTANT, SUBTRACT, SHIFT_RIGHT, LESS] = [0x23, 0x24, 0x41, 0x6b, 0x76, 0x48];
const TRAP_IF_TRUE = [0x04, 0x40, 0x00, 0x0b];
const HEADER_BYTES = 8;
const BYTES_PER_FUEL_LOG2 = 4;

export const FULL_TANK = 2 ** 31 - 1;

/** How many variable-length numbers follow each opcode. */
const OPERANDS = new Uint8Array(256).fill(1, 0x02, 0x05).fill(1, 0x20, 0x27).fill(2, 0x28, 0x3f).fill(1, 0x3f, 0x43);
Object.assign(OPERANDS, { 12: 1, 13: 1, 16: 1, 17: 2 });

class Reader {
  at = 0;
  constructor(readonly bytes: Uint8Array) {}

  get done(): boolean {
    return this.at >= this.bytes.length;
  }

  number(): number {
    let value = 0;
    for (let shift = 0; ; shift += 7) {
      const byte = this.bytes[this.at++];
      value |= (byte & 0x7f) << shift;
      if (byte < 0x80) return value;
    }
  }

  skipNumbers(count: number): void {
    for (let left = count; left > 0; left--) this.number();
  }

  /** The next bytes, whose length comes first. */
  part(): Reader {
    const length = this.number();
    this.at += length;
    return new Reader(this.bytes.subarray(this.at - length, this.at));
  }

  rest(): number[] {
    return Array.from(this.bytes.subarray(this.at));
  }
}

const encode = (value: number): number[] => (value < 0x80 ? [value] : [(value & 0x7f) | 0x80, ...encode(value >>> 7)]);
const join = (parts: number[][]): number[] => ([] as number[]).concat(...parts);
const sized = (bytes: number[]): number[] => encode(bytes.length).concat(bytes);

function meterFunction(body: Reader, fuel: number, spare: number): number[] {
  const burn = (...amount: number[]) => [GET, fuel, ...amount, SUBTRACT, SET, fuel];
  const perTurn = [...burn(CONSTANT, 1), GET, fuel, CONSTANT, 0, LESS, ...TRAP_IF_TRUE];
  const perCopy = [SET, spare, ...burn(GET, spare, CONSTANT, BYTES_PER_FUEL_LOG2, SHIFT_RIGHT), GET, spare];
  const out: number[] = [];
  let copied = 0;
  const insert = (at: number, code: number[]): void => {
    while (copied < at) out.push(body.bytes[copied++]);
    out.push(...code);
  };
  body.skipNumbers(2 * body.number());
  while (!body.done) {
    const start = body.at;
    const op = body.bytes[body.at++];
    body.skipNumbers(op === Op.BranchTable ? body.number() + 1 : OPERANDS[op]);
    if (op === Op.Loop) insert(body.at, perTurn);
    else if (op === Op.Float32 || op === Op.Float64) body.at += op === Op.Float32 ? 4 : 8;
    else if (op === Op.Extended) {
      const extended = body.number();
      if (extended === Extended.Copy || extended === Extended.Fill) insert(start, perCopy);
      body.skipNumbers(extended === Extended.Copy ? 2 : Number(extended === Extended.Fill));
    }
  }
  insert(body.at, []);
  return sized(out);
}

/** The same module with a global, exported as "fuel", that counts down. At 0 the module traps. */
export function withFuel(wasm: Uint8Array): Uint8Array<ArrayBuffer> {
  const module = new Reader(wasm);
  const parts = [Array.from(wasm.subarray(0, HEADER_BYTES))];
  let fuel = 0;
  for (module.at = HEADER_BYTES; !module.done; ) {
    const id = module.number();
    const section = module.part();
    let content = section.rest();
    const count = section.number();
    if (id === Section.Global) {
      fuel = count;
      const mutableInteger = [0x7f, 1, CONSTANT, ...encode(FULL_TANK), 0x0b];
      content = join([encode(count + 2), section.rest(), mutableInteger, mutableInteger]);
    } else if (id === Section.Export) {
      const name = sized(Array.from("fuel", (letter) => letter.charCodeAt(0)));
      content = join([encode(count + 1), section.rest(), name, [3, fuel]]);
    } else if (id === Section.Code) {
      const bodies = Array.from({ length: count }, () => meterFunction(section.part(), fuel, fuel + 1));
      content = join([encode(count), ...bodies]);
    }
    parts.push([id], sized(content));
  }
  return new Uint8Array(join(parts));
}
