import "./frame.css";
import { linkFields } from "../../../sim/scenario/link.ts";
import { attempt } from "../../stage/attempt.ts";
import { defineFigure } from "./element.tsx";

/** Fills the page with the figure that its address names, for an iframe. */
export function fillFrame(root: HTMLElement): void {
  defineFigure();
  // A damaged link has no fields, and the figure says what is wrong with it.
  const { embed = "", controls = "" } = attempt(() => linkFields(location.hash)).value ?? {};
  root.innerHTML = '<main class="frame"><h1>A Cutpoint figure</h1><cutpoint-figure></cutpoint-figure></main>';
  for (const [name, value] of Object.entries({ link: location.hash, show: embed, controls }))
    root.querySelector("cutpoint-figure")?.setAttribute(name, value);
  addEventListener("hashchange", () => location.reload());
}
