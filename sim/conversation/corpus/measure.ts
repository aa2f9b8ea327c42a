export const countNewlines = (text: string) => text.split("\n").length - 1;

/** How many more bytes than characters the text takes in UTF-8. */
export const countExtraBytes = (text: string) =>
  /\P{ASCII}/u.test(text) ? new TextEncoder().encode(text).length - text.length : 0;

export const escapeForJson = (text: string) => JSON.stringify(text).slice(1, -1);
