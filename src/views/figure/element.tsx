// <cutpoint-figure>: a stage of its own in a shadow root. It reads its attributes, and nothing else of its host.
import { type HTMLAttributes, render } from "preact";
import { BEAT_NAMES } from "../../../sim/figures/story.ts";
import type { Run } from "../../../sim/policy/run.ts";
import { findPreset } from "../../../sim/scenario/presets.ts";
import type { Scenario } from "../../../sim/scenario/scenario.ts";
import { unknownName } from "../../../sim/settings/names.ts";
import { checkPlace, stepAtPlace } from "../../../sim/teach/lessons/place.ts";
import { readShown } from "../../stage/link.ts";
import { digestFor } from "../../stage/runs.ts";
import { openScenario, type ShowOptions } from "../../stage/scenario.ts";
import { createStage, StageContext } from "../../stage/stage.ts";
import { followPlayhead } from "../../stage/zoom.ts";
import styles from "./figure.css?inline";
import { type Choices, checkChoices, Figure, Told } from "./figure.tsx";

const TAG = "cutpoint-figure";
const ATTRIBUTES = ["link", "show", "controls", "at", "beat"] as const;
const USUAL_PICTURES = "context,strips";
/** It starts this far off screen, so that it is drawn by the time that it is seen. */
const NEAR = "150px";

declare module "preact" {
  namespace JSX {
    interface IntrinsicElements {
      [TAG]: HTMLAttributes<FigureElement> & Partial<Record<(typeof ATTRIBUTES)[number], string>>;
    }
  }
}

const sheet = new CSSStyleSheet();
sheet.replaceSync(styles);

let home = "";

const listed = (names: string | null): string[] => [...new Set(names?.split(/[\s,]+/).filter(Boolean))];

export class FigureElement extends HTMLElement {
  static readonly observedAttributes = ATTRIBUTES;
  readonly stage = createStage();
  readonly #root = this.attachShadow({ mode: "open" });
  readonly #sight = new IntersectionObserver((entries) => this.#see(entries[entries.length - 1].isIntersecting), {
    rootMargin: NEAR,
  });
  #isSeen = false;
  /** The opening of its present attributes; `null` until one has begun. */
  #opening: object | null = null;
  #isShown = false;

  constructor() {
    super();
    this.#root.adoptedStyleSheets = [sheet];
    followPlayhead(this.stage);
    this.stage.subscribe(({ runs }, old) => {
      if (runs !== old.runs) this.dataset.digest = digestFor(runs);
    });
  }

  connectedCallback(): void {
    this.#sight.observe(this);
    this.#draw();
  }

  disconnectedCallback(): void {
    this.#sight.disconnect();
    this.#see(false);
    render(null, this.#root);
  }

  attributeChangedCallback(_name: string, old: string | null, value: string | null): void {
    if (old === value) return;
    this.#opening = null;
    // Several may change together.
    queueMicrotask(() => this.#see(this.#isSeen));
  }

  get #choices(): Choices {
    return {
      show: listed(this.getAttribute("show") || USUAL_PICTURES),
      controls: listed(this.getAttribute("controls")),
    };
  }

  #see(isSeen: boolean): void {
    this.#isSeen = isSeen;
    if (!isSeen) this.stage.setState({ playing: false });
    else if (!this.#opening) this.#open();
  }

  async #read(): Promise<[Scenario, ShowOptions]> {
    const [link, at, told] = ["link", "at", "beat"].map((name) => this.getAttribute(name)?.trim());
    const [scenario, options] = link && /[#=/]/.test(link) ? await readShown(link) : [findPreset(link), { fields: {} }];
    checkChoices(this.#choices, scenario);
    const beat = BEAT_NAMES.find((name) => name === told) ?? null;
    if (told && !beat) throw unknownName("beat", told, BEAT_NAMES);
    if (at) checkPlace(at, '"at"');
    const placed = at && { stepIn: (run: Run) => stepAtPlace(run, at) ?? run.steps.length };
    return [scenario, { ...options, ...placed, beat }];
  }

  async #open(): Promise<void> {
    const opening = {};
    this.#opening = opening;
    this.#isShown = false;
    this.stage.getState().waiting?.cancel();
    delete this.dataset.digest;
    this.#draw();
    const wanted = await this.#read().catch(
      (error) => void (this.#opening === opening && this.stage.notices.report(error)),
    );
    if (!wanted || this.#opening !== opening) return;
    const isShown = await openScenario(this.stage, ...wanted);
    if (this.#opening !== opening) return;
    this.#isShown = isShown;
    this.#draw();
  }

  #draw(): void {
    if (!this.isConnected) return;
    const choices = this.#choices;
    const hasCaption = this.querySelector("[slot=caption]") !== null;
    const strips = Number(choices.show.includes("strips"));
    render(
      <StageContext.Provider value={this.stage}>
        <div
          class={this.#isShown ? "theme figure" : "theme figure empty"}
          style={{ "--charts": choices.show.length - strips, "--strips": strips }}
        >
          {this.#isShown ? <Figure {...choices} hasCaption={hasCaption} home={home} /> : <Told />}
        </div>
      </StageContext.Provider>,
      this.#root,
    );
  }
}

/** `address` is that of the Cutpoint that figures open in. A page may load the script twice. */
export function defineFigure(address = location.href.split("#")[0]): void {
  home = address;
  if (!customElements.get(TAG)) customElements.define(TAG, FigureElement);
}
