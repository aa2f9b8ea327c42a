// A presentation is magnified by CSS zoom, which each browser counts in its own way when it measures.

const page = () => document.getElementById("app") as HTMLElement;

/** An element's box in the window's pixels. Safari gives it in those of the magnified page. */
export function boxInWindow(element: Element): DOMRect {
  const { x, y, width, height } = element.getBoundingClientRect();
  const scale = document.documentElement.clientWidth / Math.round(page().getBoundingClientRect().width);
  return new DOMRect(x * scale, y * scale, width * scale, height * scale);
}

/** d3 finds the pointer in an SVG by this matrix, which Firefox and Safari give without the zoom. */
export function withTrueMatrix<Node extends SVGGraphicsElement>(node: Node): Node {
  const svg = (node.ownerSVGElement ?? node) as SVGSVGElement;
  node.getScreenCTM = () => {
    const { x, y } = boxInWindow(svg);
    const zoom = Number(getComputedStyle(page()).zoom) || 1;
    return svg.createSVGMatrix().translate(x, y).scale(zoom);
  };
  return node;
}
