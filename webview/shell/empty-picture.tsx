// The camera never moves by itself, so a picture can be empty. This says why, and offers a way back.
import { computed } from '@preact/signals';
import type { Bounds } from '../../extension/protocol/mesh';
import { Button } from '../controls/buttons';
import { formatPoint } from '../format';
import { cornersOf, diagonalOf } from '../model/vectors';
import { camera, outgrown, projection, restingProjection } from '../scene/camera';
import type { Projection } from '../scene/projection';
import { reachesIntoPane } from '../scene/sight';
import { sceneBounds, sceneModels, shownGroupsOf } from '../scene/subject';
import { viewport } from '../scene/viewport';
import { hiddenPartsOf, isolating, showAllParts } from '../state/parts';

/** A mesh that spans fewer pixels is taken for dust on the screen. */
const SPECK_PIXELS = 6;

interface Hint {
  text: string;
  way?: { label: string; run(): void };
}

const FIT = { label: 'Fit to the Window', run: camera.fit };
const SHOW_ALL = { label: 'Show All Parts', run: showAllParts };

function isSpeck(view: Projection, bounds: Bounds): boolean {
  const [first, ...others] = cornersOf(bounds).map((corner) => view.project(corner));
  return others.every((at) => first && at && Math.hypot(at.x - first.x, at.y - first.y) < SPECK_PIXELS);
}

const hint = computed((): Hint | null => {
  const [model] = sceneModels.value;
  const view = restingProjection.value;
  if (!model) return null;
  const { parts, bounds, bulk, vertices } = model.info;
  if (vertices === 0) return { text: 'This mesh has no vertices.' };
  if (parts.length > 1 && hiddenPartsOf(model.info).length === parts.length) {
    return { text: isolating.value ? 'No isolated part is here.' : 'Every part is hidden.', way: SHOW_ALL };
  }
  const isPoint = diagonalOf(sceneBounds.value) === 0;
  if (isPoint && !model.isPointCloud) {
    return { text: `Every vertex is at one point: ${formatPoint(bounds.min, 1)}.` };
  }
  // A stand-in may be out of view while its detail is not.
  const drawn = sceneModels.value.flatMap((model) => viewport.refine.value({ model }));
  if (!drawn.some(({ model }) => reachesIntoPane(model.display, shownGroupsOf(model), view))) {
    return { text: 'The mesh is out of view.', way: FIT };
  }
  if (!isPoint && isSpeck(view, sceneBounds.value))
    return { text: 'The mesh is too small to see from here.', way: FIT };
  if (outgrown.value) return { text: 'The mesh is now far larger than the picture.', way: FIT };
  return bulk && isSpeck(view, bulk) ? { text: 'A few far vertices leave the rest too small to see.' } : null;
});

export function EmptyPicture() {
  const shown = restingProjection.value === projection.value && hint.value;
  if (!shown) return null;
  return (
    <div class="empty-picture floating" role="status">
      <p>{shown.text}</p>
      {shown.way && <Button onClick={shown.way.run}>{shown.way.label}</Button>}
    </div>
  );
}
