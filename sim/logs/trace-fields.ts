import { formatCount } from "../format.ts";
import { InputError } from "../input-error.ts";
import { type Fields, isFields, MAX_COUNT } from "./values.ts";

/** Reads one object of a trace strictly. It is moved along a list, so that a million messages make no paths. */
export class TraceFields {
  private fields: Fields = {};
  private index: number | null = null;
  private readonly path: string;

  constructor(path: string) {
    this.path = path;
  }

  of(value: unknown, index: number | null = null): this {
    this.index = index;
    if (!isFields(value)) throw this.mistake("", "must be an object");
    this.fields = value;
    return this;
  }

  has(name: string): boolean {
    return this.fields[name] !== undefined && this.fields[name] !== null;
  }

  object(name: string): TraceFields {
    return new TraceFields(this.pathTo(name)).of(this.fields[name]);
  }

  list(name: string): unknown[] {
    const value = this.fields[name];
    if (!Array.isArray(value)) throw this.mistake(name, "must be a list");
    return value;
  }

  count(name: string, max = MAX_COUNT): number {
    const value = this.fields[name];
    if (typeof value === "number" && Number.isInteger(value) && value >= 0 && value <= max) return value;
    throw this.mistake(name, `must be a whole number from 0 to ${formatCount(max)}`);
  }

  optionalCount(name: string, max = MAX_COUNT): number | null {
    return this.has(name) ? this.count(name, max) : null;
  }

  optionalAmount(name: string, max = MAX_COUNT): number | null {
    if (!this.has(name)) return null;
    const value = this.fields[name];
    if (typeof value === "number" && value >= 0 && value <= max) return value;
    throw this.mistake(name, `must be a number from 0 to ${formatCount(max)}`);
  }

  optionalText(name: string): string | null {
    const value = this.fields[name] ?? null;
    if (value === null || typeof value === "string") return value;
    throw this.mistake(name, "must be text");
  }

  flag(name: string): boolean {
    const value = this.fields[name] ?? false;
    if (typeof value === "boolean") return value;
    throw this.mistake(name, "must be true or false");
  }

  /** The position of the field's value among `choices`. */
  choice(name: string, choices: readonly string[]): number {
    const position = choices.indexOf(this.fields[name] as string);
    if (position < 0) throw this.mistake(name, `must be one of ${choices.join(", ")}`);
    return position;
  }

  mistake(name: string, problem: string): InputError {
    return new InputError(`In this trace, ${this.pathTo(name) || "the document"} ${problem}.`);
  }

  private pathTo(name: string): string {
    return [this.index === null ? this.path : `${this.path}[${this.index}]`, name].filter(Boolean).join(".");
  }
}
