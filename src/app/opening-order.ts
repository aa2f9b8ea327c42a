// The order in which links, files and pasted text open.
import { report } from "./app.ts";

let queue: Promise<unknown> = Promise.resolve();
let link: Promise<unknown> = queue;

/** Files wait while a link is being read, which would otherwise take their place. They need not wait for its runs. */
export function beforeFiles<Value>(reading: Promise<Value>): Promise<Value> {
  link = Promise.allSettled([reading]);
  return reading;
}

/** One wait may lead to another: the code for links arrives, and only then starts to read the address. */
async function linkIsRead(): Promise<void> {
  const awaited = link;
  await awaited;
  if (link !== awaited) await linkIsRead();
}

/** Things open in the order in which they were given, so that settings apply to the log that came before them. */
export function inTurn(open: () => Promise<unknown>): void {
  queue = queue.then(linkIsRead).then(open).catch(report);
}
