import { useRef } from "preact/hooks";
import { openFiles, openFolder } from "../store/files.ts";

/** Asks for files or a folder, and opens them. */
export function FileButton({ label, title, isFolder = false }: { label: string; title?: string; isFolder?: boolean }) {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <input
        ref={input}
        type="file"
        multiple
        hidden
        {...{ webkitdirectory: isFolder }}
        onChange={({ currentTarget }) => {
          (isFolder ? openFolder : openFiles)([...(currentTarget.files ?? [])]);
          currentTarget.value = "";
        }}
      />
      <button type="button" title={title} onClick={() => input.current?.click()}>
        {label}
      </button>
    </>
  );
}
