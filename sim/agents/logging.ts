import { readAtif } from "../logs/formats/atif.ts";
import { messageArray, readRequestBody } from "../logs/formats/message-array.ts";
import type { DocumentFormat, LineFormat, Logging } from "../logs/log.ts";
import type { Replay } from "../logs/replay.ts";
import { claudeCode } from "./claude-code/log.ts";
import { claudeCodeLogging } from "./claude-code/sessions.ts";
import { codex, codexLogging } from "./codex/log.ts";
import { gemini, geminiLogging, readGeminiChat } from "./gemini-cli/log.ts";
import { opencodeLogging, readOpenCodeExport } from "./opencode/log.ts";
import { pi, piLogging } from "./pi/log.ts";

export const LINE_FORMATS: LineFormat[] = [claudeCode, pi, codex, gemini, messageArray];
export const DOCUMENT_FORMATS: DocumentFormat[] = [readOpenCodeExport, readGeminiChat, readAtif, readRequestBody];

export const LOGGING = [piLogging, claudeCodeLogging, codexLogging, geminiLogging, opencodeLogging];

/** That of the agent that wrote a log, if it is known. */
export const loggingOf = ({ agent }: Pick<Replay, "agent">): Logging | undefined =>
  LOGGING.find(({ format }) => format === agent);
