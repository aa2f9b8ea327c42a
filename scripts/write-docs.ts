import { writeFileSync } from "node:fs";
import { SETTINGS_REFERENCE } from "./settings-reference.ts";

writeFileSync("docs/settings.md", SETTINGS_REFERENCE);
