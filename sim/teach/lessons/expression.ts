import { formatCount } from "../../format.ts";
import { InputError } from "../../input-error.ts";
import { quote } from "../../settings/names.ts";
import { parseNumber } from "../../settings/read-values.ts";
import { type Figure, type Outcome, readFigure } from "./figures.ts";

type Operators<Result> = Record<string, (left: number, right: number) => Result>;

/** Loosest first. */
const ARITHMETIC: Operators<number>[] = [
  { "+": (a, b) => a + b, "-": (a, b) => a - b },
  { "*": (a, b) => a * b, "/": (a, b) => a / b },
];
const COMPARISONS: Operators<boolean> = {
  "<=": (a, b) => a <= b,
  ">=": (a, b) => a >= b,
  "==": (a, b) => a === b,
  "!=": (a, b) => a !== b,
  "<": (a, b) => a < b,
  ">": (a, b) => a > b,
};
/** Doubled braces are plain ones. */
const PLACEHOLDER = /\{\{|\}\}|\{([^{}]*)\}/g;

/** Figures and numbers joined by +, -, * or / between spaces. The result is written as the first figure is, and a ratio as a count. */
export function evaluate(expression: string, outcome: Outcome): Figure {
  const words = expression.trim().split(/\s+/);
  for (const operators of ARITHMETIC) {
    const at = words.findLastIndex((word) => Object.hasOwn(operators, word));
    if (at < 0) continue;
    const sign = words[at];
    const [left, right] = [words.slice(0, at), words.slice(at + 1)].map((side) => evaluate(side.join(" "), outcome));
    const value = left.value === null || right.value === null ? Number.NaN : operators[sign](left.value, right.value);
    const isRatio = sign === "/" && left.format === right.format;
    return { value: Number.isFinite(value) ? value : null, format: isRatio ? formatCount : left.format };
  }
  const number = parseNumber(expression);
  return number === null ? readFigure(expression.trim(), outcome) : { value: number, format: formatCount };
}

function comparisonsOf(condition: string, outcome: Outcome) {
  return condition.split(" and ").map((comparison) => {
    const parts = comparison.split(/([<>=!]=|[<>])/);
    if (parts.length !== 3) {
      throw new InputError(
        `${quote(comparison)} must compare two things with <, <=, ==, !=, >= or >, as in "total.rejected == 0".`,
      );
    }
    return { left: evaluate(parts[0], outcome), test: COMPARISONS[parts[1]], right: evaluate(parts[2], outcome) };
  });
}

/** Comparisons joined by "and". One about something that the run does not have is false. */
export function isTrue(condition: string, outcome: Outcome): boolean {
  return comparisonsOf(condition, outcome).every(
    ({ left, test, right }) => left.value !== null && right.value !== null && test(left.value, right.value),
  );
}

/** The text with each `{expression}` worked out. `missing` stands in for a figure that the run does not have. */
export function fillIn(text: string, outcome: Outcome, missing: (expression: string) => string = () => "–"): string {
  return text.replace(PLACEHOLDER, (match, expression?: string) => {
    if (expression === undefined) return match[0];
    const { value, format } = evaluate(expression, outcome);
    return value === null ? missing(expression) : format(value);
  });
}
