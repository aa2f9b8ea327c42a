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
  return (
    <dialog
      ref={ref}
      class={`modal ${style}`}
      aria-label={title}
      {...{ closedby: "any" }}
      onClose={() => openDialog(null)}
    >
      <div class="modal-head">
        <h2>{title}</h2>
        {tools}
        <IconButton icon="close" label="Close" shortcut="Esc" onClick={() => ref.current?.close()} />
      </div>
      {children}
    </dialog>
  );
}
