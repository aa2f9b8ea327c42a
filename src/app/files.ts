// The ways in for files and pasted text. The code that opens them is fetched with the first.
import { inTurn } from "./opening-order.ts";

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
