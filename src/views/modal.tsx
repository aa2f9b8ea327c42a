import "./modal.css";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { openDialog } from "../app/app.ts";
import { IconButton } from "./icon.tsx";

interface ModalProps {
  title: string;
  class: string;
  tools?: ComponentChildren;
  children: ComponentChildren;
}

export function Modal({ title, class: style, tools, children }: ModalProps) {
  const ref = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => ref.current?.showModal(), []);
  // The `close` event comes a frame late, when another dialog may have been opened.
  const close = () => {
    if (!ref.current) return;
    ref.current.close();
    openDialog(null);
  };
  return (
    <dialog
      ref={ref}
      class={`modal ${style}`}
      aria-label={title}
      {...{ closedby: "any" }}
      onCancel={close}
      onClose={close}
    >
      <div class="modal-head">
        <h2>{title}</h2>
        {tools}
        <IconButton icon="close" label="Close" shortcut="Esc" onClick={close} />
      </div>
      {children}
    </dialog>
  );
}
