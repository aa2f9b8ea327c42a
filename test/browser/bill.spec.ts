import { expect } from "@playwright/test";
import { piLog } from "../logs/pi-log.ts";
import { button, drop, open, test } from "./page.ts";

test("the bill of a log that leaves out its summary call adds up", async ({ page }) => {
  await open(page);
  await drop(page, "session.jsonl", piLog());
  await button(page, "As recorded").click();
  const bill = page.getByRole("region", { name: "Cost" });
  await expect(bill).toContainText("less, to match the log's own bill");
  const [total, ...rest] = (await bill.innerText()).match(/\$[\d.]+/g).map((text) => Number(text.slice(1)));
  const [parts, less] = [rest.slice(0, -2), rest.at(-2)];
  expect(Math.abs(parts.reduce((sum, part) => sum + part) - less - total)).toBeLessThan(0.025);
});
