/** Resolves when a pointer moves or is pressed, or a key is. Code that only answers those is fetched then. */
export const firstInput = new Promise((resolve) => {
  for (const type of ["pointermove", "pointerdown", "keydown"])
    addEventListener(type, resolve, { capture: true, once: true });
});
