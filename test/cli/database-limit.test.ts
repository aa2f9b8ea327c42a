import { truncateSync } from "node:fs";
import { expect, test } from "vitest";
import { withDatabase } from "../../src/cli/opencode-db.ts";
import { file } from "./command.ts";

test("a database over 10 GB is refused before it is copied", async () => {
  const path = file("opencode.db", "");
  truncateSync(path, 10e9 + 1);
  await expect(withDatabase(path, () => {})).rejects.toThrow("larger than 10 GB");
});
