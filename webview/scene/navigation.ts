// Mouse, touch and keyboard on the picture.
import { signal } from '@preact/signals';
import { camera } from './camera';
import { type PanePoint, viewport } from './viewport';

const RADIANS_PER_PIXEL = 0.008;
const CLICK_SLOP_PIXELS = 4;
const KEY_STEP_PIXELS = 24;
/** Wheel events closer together than this are one gesture, for which the surface is looked up once. */
const GESTURE_MILLISECONDS = 400;

/** Where the pointer rests on the picture; null while it is elsewhere or is moving the camera. */
export const hover = signal<PanePoint | null>(null);
/** Called for a click that was not a drag. */
export const clickListeners = new Set<(point: PanePoint, event: PointerEvent) => void>();

function move(dx: number, dy: number, pan: boolean): void {
  if (pan) camera.pan(dx, dy);
  else camera.orbit(-dx * RADIANS_PER_PIXEL, dy * RADIANS_PER_PIXEL);
}

function listenToPointers(element: HTMLElement): void {
  const held = new Map<number, PointerEvent>();
  let travelled = 0;

  element.addEventListener('pointerdown', (event) => {
    element.setPointerCapture(event.pointerId);
    held.set(event.pointerId, event);
    travelled = 0;
  });
  element.addEventListener('pointermove', (event) => {
    const last = held.get(event.pointerId);
    if (!last) return void (hover.value = viewport.locate(event));
    held.set(event.pointerId, event);
    const [dx, dy] = [event.clientX - last.clientX, event.clientY - last.clientY];
    travelled += Math.hypot(dx, dy);
    if (travelled < CLICK_SLOP_PIXELS) return;
    hover.value = null;
    const other = [...held.values()].find(({ pointerId }) => pointerId !== event.pointerId);
    if (!other) return move(dx, dy, event.buttons !== 1 || event.shiftKey || event.ctrlKey || event.metaKey);
    const gap = (finger: PointerEvent) =>
      Math.hypot(finger.clientX - other.clientX, finger.clientY - other.clientY) || 1;
    camera.pan(dx / 2, dy / 2);
    camera.zoom(gap(last) / gap(event), viewport.locate(other));
  });
  element.addEventListener('pointerup', (event) => {
    if (!held.has(event.pointerId) || event.button !== 0 || travelled >= CLICK_SLOP_PIXELS) return;
    for (const listener of clickListeners) listener(viewport.locate(event), event);
  });
  element.addEventListener('lostpointercapture', (event) => held.delete(event.pointerId));
  element.addEventListener('pointerleave', () => (hover.value = null));
  element.addEventListener('contextmenu', (event) => event.preventDefault());
  element.addEventListener('dblclick', (event) => {
    const point = viewport.surfacePointAt(viewport.locate(event));
    if (point) camera.centreOn(point);
    else camera.fit();
  });
}

function listenToWheel(element: HTMLElement): void {
  let lastTime = -Infinity;
  const zoom = (event: WheelEvent) => {
    event.preventDefault();
    // A trackpad's pinch arrives as a wheel with Ctrl, in much smaller steps.
    const pixels =
      event.deltaY * (event.deltaMode === event.DOM_DELTA_PIXEL ? 1 : 30) * (event.ctrlKey ? 5 : 1);
    const at = viewport.locate(event);
    const starting = pixels < 0 && event.timeStamp - lastTime > GESTURE_MILLISECONDS;
    lastTime = event.timeStamp;
    const surface = starting ? viewport.surfacePointAt(at) : null;
    camera.zoom(Math.exp(Math.max(-300, Math.min(300, pixels)) / 650), at, surface);
  };
  element.addEventListener('wheel', zoom, { passive: false });
}

const ARROWS: Record<string, [number, number] | undefined> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

export function navigateWith(element: HTMLElement): void {
  listenToPointers(element);
  listenToWheel(element);
  element.addEventListener('keydown', (event) => {
    const arrow = ARROWS[event.key];
    if (!arrow || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    move(arrow[0] * KEY_STEP_PIXELS, arrow[1] * KEY_STEP_PIXELS, event.shiftKey);
  });
}
