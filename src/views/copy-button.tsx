import { useEffect, useState } from "preact/hooks";

/** Resolves to whether it worked. A page served to a room over plain HTTP has no clipboard. */
const copy = async (text: string): Promise<boolean> =>
  navigator.clipboard?.writeText(text).then(
    () => true,
    () => false,
  ) ?? false;

/** A button that says what came of it. `atOnce` also copies as soon as it is shown. */
export function CopyButton({ text, what, atOnce }: { text: string; what: string; atOnce?: boolean }) {
  const [tried, setTried] = useState<{ text: string; worked: boolean } | null>(null);
  const tryIt = async () => setTried({ text, worked: await copy(text) });
  useEffect(() => void (atOnce && tryIt()), []);
  return (
    <span class="copy">
      <button type="button" onClick={tryIt}>
        Copy {what}
      </button>{" "}
      <span class="hint" role="status">
        {tried?.text === text && (tried.worked ? "Copied." : "Select it and copy it: this page has no clipboard.")}
      </span>
    </span>
  );
}
