import { createRef } from "preact";
import { takeChosen } from "../app/files.ts";

const chooser = createRef<HTMLInputElement>();

/** One for the page, so that a choice still arrives after the menu that asked for it has closed. */
export function FileChooser() {
  return (
    <input
      ref={chooser}
      type="file"
      multiple
      hidden
      onChange={({ currentTarget }) => {
        takeChosen([...(currentTarget.files ?? [])], currentTarget.webkitdirectory);
        currentTarget.value = "";
      }}
    />
  );
}

/** Asks for files or a folder, and opens them. */
export function FileButton({ label, isFolder = false }: { label: string; isFolder?: boolean }) {
  const ask = () => chooser.current && Object.assign(chooser.current, { webkitdirectory: isFolder }).click();
  return (
    <button type="button" onClick={ask}>
      {label}
    </button>
  );
}
