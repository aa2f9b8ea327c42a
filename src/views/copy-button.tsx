import { useState } from "preact/hooks";

/** Resolves to whether it worked. A page served to a room over plain HTTP has no clipboard. */
const copy = async (text: string): Promise<boolean> =>
  navigator.clipboard?.writeText(text).then(
    () => true,
    () => false,
  ) ?? false;

/** A button that says what came of it. */
export function CopyButton({ text, what }: { text: string; what: string }) {
  const [refused, setRefused] = useState<string | null>(null);
  const [copied, setCopied] = useState<string | null>(null);
  const tryIt = async () => ((await copy(text)) ? setCopied(text) : setRefused(text));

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
