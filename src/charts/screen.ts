import { useLayoutEffect, useRef, useState } from "preact/hooks";

/** An element's size in pixels, which is 0 by 0 until it has been laid out. */
export function useSize<Element extends HTMLElement>() {
  const ref = useRef<Element>(null);
  const [size, setSize] = useState({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([{ contentRect }]) =>
      setSize({ width: Math.floor(contentRect.width), height: Math.floor(contentRect.height) }),
    );
    if (ref.current) observer.observe(ref.current);
    return () => observer.disconnect();
  }, []);
  return { ref, ...size };
}

// Paths are written in whole tenths of a pixel, because printing a fraction costs several times as much as an integer.

export const tenthsOf = (pixels: number): number => Math.round(pixels * 10);

export const tenthsText = (tenths: number): string => `${tenths}e-1`;

export const pixelText = (pixels: number): string => tenthsText(tenthsOf(pixels));

/** The least distance between two lines of a plot's text. */
export const LINE_HEIGHT = 11.5;

/** As in the theme. A figure's host has a font of its own, so the document cannot be asked. */
const FONT = 'system-ui, -apple-system, "Segoe UI", Roboto, "Liberation Sans", sans-serif';

let pen: OffscreenCanvasRenderingContext2D | undefined;

/** How wide a text is in a plot. There every digit is as wide as a zero. */
export function textWidth(text: string): number {
  if (!pen) {
    pen = new OffscreenCanvas(1, 1).getContext("2d") as OffscreenCanvasRenderingContext2D;
    pen.font = `11px ${FONT}`;
  }
  return pen.measureText(text.replace(/\d/g, "0")).width;
}

// A presentation is magnified by CSS zoom, which each browser counts in its own way when it measures.

/** An element's box in the window's pixels. Safari gives it in those of the magnified page. */
export function boxInWindow(element: Element): DOMRect {
  const { x, y, width, height } = element.getBoundingClientRect();
  const page = element.closest("#app")?.getBoundingClientRect();
  const scale = page ? document.documentElement.clientWidth / Math.round(page.width) : 1;
  return new DOMRect(x * scale, y * scale, width * scale, height * scale);
}

/** d3 finds the pointer in an SVG by this matrix, which Firefox and Safari give without a zoom or a slide's scale. */
export function withTrueMatrix<Node extends SVGGraphicsElement>(node: Node): Node {
  const svg = (node.ownerSVGElement ?? node) as SVGSVGElement;
  node.getScreenCTM = () => {
    const holder = svg.parentElement as HTMLElement;
    const { x, y, width } = boxInWindow(holder);
    const scale = width / holder.offsetWidth;
    return svg.createSVGMatrix().translate(x, y).scale(scale);
  };
  return node;
}
