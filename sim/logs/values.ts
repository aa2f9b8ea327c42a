// Logs are other programs' private formats, so a field of the wrong type reads as absent.

export type Fields = Record<string, unknown>;

/** Sizes are kept in 32-bit columns. */
export const MAX_COUNT = 2_000_000_000;

/** No request is this large, and a few such counts added up still fit a column. */
const MAX_LOGGED = 100_000_000;

const NO_FIELDS: Fields = Object.freeze({});

export function isFields(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function asFields(value: unknown): Fields {
  return isFields(value) ? value : NO_FIELDS;
}

const paths = new Map<string, string[]>();

/** The value at a path such as "cost.total". */
export function valueAt(value: unknown, path: string): unknown {
  const names = paths.get(path) ?? path.split(".");
  paths.set(path, names);
  for (const name of names) value = asFields(value)[name];
  return value;
}

export function asList(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

export function asText(value: unknown): string {
  return typeof value === "string" ? value : "";
}

export function asAmount(value: unknown): number | null {
  const amount = typeof value === "string" && value !== "" ? Number(value) : value;
  return typeof amount === "number" && amount >= 0 && amount <= MAX_LOGGED ? amount : null;
}

export function asCount(value: unknown): number {
  return Math.round(asAmount(value) ?? 0);
}

const HAS_ZONE = /(Z|[+-]\d\d:?\d\d)$/;
const LAST_EPOCH_SECOND = 1e11;

/** Milliseconds since 1970. A time with no zone is read as UTC, so that it means the same on every machine. */
export function asTime(value: unknown): number | null {
  if (typeof value === "number") {
    if (!(value > 0 && value < LAST_EPOCH_SECOND * 1000)) return null;
    return Math.round(value < LAST_EPOCH_SECOND ? value * 1000 : value);
  }
  if (typeof value !== "string") return null;
  const time = Date.parse(value.endsWith("Z") || HAS_ZONE.test(value) ? value : `${value}Z`);
  return Number.isNaN(time) ? null : time;
}

/** Tool arguments arrive as an object or as JSON text. */
export function asJsonText(value: unknown): string {
  if (typeof value === "string") return value;
  try {
    return JSON.stringify(value) ?? "";
  } catch {
    // Nested too deeply to print.
    return "";
  }
}

/** Most lists here hold one item, and a push onto an empty array reserves room for seventeen. */
export function appended<Item>(list: Item[] | undefined, item: Item): Item[] {
  if (!list?.length) return [item];
  list.push(item);
  return list;
}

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

/** The items of the group that weighs most, in their order. Of equal groups, the first wins. */
export function heaviest<Item>(
  items: readonly Item[],
  keyOf: (item: Item) => unknown,
  weigh: (item: Item) => number,
): Item[] {
  const weights = new Map<unknown, number>();
  for (const item of items) weights.set(keyOf(item), (weights.get(keyOf(item)) ?? 0) + weigh(item));
  const [[key] = []] = [...weights].sort(([, a], [, b]) => b - a);
  return items.filter((item) => keyOf(item) === key);
}
