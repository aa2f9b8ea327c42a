import { whyUnreachable } from "./draft.ts";
import type { Drafting } from "./use-draft.ts";

/** Says so when a link works on this machine alone, and takes the address of a copy that others can reach. */
export function Reach({ link, draft: { base }, change }: Pick<Drafting, "draft" | "change"> & { link?: string }) {
  const why = link && whyUnreachable(link);
  if (!why && base === "") return null;
  return (
    <div class="reach">
      {why && (
        <p>
          <b>{why}</b> They can paste it into their own copy of Cutpoint. For a room, serve the page with{" "}
          <code>npx cutpoint --host</code>.
        </p>
      )}
      <label>
        Point it at a copy that they can reach
        <input
          type="text"
          placeholder="https://example.org/cutpoint/"
          value={base}
          onInput={({ currentTarget }) => change({ base: currentTarget.value })}
        />
      </label>
    </div>
  );
}
