/** A setting, declared once. Controls, `--set`, validation and the reference page all read this. */
export type Param = NumberParam | ChoiceParam | FlagParam | TextParam;

interface Described {
  label: string;
  help: string;
  /** Shown before the rest are unfolded. */
  basic?: boolean;
  /** A guess about behaviour, not something computed or read in a source; labelled so wherever it is shown. */
  assumed?: boolean;
}

export interface NumberParam extends Described {
  kind: "number";
  default: number;
  /** What validation accepts. */
  min: number;
  max: number;
  /** A "share" runs from 0 to 1 and is shown as a percentage; "times" is a multiplier; "price" is USD per million tokens. */
  unit: "tokens" | "chars" | "count" | "seconds" | "share" | "times" | "price";
  /** The part of the range worth dragging through, where that is narrower. */
  slider?: readonly [from: number, to: number];
  /** At 0 the agent's own default applies, so a control shows no figure. */
  optional?: boolean;
  /** For an assumption: the least and the most that we would believe. Comparisons are tried at both. */
  plausible?: readonly [least: number, most: number];
}

export interface ChoiceParam<Value extends string = string> extends Described {
  kind: "choice";
  default: Value;
  /** Each value with its label. */
  options: Record<Value, string>;
}

export interface FlagParam extends Described {
  kind: "flag";
  default: boolean;
}

export interface TextParam extends Described {
  kind: "text";
  default: string;
}

export type Params = Record<string, Param>;
export type ParamValue = number | string | boolean;

export type ValuesOf<Declared extends Params> = {
  -readonly [Name in keyof Declared]: Declared[Name] extends { options: infer Options }
    ? keyof Options & string
    : Declared[Name] extends NumberParam
      ? number
      : Declared[Name] extends FlagParam
        ? boolean
        : string;
};

type Extras = Partial<Pick<NumberParam, "basic" | "assumed" | "min" | "max" | "slider" | "plausible" | "optional">>;

const numberIn =
  (unit: NumberParam["unit"], max: number) =>
  (label: string, initial: number, help: string, extras: Extras = {}): NumberParam => ({
    kind: "number",
    label,
    help,
    unit,
    default: initial,
    min: 0,
    max,
    ...extras,
  });

export const tokens = numberIn("tokens", 100_000_000);
export const chars = numberIn("chars", 400_000_000);
export const count = numberIn("count", 1_000_000);
export const seconds = numberIn("seconds", 10_000_000);
export const share = numberIn("share", 1);
export const times = numberIn("times", 100);
export const price = numberIn("price", 10_000);

export function choice<Value extends string>(
  label: string,
  initial: NoInfer<Value>,
  options: Record<Value, string>,
  help: string,
  extras: Pick<Extras, "basic" | "assumed"> = {},
): ChoiceParam<Value> {
  return { kind: "choice", label, help, default: initial, options, ...extras };
}

export function flag(
  label: string,
  initial: boolean,
  help: string,
  extras: Pick<Extras, "basic" | "assumed"> = {},
): FlagParam {
  return { kind: "flag", label, help, default: initial, ...extras };
}

export function text(label: string, initial: string, help: string): TextParam {
  return { kind: "text", label, help, default: initial };
}

/** A label as part of a sentence. An agent's own name for a setting keeps its capitals. */
export const inSentence = ({ label }: Param): string =>
  label.replace(/^[A-Z](?=[a-z ])/, (first) => first.toLowerCase());

export function isWhole(param: NumberParam): boolean {
  return param.unit === "tokens" || param.unit === "chars" || param.unit === "count";
}

/** Turns 0.30000000000000004 back into 0.3. */
export const tidy = (value: number): number => Number(value.toPrecision(12));

export function defaultsOf<Declared extends Params>(params: Declared): ValuesOf<Declared> {
  return Object.fromEntries(Object.entries(params).map(([name, param]) => [name, param.default])) as ValuesOf<Declared>;
}

/** Settings to change, by name. One that starts with a slot, such as "cut.keep", is the policy's own. */
export type Fix = Record<string, ParamValue>;
