/** Where the pointer is within the listening element, in that element's own pixels, magnified or not. */
export function localPoint({ clientX, clientY, currentTarget }: MouseEvent): { x: number; y: number } {
  const element = currentTarget as Element;
  const { left, top } = element.getBoundingClientRect();
  const zoom = element.currentCSSZoom ?? 1;
  return { x: (clientX - left) / zoom, y: (clientY - top) / zoom };
}
