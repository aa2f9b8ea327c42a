import "./walk.css";
import { formatCount } from "../../../sim/format.ts";
import { placesCut } from "../../../sim/teach/lessons/scene.ts";
import { walkOf } from "../../../sim/teach/lessons/walk.ts";
import { contentAt, nameOf } from "../../strips/names.ts";
import { gistOf } from "./messages.tsx";
import { isAsking, type Page, usePage } from "./page.ts";

/** The messages before a compaction, with their sizes: to place the cut on, and then to see how it was found. */
export function Walk({ page }: { page: Page }) {
  const picked = usePage((state) => state.picked);
  const [run] = page.played.runs;
  const compaction = run.steps[page.played.step];
  if (compaction?.type !== "compaction") return <p class="hint">The budget covers every message: nothing is cut.</p>;
  const { session } = run.ledger;
  const { firstKeptAt, reachedAt } = compaction;
  const places = page.step !== undefined && placesCut(page.step);
  const asks = places && isAsking(page);
  const hides = asks || (isAsking(page) && page.step?.predict?.hidesCut);
  const guess = asks ? picked : places ? page.answer : null;
  const strides = walkOf(run, compaction);
  const largest = Math.max(...strides.map(({ estimate }) => estimate));
  const keptFrom = asks ? picked : hides ? null : firstKeptAt;
  return (
    <fieldset class={asks ? "walk-back asks" : "walk-back"} aria-label="The first message that is kept">
      <div class="stride heading" aria-hidden="true">
        <span>oldest first</span>
        <span class="size">estimated tokens</span>
        <span class="sum">{hides ? "" : "sum ↑"}</span>
      </div>
      {strides.map(({ position, estimate, keeps }, row) => {
        const flags = hides
          ? [position === guess && "your cut"]
          : [position === firstKeptAt && "the cut", position === guess && guess !== firstKeptAt && "your cut"];
        const flag = flags.find(Boolean);
        const state = keptFrom === null ? "" : position >= keptFrom ? "stays" : "goes";
        const walked = !hides && position >= (reachedAt ?? firstKeptAt);
        const Row = asks ? "label" : "div";
        return (
          <Row key={position} class={`stride ${state}`} data-flag={flag || undefined}>
            {flag && <span class="flag">{flag}</span>}
            <span class="what">
              {asks && (
                <input
                  type="radio"
                  name="cut"
                  checked={position === picked}
                  onChange={() => usePage.setState({ picked: position })}
                />
              )}
              <span class="row-number">{row + 1}</span> <b>{nameOf(session, position)}</b>{" "}
              <span class="gist">{gistOf(run, position)}</span>
            </span>
            <span class="size">
              <i style={{ "--share": estimate / largest, background: `var(--${contentAt(session, position)})` }} />
              {formatCount(estimate)}
            </span>
            <span class={position === reachedAt && walked ? "sum reached" : "sum"}>
              {walked && position === reachedAt && <small>budget met: </small>}
              {walked && formatCount(keeps)}
            </span>
          </Row>
        );
      })}
    </fieldset>
  );
}
