import "./share.css";
import { useApp } from "../../app/app.ts";
import { attempt } from "../../stage/attempt.ts";
import { useShown } from "../../stage/stage.ts";
import { Modal } from "../modal.tsx";
import { linkOf } from "./draft.ts";
import { QrCode } from "./qr-code.tsx";
import { Reach } from "./reach.tsx";
import { useDraft } from "./use-draft.ts";

/** The link of what is on screen, large enough to scan from a seat. */
export function QrDialog() {
  const { draft, change } = useDraft();
  const state = useShown((state) => state);
  const place = useApp();
  const { value: link, mistake } = attempt(() => linkOf(state, place, draft));
  return (
    <Modal title="Scan to follow along" class="big-code">
      <Reach link={link} draft={draft} change={change} />
      {link ? <QrCode link={link} /> : <p role="alert">{mistake}</p>}
      {link?.startsWith("http") && <p class="address">{link.split("#")[0]}</p>}
      {state.log && !draft.trace && <p>The log is too long for a link, which opens a generated conversation.</p>}
    </Modal>
  );
}
