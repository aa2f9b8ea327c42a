import { brushX, type D3BrushEvent, select } from "d3";

/** Lets a drag across a group choose a stretch of it, in its pixels. Calling it again gives the brush a new size. */
export function addBrush(node: SVGGElement, size: [number, number], onChoose: (from: number, to: number) => void) {
  const group = select(node);
  const brush = brushX()
    .extent([[0, 0], size])
    .keyModifiers(false)
    .on("end", ({ selection, sourceEvent }: D3BrushEvent<unknown>) => {
      if (!selection) return;
      brush.clear(group);
      if (sourceEvent.type !== "touchcancel") onChoose(...(selection as [number, number]));
    });
  group.call(brush).style("touch-action", null);

  // d3 claims every swipe, so it is told only of those that set off sideways. The others scroll the page.
  const follow = group.on("touchmove.brush");
  let start: Touch;
  let isSideways: boolean | undefined;
  group
    .on("touchstart.swipe", ({ touches }: TouchEvent) => {
      [start, isSideways] = [touches[0], undefined];
    })
    .on("touchmove.brush", (event: TouchEvent) => {
      const { clientX, clientY } = event.touches[0];
      isSideways ??= Math.abs(clientX - start.clientX) > Math.abs(clientY - start.clientY);
      if (isSideways) follow?.call(node, event, undefined);
    });
}
