import "./editor.css";
import type { EditorView } from "@codemirror/view";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { plural } from "../../../sim/format.ts";
import type { Run } from "../../../sim/policy/run.ts";
import { EXAMPLES } from "../../../sim/sandbox/examples.ts";
import { codeReportOf } from "../../../sim/sandbox/report.ts";
import { useWork, work } from "../../app/app.ts";
import { currentStep, focusedPolicy, focusedRun, newestScenario, policyRun, type State } from "../../stage/stage.ts";
import { clampStep, matchingStep } from "../../stage/steps.ts";
import { Picker } from "../picker.tsx";
import { createView, followCode, goToLine, holds, markLine, replaceCode } from "./code-mirror.ts";
import { Draft } from "./draft.ts";

/** One policy's code. Each has its own view, so that undo in one never reaches another's. */
interface Sheet {
  view: EditorView;
  draft: Draft;
}

function createSheet(index: number, code: string): Sheet {
  const draft = new Draft(index, code);
  return { draft, view: createView(code, { onChange: draft.change, onBlur: draft.send }) };
}

function discard({ view, draft }: Sheet): void {
  draft.drop();
  view.destroy();
}

function Outcome({ run, onGoTo }: { run: Run; onGoTo(line: number): void }) {
  const codeReport = codeReportOf(run);
  const line = codeReport?.errorLine ?? null;
  const fromHook = run.compactions.filter((compaction) => compaction.fromHook).length;
  const compactions = plural(run.compactions.length, "compaction");
  const remarks = codeReport?.remarks ?? [];
  const printed = codeReport?.output.filter((each) => !remarks.includes(each)) ?? [];
  return (
    <>
      <div role="status">
        <p class={run.error ? "fault" : "hint"}>
          {!codeReport &&
            "Paste a Pi extension, or a function from messages to messages. It runs as you type, in a sandbox, and travels in the link."}
          {codeReport &&
            (run.error ?? `Ran to the end: ${compactions}${fromHook ? `, ${fromHook} with your summary` : ""}.`)}
        </p>
        {remarks.map((remark) => (
          <p key={remark} class="remark">
            {remark}
          </p>
        ))}
      </div>
      {line !== null && (
        <button type="button" class="quiet" onClick={() => onGoTo(line)}>
          Go to line {line}
        </button>
      )}
      {printed.length > 0 && (
        <textarea aria-label="Output" readOnly rows={Math.min(6, printed.length + 1)} value={printed.join("\n")} />
      )}
    </>
  );
}

/** Edits the code of the policy in focus, and runs it after each pause in typing. */
export function Editor() {
  const run = useWork(policyRun);
  const focus = useWork(focusedPolicy);
  const count = useWork((state) => state.scenario.policies.length);
  const code = useWork((state) => state.scenario.policies[focusedPolicy(state)].code);
  // Until a removal is shown, a sheet's place may be another policy's.
  const isMoving = useWork((state) => newestScenario(state).policies.length < state.scenario.policies.length);
  const parent = useRef<HTMLDivElement>(null);
  const sheets = useRef(new Map<number, Sheet>()).current;
  const shown = useRef({ focus, count });
  const sheet = () => sheets.get(focus) as Sheet;

  const reveal = () => parent.current?.closest("details")?.scrollIntoView();

  useLayoutEffect(() => {
    const before = shown.current;
    shown.current = { focus, count };
    const isSamePolicy = focus === before.focus && count === before.count;
    if (!isSamePolicy) sheets.get(before.focus)?.draft.drop();
    // A removal gives the other policies new places, and a policy out of sight may have been replaced.
    for (const [index, each] of sheets) {
      if (count >= before.count && (isSamePolicy || index !== focus || holds(each.view, code))) continue;
      discard(each);
      sheets.delete(index);
    }
    if (!sheets.has(focus)) sheets.set(focus, createSheet(focus, code));
    const { view, draft } = sheet();
    if (!view.dom.isConnected) parent.current?.replaceChildren(view.dom);
    if (draft.follow(code)) followCode(view, code);
  }, [code, focus, count]);

  useLayoutEffect(() => {
    reveal();
    const stop = keepPlaceThroughFaults();
    return () => {
      sheets.get(shown.current.focus)?.draft.send();
      for (const each of sheets.values()) discard(each);
      stop();
    };
  }, []);

  useEffect(() => markLine(sheet().view, codeReportOf(run)?.errorLine ?? null, run.error ?? ""), [run, focus, count]);

  const use = (text: string): void => {
    replaceCode(sheet().view, text);
    sheet().draft.send();
    reveal();
  };

  return (
    <div class="editor stack" inert={isMoving}>
      <div class="editor-bar">
        <Picker
          label="Example"
          prompt="Start from an example"
          options={EXAMPLES}
          value={EXAMPLES.find((example) => example.code === code)?.name}
          onPick={(name) => use(EXAMPLES.find((example) => example.name === name)?.code ?? code)}
        />
        <button type="button" class="quiet" disabled={code === ""} onClick={() => use("")}>
          Remove the code
        </button>
      </div>
      <div ref={parent} />
      <Outcome run={run} onGoTo={(line) => goToLine(sheet().view, line)} />
    </div>
  );
}

/**
 * Half-typed code ends its run early, which pushes the playhead back. Until the function returned is called,
 * each new run gets the place that the playhead had before the fault, unless it has been moved since.
 */
function keepPlaceThroughFaults(): () => void {
  let kept: State | null = null;
  return work.subscribe((state, before) => {
    if (state.moves !== before.moves || state.focus !== before.focus) kept = null;
    else if (state.runs !== before.runs) {
      const run = focusedRun(state);
      const [was, step] = [kept, kept && currentStep(kept)];
      kept = run.error ? (kept ?? before) : null;
      if (was && step) work.setState({ step: clampStep(run, matchingStep(focusedRun(was), step, run)) });
    }
  });
}
