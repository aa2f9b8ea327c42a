import { truncateSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { withDatabase } from "../../src/cli/opencode-db.ts";
import { file, scratch } from "./command.ts";

test("a database over 10 GB is refused before it is copied", async () => {
  const path = join(scratch, file("opencode.db", ""));
  truncateSync(path, 10e9 + 1);
  await expect(withDatabase(path, () => {})).rejects.toThrow("larger than 10 GB");
});
