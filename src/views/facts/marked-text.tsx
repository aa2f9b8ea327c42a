import "./facts.css";
import { useLayoutEffect, useRef } from "preact/hooks";

/** How much of a long message is shown on each side of the mark. */
const AROUND_CHARS = 10_000;

/** A message's text, scrolled to a sentence in it. */
export function MarkedText({ text, sentence }: { text: string; sentence: string }) {
  const box = useRef<HTMLElement>(null);
  useLayoutEffect(
    () => box.current?.scrollTo(0, (box.current.querySelector("mark")?.offsetTop ?? 0) - 70),
    [text, sentence],
  );
  const start = text.indexOf(sentence);
  const end = start + sentence.length;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <section class="marked-text" aria-label="Its text" tabIndex={0} ref={box}>
      {start > AROUND_CHARS && "…"}
      {text.slice(Math.max(0, start - AROUND_CHARS), start)}
      <mark>{sentence}</mark>
      {text.slice(end, end + AROUND_CHARS)}
      {text.length > end + AROUND_CHARS && "…"}
    </section>
  );
}
