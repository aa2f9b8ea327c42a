/** Replaces what XML forbids and a terminal would obey: control characters but for line breaks and tabs, and half a pair. */
export const printable = (text: string): string => text.replace(/[^\P{Cc}\t\n\r]|[\p{Cs}\uFFFE\uFFFF]/gu, "\uFFFD");
