import { useEffect, useState } from "preact/hooks";

/** Resolves to whether it worked. A page served to a room over plain HTTP has no clipboard. */
const copy = async (text: string): Promise<boolean> =>
  navigator.clipboard?.writeText(text).then(
    () => true,
    () => false,
  ) ?? false;

/** A button that says what came of it. `atOnce` also copies as soon as it is shown, and whenever the text changes. */
export function CopyButton({ text, what, atOnce }: { text: string; what: string; atOnce?: boolean }) {
  const [refused, setRefused] = useState<string | null>(null);
  const [copied, setCopied] = useState<string | null>(null);
  const tryIt = async () => ((await copy(text)) ? setCopied(text) : setRefused(text));
  useEffect(() => void (atOnce && tryIt()), [text]);
  const outcome = (): string => {
    if (copied === text) return "Copied.";
    if (copied !== null) return "Changed since it was copied. Copy it again.";
    return refused === text ? "Select it and copy it: this page has no clipboard." : "";
  };
  return (
    <span class="copy">
      <button type="button" onClick={tryIt}>
        Copy {what}
      </button>{" "}
      <span class="hint" role="status">
        {outcome()}
      </span>
    </span>
  );
}
