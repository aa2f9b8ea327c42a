import { whyUnreachable } from "./draft.ts";

interface ReachProps {
  link: string | undefined;
  base: string;
  onBase(base: string): void;
}

/** Says so when a link works on this machine alone, and takes the address of a copy that others can reach. */
export function Reach({ link, base, onBase }: ReachProps) {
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
          onInput={({ currentTarget }) => onBase(currentTarget.value)}
        />
      </label>
    </div>
  );
}
