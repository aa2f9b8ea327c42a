import * as v from "valibot";
import { formatCount } from "../format.ts";
import { InputError } from "../input-error.ts";
import { quote, unknownName } from "./names.ts";
import { isWhole, type NumberParam, type Param, type Params, type ParamValue, tidy, type ValuesOf } from "./param.ts";

const MAX_TEXT_CHARS = 1000;
const NUMBER = /^(-?(?:\d{1,3}(?:,\d{3})+|\d+)?(?:\.\d+)?)\s*([km%]?)$/i;
const EXPONENTS: Record<string, number> = { "": 0, k: 3, m: 6, "%": -2 };
const FLAGS = new Map([
  ...["true", "on", "yes", "1"].map((word) => [word, true] as const),
  ...["false", "off", "no", "0"].map((word) => [word, false] as const),
]);

/** Reads `20000`, `20,000`, `20k`, `1.5M` or `80%`; `null` for anything else. */
export function parseNumber(written: string): number | null {
  const match = NUMBER.exec(written.trim().replaceAll("_", ""));
  if (!match || !/\d/.test(match[1])) return null;
  // Shifting the exponent in text keeps 1.1k at exactly 1100.
  return Number(`${match[1].replaceAll(",", "")}e${EXPONENTS[match[2].toLowerCase()]}`);
}

function readNumber(param: NumberParam, raw: unknown, path: string): number {
  const value = typeof raw === "string" ? parseNumber(raw) : raw;
  const whole = isWhole(param);
  if (whole && typeof raw === "string" && /^\s*\d+\.\d{3}\s*$/.test(raw)) {
    throw new InputError(
      `${path} is ${quote(raw)}, which could mean thousands or a fraction. Write it without the dot.`,
    );
  }
  if (typeof value === "number" && value >= param.min && value <= param.max && (!whole || Number.isInteger(value)))
    return value;
  if (param.unit === "share" && typeof raw === "string" && raw.trim().endsWith("%")) {
    const [from, to] = [param.min, param.max].map((share) => tidy(100 * share));
    throw new InputError(`${path} must be a number from ${from}% to ${to}%, not ${quote(raw)}.`);
  }
  const range = Number.isFinite(param.max)
    ? `from ${param.min} to ${formatCount(param.max)}`
    : `of at least ${param.min}`;
  const hint = param.unit === "share" ? " (or 0% to 100%)" : "";
  throw new InputError(`${path} must be a ${whole ? "whole " : ""}number ${range}${hint}, not ${quote(raw)}.`);
}

/** Checks one value from a file, a link, a control or the command line against its declaration. */
export function readValue(param: Param, raw: unknown, path: string): ParamValue {
  if (param.kind === "number") return readNumber(param, raw, path);
  if (!["string", "number", "boolean"].includes(typeof raw)) throw new InputError(`${path} cannot be ${quote(raw)}.`);
  const written = String(raw).trim();
  if (param.kind === "flag") {
    const value = FLAGS.get(written.toLowerCase());
    if (value === undefined) throw new InputError(`${path} must be true or false, not ${quote(raw)}.`);
    return value;
  }
  if (param.kind === "choice" && !Object.hasOwn(param.options, written)) {
    throw unknownName("choice", written, Object.keys(param.options), path);
  }
  return readText(written, path, MAX_TEXT_CHARS);
}

export function readObject(raw: unknown, path: string, fields?: readonly string[]): Record<string, unknown> {
  if (typeof raw !== "object" || raw === null || Array.isArray(raw)) {
    throw new InputError(`${path} must be an object, not ${quote(raw)}.`);
  }
  const unknown = fields && Object.keys(raw).find((field) => !fields.includes(field));
  if (fields && unknown !== undefined) throw unknownName("field", unknown, fields, path);
  return raw as Record<string, unknown>;
}

export function readList(raw: unknown, path: string, most: number): unknown[] {
  if (!Array.isArray(raw)) throw new InputError(`${path} must be a list, not ${quote(raw)}.`);
  if (raw.length > most)
    throw new InputError(`${path} has ${formatCount(raw.length)} items; the limit is ${formatCount(most)}.`);
  return raw;
}

export function readText(raw: unknown, path: string, most: number): string {
  if (typeof raw !== "string") throw new InputError(`${path} must be text in quotes, not ${quote(raw)}.`);
  if (raw.length > most) throw new InputError(`${path} is longer than ${formatCount(most)} characters.`);
  return raw;
}

/** Fills in a group of declared settings. `others` are fields that the caller reads itself. */
export function readValues<Declared extends Params>(
  params: Declared,
  raw: unknown,
  path: string,
  base: Partial<Record<string, unknown>> = {},
  others: readonly string[] = [],
): ValuesOf<Declared> {
  const given = readObject(raw ?? {}, path, [...Object.keys(params), ...others]);
  const values: Record<string, unknown> = {};
  for (const [name, param] of Object.entries(params)) {
    values[name] =
      given[name] === undefined ? (base[name] ?? param.default) : readValue(param, given[name], `${path}.${name}`);
  }
  return values as ValuesOf<Declared>;
}

/** Validates with a schema, and names the field of the first mistake. */
export function readWith<Output>(schema: v.GenericSchema<unknown, Output>, raw: unknown, path: string): Output {
  const result = v.safeParse(schema, raw, { abortEarly: true });
  if (result.success) return result.output;
  const [issue] = result.issues;
  const keys = (issue.path ?? []).map(({ key }) => (typeof key === "number" ? `[${key}]` : `.${String(key)}`));
  throw new InputError(`${path}${keys.join("")}: ${issue.message}.`);
}

/** Refuses a file or link that a later Cutpoint wrote. */
export function checkVersion(raw: unknown, current: number, what: string): void {
  if (raw === undefined || (Number.isInteger(raw) && Number(raw) >= 1 && Number(raw) <= current)) return;
  if (typeof raw === "number" && raw > current) {
    throw new InputError(
      `This needs a newer Cutpoint: its ${what} is version ${raw}, and this copy knows version ${current}.`,
    );
  }
  throw new InputError(
    `The ${what} version must be ${current > 1 ? `from 1 to ${current}` : current}, not ${quote(raw)}.`,
  );
}
