// Mouse, touch and keyboard on the picture.
import { signal } from '@preact/signals';
import { MathUtils } from 'three';
import { camera } from './camera';
import { type PanePoint, viewport } from './viewport';

/** Half a turn for a drag of about 400 pixels, which one move of the wrist covers. */
const RADIANS_PER_PIXEL = 0.008;
/** A hand moves this far while it clicks. */
const CLICK_SLOP_PIXELS = 4;
/** An arrow key acts as a drag of this length, which orbits by 11 degrees. */
const KEY_STEP_PIXELS = 24;
/** Wheel events closer together than this are one gesture, for which the surface is looked up once. */
const GESTURE_MILLISECONDS = 400;
/** A notch of a wheel is about 120 pixels, and zooms by a fifth. A flung wheel is held to a few notches an event. */
const WHEEL = { pixelsPerLine: 30, mostPixels: 300, zoomPerPixel: 1 / 650 };
/** A trackpad's pinch arrives as a wheel with Ctrl, in steps that are about this much smaller. */
const PINCH_GAIN = 5;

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
    const pixels =
      event.deltaY *
      (event.deltaMode === event.DOM_DELTA_PIXEL ? 1 : WHEEL.pixelsPerLine) *
      (event.ctrlKey ? PINCH_GAIN : 1);
    const at = viewport.locate(event);
    const starting = pixels < 0 && event.timeStamp - lastTime > GESTURE_MILLISECONDS;
    lastTime = event.timeStamp;
    const surface = starting ? viewport.surfacePointAt(at) : null;
    const held = MathUtils.clamp(pixels, -WHEEL.mostPixels, WHEEL.mostPixels);
    camera.zoom(Math.exp(held * WHEEL.zoomPerPixel), at, surface);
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
