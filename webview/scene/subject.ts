// What there is to look at.
import { computed, signal } from '@preact/signals';
import type { Bounds } from '../../extension/protocol/mesh';
import { type Outline, outlineOf } from '../model/extent';
import type { Model } from '../model/model';
import { cornersOf, diagonalOf, unionOf } from '../model/vectors';
import { hiddenPartsOf } from '../state/parts';
import { described } from '../state/preview';

/** A second mesh that shares the picture, and so the frame. */
export const companion = signal<Model | null>(null);
/** The panel's own mesh, where a view shows it in another place. */
export const displaced = signal<Model | null>(null);
/** The box of the mesh in another panel that shares this one's camera. */
export const linkedBounds = signal<Bounds | null>(null);

export const sceneModels = computed(() =>
  [displaced.value ?? described.value?.model, companion.value].filter((model) => !!model),
);

/** Around all of those models, hidden parts too. */
export const sceneBounds = computed<Bounds>(() => {
  const boxes = sceneModels.value.map(({ info }) => info.bounds);
  return boxes.length > 0 ? unionOf(boxes) : { min: [0, 0, 0], max: [1, 1, 1] };
});

export function shownGroupsOf({ info, display }: Model) {
  const hidden = new Set(hiddenPartsOf(info));
  return display.groups.filter(({ part }) => !hidden.has(part));
}

function shownOutlineOf(model: Model): Outline | null {
  const groups = shownGroupsOf(model);
  const outline = outlineOf(model.display, groups);
  // The engine's box is exact, and one around drawn positions is rounded.
  const whole = groups.length === model.display.groups.length;
  return outline && whole ? { ...outline, bounds: model.info.bounds } : outline;
}

export const boxOutline = (bounds: Bounds): Outline => ({ bounds, points: cornersOf(bounds) });

/** What Fit would frame now: the parts that are shown. Null where there is nothing, or only a point. */
export function presentSubject(): Outline | null {
  const outlines = sceneModels.value.flatMap((model) => shownOutlineOf(model) ?? []);
  if (outlines.length === 0) return null;
  const bounds = unionOf(outlines.map((outline) => outline.bounds));
  // Two panels can only agree on a fit that is made from what both of them know.
  if (linkedBounds.value) return boxOutline(unionOf([bounds, linkedBounds.value]));
  const isOnePoint = diagonalOf(bounds) === 0 && !sceneModels.value[0].isPointCloud;
  return isOnePoint ? null : { bounds, points: outlines.flatMap(({ points }) => points) };
}
