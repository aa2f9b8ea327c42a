import { javascript } from "@codemirror/lang-javascript";
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { setDiagnostics } from "@codemirror/lint";
import { EditorView, lineNumbers, placeholder } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { minimalSetup } from "codemirror";

// The page's own colours, so that light and dark follow it.
const colours = HighlightStyle.define([
  { tag: tags.keyword, color: "var(--accent)" },
  { tag: [tags.string, tags.regexp], color: "var(--good)" },
  { tag: [tags.number, tags.bool, tags.null, tags.typeName], color: "var(--warn)" },
  { tag: tags.comment, color: "var(--muted)", fontStyle: "italic" },
]);

const theme = EditorView.theme({
  "&": { fontSize: "12px", background: "var(--paper)", border: "1px solid var(--edge)", borderRadius: "6px" },
  "&.cm-focused": { outline: "2px solid var(--accent)", outlineOffset: "1px" },
  ".cm-scroller": { maxHeight: "46vh", fontFamily: "ui-monospace, Menlo, Consolas, monospace", borderRadius: "6px" },
  ".cm-content, .cm-gutter": { minHeight: "140px" },
  ".cm-gutters": { color: "var(--muted)", background: "var(--paper)", borderColor: "var(--line)" },
  ".cm-placeholder": { color: "var(--muted)" },
  ".cm-cursor": { borderLeftColor: "var(--ink)" },
  ".cm-selectionBackground, &.cm-focused > .cm-scroller > .cm-selectionLayer .cm-selectionBackground": {
    background: "color-mix(in srgb, var(--accent) 25%, transparent)",
  },
  ".cm-tooltip": { background: "var(--card)", borderColor: "var(--edge)" },
});

/** Tab is left to move the focus, so the keyboard is never trapped. */
export function createView(parent: HTMLElement, onChange: () => void, onBlur: () => void): EditorView {
  return new EditorView({
    parent,
    extensions: [
      minimalSetup,
      lineNumbers(),
      javascript({ typescript: true }),
      syntaxHighlighting(colours),
      theme,
      placeholder("Paste a Pi extension here, or start from an example."),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": "Code", tabindex: "0" }),
      EditorView.domEventHandlers({ blur: onBlur }),
      EditorView.updateListener.of(({ docChanged }) => docChanged && onChange()),
    ],
  });
}

/** It is an ordinary edit, so Undo brings the old code back. */
export function replaceCode(view: EditorView, code: string): void {
  const { doc } = view.state;
  if (doc.eq(view.state.toText(code))) return;
  view.dispatch({ changes: { from: 0, to: doc.length, insert: code }, userEvent: "input.replace" });
}

const lineOf = ({ state: { doc } }: EditorView, line: number) => doc.line(Math.min(line, doc.lines));

export function markLine(view: EditorView, line: number | null, message: string): void {
  const places = line === null ? [] : [lineOf(view, line)];
  const marks = places.map(({ from, to }) => ({ from, to, message, severity: "error" as const }));
  view.dispatch(setDiagnostics(view.state, marks));
}

export function goToLine(view: EditorView, line: number): void {
  view.dispatch({ selection: { anchor: lineOf(view, line).from }, scrollIntoView: true });
  view.focus();
}
