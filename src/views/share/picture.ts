import { create } from "d3";
import { printable } from "../../../sim/format.ts";
import { download } from "../../app/save.ts";

const PADDING = 12;
const PNG_SCALE = 3;
const TEXT_STYLES = ["font-family", "font-size", "font-style", "font-weight"];
const MARK_STYLES = [
  ...["fill", "fill-opacity", "opacity", "paint-order", "text-anchor"],
  ...["stroke", "stroke-width", "stroke-opacity", "stroke-dasharray", "stroke-linejoin"],
];

/** A file has no style sheet, so each mark is given its colours as they are on screen. */
function styledCopy(svg: SVGSVGElement): SVGSVGElement {
  const copy = svg.cloneNode(true) as SVGSVGElement;
  const copies = copy.querySelectorAll("*");
  svg.querySelectorAll("*").forEach((element, index) => {
    const style = getComputedStyle(element);
    copies[index].removeAttribute("style");
    for (const name of element.matches("text") ? [...MARK_STYLES, ...TEXT_STYLES] : MARK_STYLES) {
      copies[index].setAttribute(name, style.getPropertyValue(name));
    }
    if (element.matches("text") && style.transform !== "none") copies[index].setAttribute("transform", style.transform);
  });
  return copy;
}

/** The lines that a text has wrapped into, each with the box of its first letter and where it ends. */
function linesOf(node: Text): { words: string; box: DOMRect; right: number }[] {
  const lines: ReturnType<typeof linesOf> = [];
  const range = new Range();
  for (const { 0: letter, index } of node.data.matchAll(/\S\s*/gu)) {
    range.setStart(node, index);
    range.setEnd(node, index + letter.trimEnd().length);
    const box = range.getBoundingClientRect();
    const line = lines.at(-1);
    if (line && box.y < line.box.y + line.box.height / 2)
      Object.assign(line, { words: line.words + letter, right: box.right });
    else lines.push({ words: letter, box, right: box.right });
  }
  return lines;
}

/** A figure's plot, keys and caption as one SVG that stands alone. */
function pictureOf(figure: HTMLElement): { svg: string; width: number; height: number } {
  // The page lays the figure out without its controls, and has them back before it is painted.
  figure.classList.add("pictured");
  const frame = figure.getBoundingClientRect();
  const [left, top] = [frame.left - PADDING, frame.top - PADDING];
  const [width, height] = [frame.width, frame.height].map((size) => Math.ceil(size) + 2 * PADDING);
  const picture = create("svg").attr("width", width).attr("height", height).attr("viewBox", `0 0 ${width} ${height}`);
  const paper = getComputedStyle(document.documentElement).backgroundColor;
  picture.append("rect").attr("width", width).attr("height", height).attr("fill", paper);

  const draw = (node: Node): void => {
    if (node instanceof Element && !node.checkVisibility()) return;
    if (node instanceof SVGSVGElement) {
      const { x, y } = node.getBoundingClientRect();
      const copy = picture.append(() => styledCopy(node));
      copy
        .attr("x", x - left)
        .attr("y", y - top)
        .attr("overflow", "visible");
    } else if (node instanceof Text && node.parentElement) {
      const style = getComputedStyle(node.parentElement);
      for (const { words, box, right } of linesOf(node)) {
        const text = picture.append("text").text(words.trimEnd()).attr("fill", style.color);
        text.attr("x", box.x - left).attr("y", box.y - top + 0.8 * box.height);
        // Magnified, or in another reader's fonts, a line would come out longer and run off the picture.
        if (right > box.x) text.attr("textLength", right - box.x).attr("lengthAdjust", "spacingAndGlyphs");
        for (const name of TEXT_STYLES) text.attr(name, style.getPropertyValue(name));
      }
    } else node.childNodes.forEach(draw);
  };
  draw(figure);
  figure.classList.remove("pictured");
  return { svg: printable(new XMLSerializer().serializeToString(picture.node() as SVGSVGElement)), width, height };
}

export function saveSvg(figure: HTMLElement, name: string): void {
  download(`${name}.svg`, pictureOf(figure).svg, "image/svg+xml");
}

export async function savePng(figure: HTMLElement, name: string): Promise<void> {
  const { svg, width, height } = pictureOf(figure);
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  await image.decode();
  const canvas = new OffscreenCanvas(width * PNG_SCALE, height * PNG_SCALE);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  download(`${name}.png`, await canvas.convertToBlob(), "image/png");
}
