import { readAtif } from "../logs/formats/atif.ts";
import { messageArray, readRequestBody } from "../logs/formats/message-array.ts";
import type { DocumentFormat, LineFormat } from "../logs/log.ts";
import { claudeCode } from "./claude-code/log.ts";
import { codex } from "./codex/log.ts";
import { gemini, readGeminiChat } from "./gemini-cli/log.ts";
import { readOpenCodeExport } from "./opencode/log.ts";
import { pi } from "./pi/log.ts";

export const LINE_FORMATS: LineFormat[] = [claudeCode, pi, codex, gemini, messageArray];
export const DOCUMENT_FORMATS: DocumentFormat[] = [readOpenCodeExport, readGeminiChat, readAtif, readRequestBody];
