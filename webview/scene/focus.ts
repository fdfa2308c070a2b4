// A stand-in is a coarse copy of a mesh that is too large to draw. The focus is the ball, around what the user has
// zoomed into, in which the mesh is fetched again in more detail.
import type { Focus } from '../../extension/protocol/operations/display';
import type { Model } from '../model/model';
import { vector } from '../model/vectors';
import { type Projection } from './projection';
import { viewport } from './viewport';

/** As a share of the mesh's size. A wider focus would be little finer than the stand-in. */
const WIDEST = 0.4;
/** Room to pan and orbit a little before new detail is needed. */
const MARGIN = 1.25;
/** In lengths of the stand-in's edges. A smaller ball could lie wholly behind the stand-in's surface. */
const NARROWEST = 5;
/** Zooming in by less than this would sharpen the detail too little to be worth fetching it again. */
const FINER = 1.5;
/** Where the surface is looked for, as fractions of the pane. */
const SIGHTS = [
  [0.5, 0.5],
  [0.2, 0.5],
  [0.8, 0.5],
  [0.5, 0.2],
  [0.5, 0.8],
];

/** The ball around what the pane shows of the surface. */
function ballInView(view: Projection): Focus {
  const { width, height } = view.lens;
  let { pose } = view;
  for (const [x, y] of SIGHTS) {
    const point = viewport.surfacePointAt({ pane: 0, x: x * width, y: y * height });
    if (!point) continue;
    pose = view.focusedOn(point);
    break;
  }
  return { centre: pose.target, radius: (pose.radius * Math.hypot(width, height)) / 2 / view.pixelsPerUnit };
}

/** The old focus for as long as it serves. Null where the stand-in is good enough. */
export function nextFocus(old: Focus | null, view: Projection, { display, drawnCount }: Model): Focus | null {
  const seen = ballInView(view);
  // As if equal triangles covered a ball of the mesh's size.
  const edge = (2.5 * display.size) / Math.sqrt(drawnCount);
  const radius = Math.max(MARGIN * seen.radius, NARROWEST * edge);
  if (!(MARGIN * seen.radius < WIDEST * display.size)) return null;
  const covered = old && vector(old.centre).distanceTo(vector(seen.centre)) + seen.radius <= old.radius;
  return covered && radius > old.radius / FINER ? old : { centre: seen.centre, radius };
}
