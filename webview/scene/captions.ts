// Paints the legend and the panes' labels onto a screenshot, as the page has laid them out.

type Context = OffscreenCanvasRenderingContext2D;

const colorsIn = (css: string) => css.match(/rgba?\(.*?\)/g) ?? [];
const pixelsIn = (css: string) => (css.match(/[\d.]+(?=px)/g) ?? []).map(Number);

/** A canvas has no CSS gradients. The colour bar's is evenly spaced, and runs to the right. */
function fillOf(context: Context, style: CSSStyleDeclaration, box: DOMRect) {
  if (!style.backgroundImage.startsWith('linear')) return style.backgroundColor;
  const stops = colorsIn(style.backgroundImage);
  const gradient = context.createLinearGradient(box.left, 0, box.right, 0);
  stops.forEach((color, index) => gradient.addColorStop(index / (stops.length - 1), color));
  return gradient;
}

/** A chip's repeating gradient: a gap and then a stripe, from the bottom left at 45°. */
function paintStripes(context: Context, css: string, box: DOMRect): void {
  const [gap, period] = pixelsIn(css).slice(-2);
  const reach = box.width + box.height;
  context.save();
  context.clip();
  context.translate(box.left, box.bottom);
  context.rotate(-Math.PI / 4);
  context.fillStyle = colorsIn(css).at(-1)!;
  for (let at = gap; at < reach; at += period) context.fillRect(at, -reach, period - gap, 2 * reach);
  context.restore();
}

/** Its border, or the inset shadow that stands for one. */
function paintOutline(context: Context, style: CSSStyleDeclaration, box: DOMRect): void {
  const inset = style.boxShadow.includes('inset');
  const width = pixelsIn(inset ? style.boxShadow : style.borderTopWidth).at(-1);
  if (!width) return;
  context.lineWidth = width;
  context.strokeStyle = inset ? colorsIn(style.boxShadow)[0]! : style.borderTopColor;
  const radius = Math.max(0, parseFloat(style.borderRadius) - width / 2);
  context.beginPath();
  context.roundRect(box.x + width / 2, box.y + width / 2, box.width - width, box.height - width, radius);
  context.stroke();
}

/** Word by word, since the page may have wrapped it. */
function paintText(context: Context, style: CSSStyleDeclaration, text: Node): void {
  context.font = style.font || `${style.fontWeight} ${style.fontSize} ${style.fontFamily}`;
  context.fillStyle = style.color;
  context.textBaseline = 'middle';
  for (const { 0: word, index } of (text.textContent ?? '').matchAll(/\S+/g)) {
    const range = new Range();
    range.setStart(text, index);
    range.setEnd(text, index + word.length);
    const { left, top, width, height } = range.getBoundingClientRect();
    context.fillText(word, left, top + height / 2, width);
  }
}

function paint(context: Context, element: Element): void {
  const style = getComputedStyle(element);
  const { x, y, width, height } = element.getBoundingClientRect();
  // On whole pixels, as the page draws it, or an outline would blur.
  const box = new DOMRect(
    ...[x, y, width, height].map((css) => Math.round(css * devicePixelRatio) / devicePixelRatio),
  );
  context.fillStyle = fillOf(context, style, box);
  context.beginPath();
  context.roundRect(box.x, box.y, box.width, box.height, parseFloat(style.borderRadius));
  context.fill();
  if (style.backgroundImage.startsWith('repeating')) paintStripes(context, style.backgroundImage, box);
  paintOutline(context, style, box);
  for (const child of element.childNodes) {
    if (child instanceof Element) paint(context, child);
    else paintText(context, style, child);
  }
}

/** `context` holds the picture, at the screen's own resolution. */
export function paintCaptions(context: Context): void {
  const stage = document.querySelector('.picture')!.getBoundingClientRect();
  context.scale(devicePixelRatio, devicePixelRatio);
  context.translate(-stage.left, -stage.top);
  for (const caption of document.querySelectorAll('.legend, .pane-label')) paint(context, caption);
}
