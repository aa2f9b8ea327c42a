export interface Scale {
  (value: number): number;
  invert(pixel: number): number;
  domain: readonly [number, number];
}

/** In place of d3's `scaleLinear`, which brings colour parsing and locales: 9 kB of the first load's 120. */
export function linearScale(domain: Scale["domain"], [start, end]: Scale["domain"]): Scale {
  const slope = (end - start) / (domain[1] - domain[0]);
  return Object.assign((value: number) => start + (value - domain[0]) * slope, {
    invert: (pixel: number) => domain[0] + (pixel - start) / slope,
    domain,
  });
}
