import { expect, test } from "vitest";
import { toCsv } from "../../sim/figures/csv.ts";

test("control characters and half pairs are replaced, and other text is kept", () => {
  expect(toCsv([["a\0\u001b[2J\u009b\ud800b", "日本😀\tx\ny"]])).toBe('a��[2J��b,"日本😀\tx\ny"\n');
});
