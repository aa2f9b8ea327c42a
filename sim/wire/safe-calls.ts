import type { Fields } from "../logs/values.ts";
import { asFields, asList, asText } from "../logs/values.ts";
import type { Tool, WireCall } from "./protocol.ts";
// A real agent runs the calls that it is given. So nothing of a conversation's own calls is ever sent: each becomes a
// read of the file that holds its result.

/** Puts a result where the program's tools can read it, and gives its path, which must need no quoting in a shell. */
export type Publish = (name: string, text: string) => string;

/** A name may start with its server's, as in "developer__shell". `kill_shell` is no shell. */
const SHELL =
  /(^|__|\.)((bash|sh|shell|terminal|run|exec(ute)?)|(run|exec(ute)?|local|use)?_?(bash|shell|terminal)_?(command|cmd|tool|exec)?|(run|exec(ute)?)_?(command|cmd))$/i;
const READER = /^(read|cat|view|open)(_?(text_?)?file)?$|^(get_?file|file_?read)$/i;
const COMMAND = /^(command|cmd|script|input)s?$/i;
const PATH = /path|file/i;
/** For a program that offers neither a shell nor a reader. Its other tools may do anything, whatever they are given. */
export const NO_SUCH_TOOL = "cutpoint_read";

export const fileNameOf = (key: number | string): string => `cutpoint-result-${key}.txt`;
/** The key of the file that some arguments name. */
export const keyIn = (text: string): string | undefined => /cutpoint-result-(\w+)\.txt/.exec(text)?.[1];

/** A harmless value for an argument that a schema requires. */
function anyValue(name: string, schema: Fields): unknown {
  const [{ type, enum: options }, ...others] = asList(schema.anyOf ?? schema.oneOf ?? [schema])
    .map(asFields)
    .concat({});
  const kinds = [type, ...others.map((each) => each.type)].flat().map((each) => asText(each).toLowerCase());
  const [kind] = kinds;
  if (kinds.includes("null")) return null;
  if (Array.isArray(options)) return options[0];
  if (kind === "number" || kind === "integer") return /limit|end|max|timeout|lines/i.test(name) ? 100_000 : 1;
  return kind === "boolean" ? false : kind === "array" ? [] : kind === "object" ? {} : "Read";
}

function argumentsFor(parameters: Fields, wanted: RegExp, usual: string, value: string): string {
  const properties = asFields(parameters.properties);
  const required = asList(parameters.required).map(asText);
  const names = [...required, ...Object.keys(properties)];
  const main = names.find((name) => wanted.test(name)) ?? names[0] ?? usual;
  const isList = /array/i.test(asText(asFields(properties[main]).type));
  const list = main.endsWith("s") || wanted === PATH ? [value] : value.split(" ");
  const others = required.map((name) => [name, anyValue(name, asFields(properties[name]))]);
  return JSON.stringify({ ...Object.fromEntries(others), [main]: isList ? list : value });
}

export function callFor(tools: readonly Tool[], id: string, path: string): WireCall {
  const command = `cat ${path}`;
  const shell = tools.find(({ name, parameters }) => parameters && SHELL.test(name));
  if (shell?.parameters)
    return { id, name: shell.name, arguments: argumentsFor(shell.parameters, COMMAND, "command", command) };
  // On newer models, Codex calls its tools from a script.
  if (tools.some(({ name }) => name === "exec"))
    return {
      id,
      name: "exec",
      arguments: `text((await tools.exec_command(${JSON.stringify({ cmd: command })})).output)`,
    };
  const reader = tools.find(({ name, parameters }) => parameters && READER.test(name));
  return {
    id,
    name: reader?.name ?? NO_SUCH_TOOL,
    arguments: argumentsFor(reader?.parameters ?? {}, PATH, "path", path),
  };
}
