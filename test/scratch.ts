import { realpathSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** A folder for the test file in hand. `setup.ts` makes it, and removes it afterwards. */
export const scratch = join(realpathSync(tmpdir()), `cutpoint-test-${process.pid}`);
