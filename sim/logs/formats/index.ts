import type { LineFormat } from "../log.ts";
import { claudeCode } from "./claude-code.ts";
import { codex } from "./codex.ts";
import { messageArray } from "./message-array.ts";
import { pi } from "./pi.ts";

export const LINE_FORMATS: LineFormat[] = [claudeCode, pi, codex, messageArray];
