// The ways in for files and pasted text. The code that opens them is fetched with the first.
import { report } from "./app.ts";

let queue: Promise<unknown> = Promise.resolve();

/** Things open in the order in which they were given, so that settings apply to the log that came before them. */
function inTurn(open: () => Promise<unknown>): void {
  queue = queue.then(open).catch(report);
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
