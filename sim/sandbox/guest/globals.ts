import { host, stringify } from "./host.ts";

const DATE_PARTS = ["FullYear", "Month", "Date", "Day", "Hours", "Minutes", "Seconds", "Milliseconds"];

function show(value: unknown): string {
  if (typeof value !== "object" || value === null || value instanceof Error) return String(value);
  try {
    return stringify(value, (_key, part) => (part instanceof Set || part instanceof Map ? [...part] : part));
  } catch {
    return String(value);
  }
}

export function print(...values: unknown[]): void {
  host("print", values.map(show).join(" "));
}

const NAMES_ZONE = /\d\s*Z\b|\b(UTC?|GMT|[ECMP][SD]T)\b|:[\d.]+\s*([AP]M\s*)?[+-]\d|^[+-]?\d{4,6}(-\d\d){0,2}$/i;

/** The engine would read a date that names no zone in the host's. */
const inUtc = (text: string): string => (NAMES_ZONE.test(text) ? text : text + (/\dT\d/.test(text) ? "Z" : " UTC"));

/** The simulated time, in UTC. */
function simulatedDate(): unknown {
  const RealDate = Date;
  const methods = RealDate.prototype as unknown as Record<string, unknown>;
  const now = (): number => host("now");
  const parse = (text: unknown): number => RealDate.parse(inUtc(String(text)));
  function SimulatedDate(...args: [number]): Date | string {
    const [first] = args;
    const given = typeof first === "string" ? parse(first) : first;
    const time = args.length > 1 ? RealDate.UTC(...args) : args.length > 0 ? given : now();
    return new.target ? new RealDate(time) : new RealDate(now()).toUTCString();
  }
  for (const part of DATE_PARTS) {
    for (const verb of ["get", "set"]) methods[verb + part] = methods[`${verb}UTC${part}`];
  }
  for (const form of ["", "Date", "Time", "Locale", "LocaleDate", "LocaleTime"]) {
    methods[`to${form}String`] = methods.toUTCString;
  }
  Object.assign(methods, { constructor: SimulatedDate, getTimezoneOffset: () => 0 });
  return Object.assign(SimulatedDate, { prototype: methods, now, parse, UTC: RealDate.UTC });
}

/** Strings are shared, not copied: cloning a history through JSON would spend the whole budget on its text. */
function clone(value: unknown): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(clone);
  if (value.constructor !== Object) {
    if (value instanceof Set) return new Set([...value].map(clone));
    if (value instanceof Map) return new Map(clone([...value]) as [unknown, unknown][]);
    if (value instanceof Date) return new Date(value.getTime());
  }
  const copy: Record<string, unknown> = { ...value };
  for (const key in copy) if (typeof copy[key] === "object") copy[key] = clone(copy[key]);
  return copy;
}

export function installGlobals(): void {
  let seed = 1;
  // Park and Miller's generator: the same numbers in every run.
  Math.random = () => {
    seed = (seed * 48_271) % 2_147_483_647;
    return seed / 2_147_483_647;
  };
  Object.assign(globalThis, {
    Date: simulatedDate(),
    console: { log: print, info: print, warn: print, error: print, debug: print },
    structuredClone: clone,
  });
}
