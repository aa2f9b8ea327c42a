/** Resolves when a pointer comes over the page or a key is pressed. Code that only answers those is fetched then. */
export const firstInput = new Promise((resolve) => {
  for (const type of ["pointerover", "keydown"]) addEventListener(type, resolve, { capture: true, once: true });
});
