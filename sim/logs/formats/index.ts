import type { LineFormat } from "../log.ts";
import { pi } from "./pi.ts";

export const LINE_FORMATS: LineFormat[] = [pi];
