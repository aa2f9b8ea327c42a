import type { LoggedWork } from "../../../sim/scenario/work.ts";
import { openWorkLike } from "../../app/logs.ts";

export function WorkLike({ logs }: { logs(): LoggedWork[] }) {
  return (
    <button type="button" title="To explore and share, with no log in the link" onClick={() => openWorkLike(logs())}>
      Generate work like this
    </button>
  );
}
