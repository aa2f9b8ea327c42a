import "./essay.css";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { useStore } from "zustand";
import { linkFragment } from "../../../sim/scenario/link.ts";
import { ESSAY, type Guess, type Section, scenarioIn } from "../../../sim/teach/lessons/essay.ts";
import { keepAnswer, type SheetName, useAnswers } from "../../app/answers.ts";
import { setFields, setLearn, useApp } from "../../app/app.ts";
import { setLearnFields } from "../../app/learn.ts";
import { runsOf } from "../../stage/runs.ts";
import type { Stage } from "../../stage/stage.ts";
import { defineFigure, type FigureElement } from "../figure/element.tsx";
import { LessonList } from "./lesson-list.tsx";
import { Phrase, Prose } from "./prose.tsx";

defineFigure();

const GUESSES: SheetName = { activity: "essay", name: "" };

/** Its numbers are those of the figure's run as it stands. */
function Caption({ stage, section, text }: { stage: Stage; section: Section; text: string }) {
  const { scenario, runs, step } = useStore(stage);
  const isRun = runs.length > 0;
  const before = useMemo(() => {
    const own = isRun && section.guess?.set && scenarioIn(section, true);
    return own ? { scenario: own, runs: runsOf(own, undefined), step: 0 } : undefined;
  }, [isRun]);
  return isRun ? <Phrase text={text} outcome={{ scenario, runs, step, before }} /> : null;
}

function LiveFigure({ section }: { section: Section }) {
  const { show, controls = [], at, beat, caption } = section.figure;
  const link = useMemo(() => `#${linkFragment(scenarioIn(section))}`, [section]);
  const [element, setElement] = useState<FigureElement | null>(null);
  return (
    <cutpoint-figure ref={setElement} link={link} show={show.join()} controls={controls.join()} at={at} beat={beat}>
      {caption && <p slot="caption">{element && <Caption stage={element.stage} section={section} text={caption} />}</p>}
    </cutpoint-figure>
  );
}

interface GuessProps {
  guess: Guess;
  /** `null` if the reader would rather not, and `undefined` until they say. */
  picked: unknown;
  onPick(choice: number | null): void;
}

function GuessBox({ guess: { question, choices }, picked, onPick }: GuessProps) {
  const verdict = useRef<HTMLParagraphElement>(null);
  const pick = (choice: number | null) => () => {
    onPick(choice);
    verdict.current?.focus({ preventScroll: true });
  };
  const said = typeof picked === "number" ? choices[picked] : undefined;
  const right = choices.find((choice) => choice.right)?.text;
  const opening = !said ? "" : said.right ? "✓ You called it. " : `You said “${said.text}”. `;
  return (
    <fieldset class="guess">
      <legend>{question}</legend>
      {picked === undefined && (
        <div class="row">
          {choices.map(({ text }, index) => (
            <button key={text} type="button" onClick={pick(index)}>
              {text}
            </button>
          ))}
          <button type="button" class="quiet" onClick={pick(null)}>
            Just show me
          </button>
        </div>
      )}
      <p ref={verdict} tabIndex={-1} role="status">
        {picked !== undefined && opening}
        {picked !== undefined && <b>{right}.</b>}
      </p>
    </fieldset>
  );
}

function openExplore(): void {
  setLearn(null);
  setFields({ view: null });
}

/** Learn's front: one column of prose and figures, which ends in the lessons. The address's `section` field opens a part. */
export function Essay() {
  const answers = useAnswers(GUESSES);
  const wanted = useApp(({ learn }) => learn?.section);
  const page = useRef<HTMLElement>(null);
  const goTo = (name: string | undefined) => {
    const sections = [...(page.current?.querySelectorAll<HTMLElement>("[data-section]") ?? [])];
    const section = sections.find(({ dataset }) => dataset.section === name);
    (section ?? page.current?.firstElementChild)?.scrollIntoView({ block: "start" });
    (section ?? page.current)?.querySelector<HTMLElement>("h1, h2")?.focus({ preventScroll: true });
  };
  useLayoutEffect(() => goTo(wanted), [wanted]);
  const skip = () => (wanted === "lessons" ? goTo(wanted) : setLearnFields({ section: "lessons" }, true));
  return (
    <main class="essay" ref={page}>
      <article>
        <h1 tabIndex={-1}>{ESSAY.title}</h1>
        <Prose text={ESSAY.lead} />
        <button type="button" class="quiet" onClick={skip}>
          Skip to the lessons and practice
        </button>
        {ESSAY.sections.map((section, index) => {
          const { name, title, text, guess, after } = section;
          const picked = answers[index]?.picked;
          return (
            <section key={name} data-section={name}>
              <h2 tabIndex={-1}>{title}</h2>
              <Prose text={text} />
              {guess && (
                <GuessBox guess={guess} picked={picked} onPick={(own) => keepAnswer(GUESSES, index, { picked: own })} />
              )}
              {(!guess || picked !== undefined) && (
                <>
                  <LiveFigure section={section} />
                  <Prose text={after} />
                </>
              )}
            </section>
          );
        })}
        <p class="onward">
          <button type="button" class="primary" onClick={openExplore}>
            Try your own settings in Explore
          </button>{" "}
          It takes your agent's session logs too, and they never leave this browser.
        </p>
      </article>
      <LessonList />
    </main>
  );
}
