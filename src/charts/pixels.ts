// Paths are written in whole tenths of a pixel, because printing a fraction costs several times as much as an integer.

export const tenthsOf = (pixels: number): number => Math.round(pixels * 10);

export const tenthsText = (tenths: number): string => `${tenths}e-1`;

export const pixelText = (pixels: number): string => tenthsText(tenthsOf(pixels));
