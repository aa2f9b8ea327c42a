import { Kind } from "./conversation.ts";
import { Tool } from "./corpus/phrases.ts";
import { blockStart, piecesNear, rings } from "./corpus/rings.ts";
import { Phrase, type Writer } from "./writer.ts";

/** What a command does, in the order of the corpus's commands. The first three print logs. */
export const ACTIVITIES = [rings.server, rings.test, rings.build, rings.search, rings.diff];
export const LOG_ACTIVITIES = 3;

/** By tool. */
export const RESULT_KINDS = [Kind.Output, Kind.Log, Kind.FileRead, Kind.FileEdit, Kind.FileWrite];

const LONGEST_CHAIN = 280;
const CHAIN_FRAME = 23;
const SCRIPT_FRAME = 125;
const FILE_FRAME = 65;

/** Arguments of about `chars`: a chain of commands or, when that would be too long, a script and one command. */
export function writeCommand(writer: Writer, block: number, chars: number): void {
  if (chars <= LONGEST_CHAIN) {
    writer.phrase(Phrase.command);
    writer.about(rings.command, block, chars - CHAIN_FRAME);
  } else {
    writer.phrase(Phrase.script);
    writer.about(rings.escapedMethod, block, chars - SCRIPT_FRAME);
    writer.phrase(Phrase.scriptEnd);
    writer.about(rings.command, block, 0);
  }
  writer.phrase(Phrase.end);
}

export function phraseAfterPath(tool: Tool) {
  return tool === Tool.read ? "limit" : tool === Tool.edit ? "oldText" : "content";
}

export function writePath(writer: Writer, tool: Tool, path: number): void {
  writer.phrase(Phrase.path);
  writer.run(rings.path, path);
  writer.phrase(Phrase[phraseAfterPath(tool)]);
}

/** What follows the path, so that the arguments come to about `chars`. An edit adds lines after those it matches. */
export function writeChange(writer: Writer, tool: Tool, block: number, chars: number): void {
  if (tool === Tool.write) {
    writer.about(rings.escapedMethod, block, chars - FILE_FRAME);
    writer.phrase(Phrase.contentEnd);
  } else if (tool === Tool.edit) {
    const code = rings.escapedCode;
    const start = blockStart(code, block);
    const matched = piecesNear(code, start, (chars - FILE_FRAME) * 0.35);
    writer.run(code, start, matched);
    writer.phrase(Phrase.newText);
    writer.run(code, start, Math.max(matched + 1, piecesNear(code, start, (chars - FILE_FRAME) * 0.65)));
    writer.phrase(Phrase.end);
  }
}
