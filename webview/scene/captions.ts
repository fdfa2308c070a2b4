// Paints the legend and the panes' labels onto a screenshot, as the page has laid them out.

/** A canvas has no CSS gradients. The legend's is evenly spaced, and runs to the right. */
function fillOf(context: OffscreenCanvasRenderingContext2D, style: CSSStyleDeclaration, box: DOMRect) {
  const stops = style.backgroundImage.startsWith('linear') && style.backgroundImage.match(/rgba?\(.*?\)/g);
  if (!stops) return style.backgroundColor;
  const gradient = context.createLinearGradient(box.left, 0, box.right, 0);
  stops.forEach((color, index) => gradient.addColorStop(index / (stops.length - 1), color));
  return gradient;
}

function paint(context: OffscreenCanvasRenderingContext2D, element: Element): void {
  const [style, box] = [getComputedStyle(element), element.getBoundingClientRect()];
  context.fillStyle = fillOf(context, style, box);
  context.beginPath();
  context.roundRect(box.x, box.y, box.width, box.height, parseFloat(style.borderRadius));
  context.fill();
  for (const child of element.childNodes) {
    if (child instanceof Element) {
      paint(context, child);
      continue;
    }
    const range = new Range();
    range.selectNode(child);
    const { left, top, width, height } = range.getBoundingClientRect();
    Object.assign(context, {
      font: style.font || `${style.fontSize} ${style.fontFamily}`,
      fillStyle: style.color,
      textBaseline: 'middle',
    });
    context.fillText(child.textContent ?? '', left, top + height / 2, width);
  }
}

/** `context` holds the picture, at the screen's own resolution. */
export function paintCaptions(context: OffscreenCanvasRenderingContext2D): void {
  const stage = document.querySelector('.picture')!.getBoundingClientRect();
  context.scale(devicePixelRatio, devicePixelRatio);
  context.translate(-stage.left, -stage.top);
  for (const caption of document.querySelectorAll('.legend, .pane-label')) paint(context, caption);
}
