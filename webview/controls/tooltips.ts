// Any element with data-tip has a tooltip, on hover and on keyboard focus. data-key adds its shortcut.

const DELAY_MILLISECONDS = 450;
const GAP_PIXELS = 6;

export function showTooltips(): void {
  const tooltip = Object.assign(document.createElement('div'), {
    className: 'tooltip',
    role: 'tooltip',
    hidden: true,
  });
  document.body.append(tooltip);
  let owner: HTMLElement | null = null;
  let timer: number | undefined;

  function show(element: HTMLElement): void {
    if (!element.isConnected) return;
    const { tip, key } = element.dataset;
    tooltip.replaceChildren(
      tip!,
      key ? Object.assign(document.createElement('kbd'), { textContent: key }) : '',
    );
    tooltip.hidden = false;
    tooltip.style.translate = '0 0';
    const anchor = element.getBoundingClientRect();
    const { width, height } = tooltip.getBoundingClientRect();
    const fitsBelow = anchor.bottom + height + 2 * GAP_PIXELS < innerHeight;
    const [x, y] = element.closest('.tools')
      ? [anchor.right + 2 * GAP_PIXELS, anchor.top + (anchor.height - height) / 2]
      : [
          anchor.left + (anchor.width - width) / 2,
          fitsBelow ? anchor.bottom + GAP_PIXELS : anchor.top - height - GAP_PIXELS,
        ];
    const left = Math.max(GAP_PIXELS, Math.min(x, innerWidth - width - GAP_PIXELS));
    tooltip.style.translate = `${Math.round(left)}px ${Math.round(y)}px`;
  }

  function follow(target: EventTarget | null): void {
    const next = target instanceof Element ? target.closest<HTMLElement>('[data-tip]') : null;
    if (next && next === owner) return;
    const delay = tooltip.hidden ? DELAY_MILLISECONDS : 0;
    owner = next;
    tooltip.hidden = true;
    clearTimeout(timer);
    if (next) timer = window.setTimeout(() => show(next), delay);
  }

  document.addEventListener('pointermove', (event) => follow(event.buttons ? null : event.target));
  document.addEventListener('focusin', ({ target }) =>
    follow((target as Element).matches(':focus-visible') ? target : null),
  );
  document.documentElement.addEventListener('pointerleave', () => follow(null));
  for (const type of ['pointerdown', 'keydown', 'wheel', 'focusout']) {
    document.addEventListener(type, () => follow(null), { capture: true, passive: true });
  }
}
