import { type ParseErrorCode, type ParseOptions, parse, printParseErrorCode, visit } from "jsonc-parser";
import { InputError } from "../input-error.ts";

const PROBLEMS: Partial<Record<ReturnType<typeof printParseErrorCode>, string>> = {
  PropertyNameExpected: "a name in double quotes should be here (is there a comma too many?)",
  ValueExpected: "a value should be here (is there a comma too many?)",
  ColonExpected: "a colon is missing",
  CommaExpected: "a comma is missing",
  CloseBraceExpected: "a closing } is missing",
  CloseBracketExpected: "a closing ] is missing",
  EndOfFileExpected: "more text follows the end of the document",
  InvalidCommentToken: "JSON does not allow comments",
  UnexpectedEndOfString: "a closing quote is missing",
  InvalidEscapeCharacter: "a backslash in a string must be doubled",
  InvalidSymbol: "this is not a JSON value (text needs straight double quotes)",
};

/** `JSON.parse` for what users write. Engines word their errors differently, and some give no position. */
export function parseJson(text: string): unknown {
  const json = text.replace(/^\uFEFF/, "");
  try {
    return JSON.parse(json);
  } catch {
    throw locateMistake(json, { disallowComments: true }) ?? new InputError("This is not valid JSON.");
  }
}

/** The same for agents' settings, which may have comments and last commas. */
export function parseJsonWithComments(text: string): unknown {
  const json = text.replace(/^\uFEFF/, "");
  const mistake = locateMistake(json, { allowTrailingComma: true });
  if (mistake) throw mistake;
  return parse(json);
}

function locateMistake(json: string, options: ParseOptions): InputError | null {
  if (json.trim() === "") return new InputError("This is empty, so it is not valid JSON.");
  const onError = (code: ParseErrorCode, offset: number, _length: number, line: number, column: number) => {
    const problem =
      offset >= json.length ? "it ends too early" : (PROBLEMS[printParseErrorCode(code)] ?? "unexpected character");
    throw new InputError(`Not valid JSON at line ${line + 1}, column ${column + 1}: ${problem}.`);
  };
  try {
    visit(json, { onError }, options);
  } catch (error) {
    return error instanceof InputError ? error : new InputError("This JSON is nested too deeply.");
  }
  return null;
}
