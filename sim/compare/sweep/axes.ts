import { InputError } from "../../input-error.ts";
import { quote } from "../../settings/names.ts";
import { isWhole, type NumberParam, type Param, type ParamValue, tidy } from "../../settings/param.ts";
import { parseNumber, readValue } from "../../settings/read-values.ts";
import { sumOf } from "../../sum.ts";

const USUAL_RANGE_COUNT = 10;
const RANGE = /^(.*?)\.\.([^:]*)(?::(.*))?$/;

/** Values that are counted before they are made, so that too large a sweep is refused at no cost. */
export interface Values {
  count: number;
  make(): ParamValue[];
}

/** Reads a list, or text such as "5k,10k,20k", in which an item may be a range: "5k..50k:10". */
export function readAxisValues(name: string, param: Param, given: string | readonly unknown[]): Values {
  const items = typeof given === "string" ? given.split(",").flatMap((item) => item.trim() || []) : given;
  if (items.length === 0) {
    throw new InputError(`There are no values for ${name}. List some, such as ${String(param.default)}.`);
  }
  const parts = items.map((item) => readItem(name, param, item));
  return {
    count: sumOf(parts, (part) => part.count),
    make: () => parts.flatMap((part) => part.make()),
  };
}

function readItem(name: string, param: Param, item: unknown): Values {
  const range = typeof item === "string" ? RANGE.exec(item) : null;
  if (range) {
    if (param.kind !== "number") throw new InputError(`${name} is not a number, so list its values, with commas.`);
    return readRange(name, param, range);
  }
  if (param.kind === "number" && /^0\d\d$/.test(String(item))) {
    throw new InputError(`Commas separate the values of ${name}, so write a count such as 20,000 as 20000 or 20k.`);
  }
  const value = readValue(param, item, name);
  return { count: 1, make: () => [value] };
}

function readRange(name: string, param: NumberParam, [written, first, last, spacing]: RegExpExecArray): Values {
  const [from, to] = [first, last].map((end) => Number(readValue(param, end, name)));
  const range = `The range ${quote(written)} for ${name}`;
  if (to < from) throw new InputError(`${range} is empty, because it runs downwards. Did you mean ${last}..${first}?`);
  const given = spacing === undefined ? USUAL_RANGE_COUNT : parseNumber(spacing);
  if (given === null || given <= 0) {
    throw new InputError(`${range} is empty. After the colon, give how many values (:10) or a step (:5k).`);
  }
  const isStep = spacing !== undefined && !/^\s*\d+\s*$/.test(spacing);
  const wanted = isStep ? Math.floor(tidy((to - from) / given)) + 1 : given;
  const count = from === to ? 1 : Math.min(wanted, isWhole(param) ? to - from + 1 : wanted);
  const step = isStep && count === wanted ? given : (to - from) / Math.max(1, count - 1);
  const round = isWhole(param) ? Math.round : tidy;
  return { count, make: () => Array.from({ length: count }, (_, index) => round(from + index * step)) };
}
