/** The least distance between two lines of a plot's text. */
export const LINE_HEIGHT = 11.5;

const pen = new OffscreenCanvas(1, 1).getContext("2d") as OffscreenCanvasRenderingContext2D;
pen.font = `11px ${getComputedStyle(document.documentElement).fontFamily}`;

/** How wide a text is in a plot. There every digit is as wide as a zero. */
export const textWidth = (text: string): number => pen.measureText(text.replace(/\d/g, "0")).width;
