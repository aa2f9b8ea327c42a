import { useMemo, useState } from "preact/hooks";
import { findSettings, SHORT_NAMES, settingsOf } from "../../../sim/scenario/settings.ts";
import { useSize } from "../../charts/screen.ts";
import { attempt } from "../../stage/attempt.ts";
import { fragmentFor } from "../../stage/link.ts";
import { isFixed } from "../../stage/locks.ts";
import { type Fields, type State, useStage } from "../../stage/stage.ts";
import { CopyButton } from "../copy-button.tsx";
import { defineFigure } from "../figure/element.tsx";
import { PICTURES, PLAY } from "../figure/figure.tsx";
import { Segmented } from "../segmented.tsx";
import { drafted, homeOf } from "./draft.ts";
import { Reach } from "./reach.tsx";
import type { Drafting } from "./use-draft.ts";

defineFigure();

const FORMS = { script: "Script", iframe: "Iframe, for sites that allow no script" };

/** The main sliders that the link leaves free, by their shortest names. */
function controlsOf({ scenario, fields, log }: State): Record<string, string> {
  const sliders = settingsOf(scenario).filter(
    ({ path, param }) =>
      param.basic && param.kind === "number" && !isFixed(fields, path) && !(log && path.startsWith("conversation")),
  );
  const nameOf = (path: string): string =>
    Object.keys(SHORT_NAMES).find((name) => findSettings(scenario, name).some((each) => each.path === path)) ??
    path.replace(/^policies\.\d+\./, "");
  return { [PLAY]: "Play", ...Object.fromEntries(sliders.map(({ path, param }) => [nameOf(path), param.label])) };
}

/** An element's markup. It is never put in the document, so it loads nothing. */
function markup(tag: string, attributes: Fields): string {
  const element = document.implementation.createHTMLDocument().createElement(tag);
  for (const [name, value] of Object.entries(attributes)) if (value) element.setAttribute(name, value);
  return element.outerHTML;
}

interface ChecksProps {
  label: string;
  options: Record<string, string>;
  chosen: string[];
  onChange(chosen: string[]): void;
}

function Checks({ label, options, chosen, onChange }: ChecksProps) {
  const toggle = (name: string) =>
    onChange(Object.keys(options).filter((each) => chosen.includes(each) !== (each === name)));
  return (
    <fieldset class="checks row" aria-label={label}>
      <b>{label}</b>
      {Object.entries(options).map(([name, title]) => (
        <label key={name}>
          <input type="checkbox" checked={chosen.includes(name)} onChange={() => toggle(name)} />
          {title}
        </label>
      ))}
    </fieldset>
  );
}

/** Writes the code that puts a live figure in someone's page, and shows that figure. */
export function FigureTab({ draft, change }: Drafting) {
  const stage = useStage();
  const state = useMemo(() => drafted(stage.getState(), draft, {}), [draft]);
  const [pictures, setPictures] = useState([
    stage.getState().fields.chart in PICTURES ? stage.getState().fields.chart : "context",
  ]);
  const [controls, setControls] = useState<string[]>([]);
  const [form, setForm] = useState("script");

  const { ref: preview, height } = useSize<HTMLDivElement>();
  const chosen = { show: pictures.join(), controls: controls.join() };
  const { value: made, mistake } = attempt(() => {
    const [home, fragment] = [homeOf(draft), fragmentFor(state)];
    const framed = fragmentFor(state, { embed: chosen.show, ...(chosen.controls && { controls: chosen.controls }) });
    const title = `Cutpoint: ${pictures.map((name) => PICTURES[name]).join(", ")}`;
    const code: Fields = {
      script: `${markup("script", { type: "module", src: new URL("figure.js", home).href })}\n${markup("cutpoint-figure", { link: `${home}#${fragment}`, ...chosen })}`,
      iframe: markup("iframe", {
        title,
        src: `${home}#${framed}`,
        width: "100%",
        height: String(height + 40),
        style: "border: 0",
      }),
    };
    return { home, fragment, code: code[form] };
  });
  return (
    <>
      <Checks
        label="Shows"
        options={PICTURES}
        chosen={pictures}
        onChange={(names) => setPictures(names.length > 0 ? names : [...pictures])}
      />
      <Checks label="Controls" options={controlsOf(state)} chosen={controls} onChange={setControls} />
      <Segmented label="Kind of code" options={FORMS} value={form} onChange={(chosen) => setForm(chosen)} />
      <textarea aria-label="Embed code" readOnly rows={3} value={mistake ?? made?.code} />
      {made && <CopyButton text={made.code} what="the code" />}
      {state.log && !draft.trace && <p>Without the log's trace, it shows a generated conversation.</p>}
      <Reach link={made?.home} draft={draft} change={change} />
      <div ref={preview}>{made && <cutpoint-figure link={`#${made.fragment}`} {...chosen} />}</div>
    </>
  );
}
