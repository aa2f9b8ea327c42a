import { javascript } from "@codemirror/lang-javascript";
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { setDiagnostics } from "@codemirror/lint";
import { EditorView, lineNumbers, placeholder, type ViewUpdate } from "@codemirror/view";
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

export interface Listeners {
  /** `erased` is how many characters went, and `isWhole` whether those were all. Not called for `followCode`. */
  onChange(code: string, erased: number, isWhole: boolean): void;
  onBlur(): void;
}

const FROM_OUTSIDE = "input.outside";

function tell({ changes, docChanged, state, transactions }: ViewUpdate, { onChange }: Listeners): void {
  if (!docChanged || transactions.some((each) => each.isUserEvent(FROM_OUTSIDE))) return;
  let erased = 0;
  changes.iterChangedRanges((from, to) => {
    erased += to - from;
  });
  onChange(state.doc.toString(), erased, erased > 0 && erased === changes.length);
}

/** A view with an undo history of its own. Tab is left to move the focus, so the keyboard is never trapped. */
export function createView(doc: string, listeners: Listeners): EditorView {
  return new EditorView({
    doc,
    extensions: [
      minimalSetup,
      lineNumbers(),
      javascript({ typescript: true }),
      syntaxHighlighting(colours),
      theme,
      placeholder("Paste a Pi extension here, or start from an example."),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": "Code", tabindex: "0" }),
      EditorView.domEventHandlers({ blur: () => void listeners.onBlur() }),
      EditorView.updateListener.of((update) => tell(update, listeners)),
    ],
  });
}

export const holds = ({ state }: EditorView, code: string): boolean => state.doc.eq(state.toText(code));

/** It is an ordinary edit, so Undo brings the old code back. */
export function replaceCode(view: EditorView, code: string, userEvent = "input.replace"): void {
  if (!holds(view, code)) view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: code }, userEvent });
}

/** Shows code that the policy already has. */
export const followCode = (view: EditorView, code: string): void => replaceCode(view, code, FROM_OUTSIDE);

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
