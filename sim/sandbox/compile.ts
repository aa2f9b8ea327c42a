import { transform } from "sucrase";
import { CodeError } from "./code-error.ts";

/** TypeScript or JavaScript as the source of a function of `exports`, `require` and `module`, with its lines unmoved. */
export function compile(code: string): string {
  try {
    const body = transform(code.replace(/^\uFEFF?#!.*/, ""), {
      transforms: ["typescript", "imports"],
      disableESTransforms: true,
    }).code;
    return `(async function (exports, require, module) {${body}\n})`;
  } catch (error) {
    const { message, loc } = error as Error & { loc?: { line: number } };
    throw new CodeError(`SyntaxError: ${message.replace(/ \(\d+:\d+\)$/, "")}`, loc?.line ?? null);
  }
}
