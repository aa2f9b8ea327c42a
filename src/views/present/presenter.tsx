import "./presenter.css";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { openDialog, useApp, useWork, work } from "../../app/app.ts";
import { activityOf } from "../../app/learn.ts";
import { seekCompaction } from "../../stage/playback.ts";
import { activeKeys, type Keys, useKeys } from "../keys.ts";
import { LESSON_KEYS } from "../learn/actions.ts";
import { Notes } from "./notes.tsx";

/** The page is laid out at about this size, and magnified to fill the screen. */
const STAGE = { width: 1000, height: 560 };

const CLICKER_IN_EXPLORE: Keys = {
  PageDown: { does: "Next compaction", act: () => seekCompaction(work, 1) },
  PageUp: { does: "Previous compaction", act: () => seekCompaction(work, -1) },
};
// Some clickers send arrows, which do what the page on screen does with the other two keys.
const pressing = (key: string) => () => activeKeys()[key]?.act();
const ARROWS: Keys = {
  ArrowRight: { ...LESSON_KEYS.PageDown, act: pressing("PageDown") },
  ArrowLeft: { ...LESSON_KEYS.PageUp, act: pressing("PageUp") },
};
const CLICKER_IN_LIST: Keys = { ...LESSON_KEYS, ...ARROWS };

const leave = () => useApp.setState({ isPresenting: false });

function toggleFullScreen(): void {
  if (document.fullscreenElement) document.exitFullscreen();
  else document.documentElement.requestFullscreen?.().catch(() => {});
}

function useMagnification(): void {
  useLayoutEffect(() => {
    const { style } = document.documentElement;
    const magnify = () => {
      const scale = Math.min(innerWidth / STAGE.width, innerHeight / STAGE.height);
      style.setProperty("--magnified", String(Math.max(1, scale)));
    };
    magnify();
    addEventListener("resize", magnify);
    return () => removeEventListener("resize", magnify);
  }, []);
}

/** A clicker has no Escape, and a dialog takes every key. */
function useClickerToClose(): void {
  const isOpen = useApp(({ dialog }) => dialog === "qr" || dialog === "keys");
  useLayoutEffect(() => {
    if (!isOpen) return;
    const close = (event: KeyboardEvent) => {
      const { key, target } = event;
      const isTyping = target instanceof HTMLInputElement && !key.startsWith("Page");
      if (isTyping || !(key in CLICKER_IN_LIST || key === "q")) return;
      event.preventDefault();
      event.stopImmediatePropagation();
      openDialog(null);
    };
    addEventListener("keydown", close, true);
    return () => removeEventListener("keydown", close, true);
  }, [isOpen]);
}

/** The bar that stands in for the header while presenting, with its keys. */
export function Presenter({ tabs }: { tabs: ComponentChildren }) {
  const own = useWork(({ fields }) => fields.view);
  const view = useApp(({ learn }) => (learn ? "learn" : own));
  const activity = useApp(({ learn }) => activityOf(learn));
  const [shown, setShown] = useState({ notes: false, controls: false, blank: false });
  const toggle = (part: keyof typeof shown) => () => setShown((old) => ({ ...old, [part]: !old[part] }));
  const keys = useMemo((): Keys => {
    const blank = { does: "Blank the screen", act: toggle("blank") };
    const fullScreen = { does: "Full screen", act: toggleFullScreen };
    return {
      ...(activity ? ARROWS : view === "learn" ? CLICKER_IN_LIST : view === undefined && CLICKER_IN_EXPLORE),
      s: { does: "Speaker notes", act: toggle("notes") },
      c: { does: "Show the controls", act: toggle("controls") },
      q: { does: "QR code", act: () => openDialog("qr") },
      b: blank,
      ".": blank,
      f: fullScreen,
      // A clicker's "start" button, which would reload the page.
      F5: fullScreen,
    };
  }, [view, activity]);
  useKeys(keys, 1);
  useMagnification();
  useClickerToClose();
  const switchFor = (part: keyof typeof shown, label: string) => (
    <button type="button" class="quiet" aria-pressed={shown[part]} onClick={toggle(part)}>
      {label}
    </button>
  );
  return (
    <>
      {shown.notes && <Notes onMoved={toggle("notes")} />}
      <header class="presenter" data-controls={shown.controls} data-blank={shown.blank}>
        {tabs}
        {view !== "learn" && switchFor("controls", "Controls")}
        {switchFor("notes", "Notes")}
        <button type="button" class="quiet" onClick={() => openDialog("qr")}>
          QR code
        </button>
        <button type="button" class="quiet" onClick={() => openDialog("keys")}>
          Keys (?)
        </button>
        <button type="button" class="quiet" onClick={leave}>
          Stop presenting
        </button>
      </header>
    </>
  );
}
