import { gzipSync } from "node:zlib";
import { sum } from "d3";

export const MOST_KILOBYTES = 135;

/** The gzipped size of the page and all that it asks for before its charts are in the document. */
export async function firstLoadKilobytes(page, address): Promise<number> {
  await page.addInitScript(() => {
    new MutationObserver((_, observer) => {
      if (!document.querySelector(".chart .plot")) return;
      observer.disconnect();
      performance.mark("drawn");
    }).observe(document, { subtree: true, childList: true });
  });
  await page.goto(address, { waitUntil: "networkidle" });
  const fetched = await page.evaluate(() => {
    const [drawn] = performance.getEntriesByName("drawn");
    const early = performance.getEntriesByType("resource").filter(({ startTime }) => startTime < drawn.startTime);
    return [location.href, ...early.map(({ name }) => name)];
  });
  const bodies = await Promise.all(fetched.map(async (url) => (await page.request.get(url)).body()));
  return sum(bodies, (body) => gzipSync(body).length) / 1000;
}
