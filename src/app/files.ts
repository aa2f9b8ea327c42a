// The ways in for files and pasted text. The code that opens them is fetched with the first.
import { report } from "./app.ts";

let queue: Promise<unknown> = Promise.resolve();
let link: Promise<unknown> = queue;

/** Files wait while a link is being read, which would otherwise take their place. They need not wait for its runs. */
export function beforeFiles<Value>(reading: Promise<Value>): Promise<Value> {
  link = Promise.allSettled([reading]);
  return reading;
}

async function linkIsRead(): Promise<void> {
  const awaited = link;
  await awaited;
  if (link !== awaited) await linkIsRead();
}

/** Things open in the order in which they were given, so that settings apply to the log that came before them. */
function inTurn(open: () => Promise<unknown>): void {
  queue = queue.then(linkIsRead).then(open).catch(report);
}

export const takeChosen = (files: File[], isFolder: boolean): void =>
  inTurn(async () => {
    const { openFiles, openFolder } = await import("./logs.ts");
    return (isFolder ? openFolder : openFiles)(files);
  });

/** What was dropped or pasted can be read only during its event, so that is done before its turn. */
export function takeDropped(data: DataTransfer): void {
  const text = data.getData("text/plain");
  const entries = [...data.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  const files = [...data.files];
  inTurn(async () => (await import("./dropped.ts")).openDropped(entries, files, text));
}
