import { host } from "./host.ts";

type Method = (this: unknown, ...args: unknown[]) => unknown;
type Cost = (self: unknown, input: unknown, result: unknown) => number;

const STEPS_PER_REPORT = 5000;
const { apply } = Reflect;
const { isArray } = Array;
let owed = 0;

const size = (value: unknown): number =>
  typeof value === "string" ? value.length / 16 : isArray(value) ? value.length : 0;
const copies: Cost = (_self, _input, result) => size(result) / 16;
const builds: Cost = (_self, _input, result) => size(result);
const scans: Cost = (self, _input, result) => size(self) + size(result);
const finds: Cost = (self) => size(self) / 8;
const reads: Cost = (_self, input) => size(input);

function meter(owner: object, names: string | symbol, cost: Cost): void {
  const methods = owner as Record<string | symbol, Method>;
  for (const name of typeof names === "string" ? names.split(" ") : [names]) {
    const original = methods[name];
    methods[name] = function (...args) {
      if (owed > STEPS_PER_REPORT) {
        host("spend", owed);
        owed = 0;
      }
      const result = apply(original, this, args);
      owed += cost(this, args[0], result);
      return result;
    };
  }
}

/** QuickJS counts a built-in as one step however long its text or list, so a loop around one could run for minutes. */
export function meterBuiltIns(): void {
  meter(String.prototype, "slice substring substr concat trim trimStart trimEnd", copies);
  meter(String.prototype, "repeat padStart padEnd", builds);
  meter(String.prototype, "split replace replaceAll match toLowerCase toUpperCase normalize", scans);
  meter(String.prototype, "includes indexOf lastIndexOf", finds);
  meter(Array.prototype, "slice concat toReversed", copies);
  meter(Array.prototype, "join flat fill sort toSorted", scans);
  meter(Array.prototype, "includes indexOf lastIndexOf reverse", finds);
  meter(Array.prototype, "shift unshift splice", (self) => size(self) / 128);
  // Spreading a list goes through its iterator, unless that is the original.
  meter(Array.prototype, Symbol.iterator, finds);
  meter(Array, "from", builds);
  meter(Object, "keys values entries", builds);
  meter(JSON, "stringify", builds);
  meter(JSON, "parse", reads);
}
