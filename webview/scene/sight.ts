import { Matrix4 } from 'three';
import type { DisplayGroup } from '../../extension/protocol/operations/display';
import { EYE_DISTANCE } from '../../extension/protocol/viewpoint';
import { type Drawn, stepOf } from '../model/extent';
import type { Projection } from './projection';

/**
 * Whether any of those groups' triangles, or of a cloud's points, may be in the pane. It is false only if each
 * of them lies wholly beyond one of the pane's edges.
 */
export function reachesIntoPane(drawn: Drawn, groups: DisplayGroup[], view: Projection): boolean {
  const { positions, triangles, origin } = drawn;
  const step = stepOf(drawn);
  const { elements: m } = view.fileToView.multiply(
    new Matrix4().makeScale(step, step, step).setPosition(...origin),
  );
  const [right, top] = [view.lens.width, view.lens.height].map((side) => side / 2 / view.pixelsPerUnit);
  const narrowing = view.lens.orthographic ? 0 : 1 / EYE_DISTANCE;

  /** One bit for each edge that the vertex lies beyond, and one for lying behind the eye. */
  const edgesPassed = (vertex: number) => {
    const p = positions[3 * vertex],
      q = positions[3 * vertex + 1],
      r = positions[3 * vertex + 2];
    const x = (m[0] * p + m[4] * q + m[8] * r + m[12]) / right;
    const y = (m[1] * p + m[5] * q + m[9] * r + m[13]) / top;
    const w = 1 - (m[2] * p + m[6] * q + m[10] * r + m[14]) * narrowing;
    return +(x > w) | (+(x < -w) << 1) | (+(y > w) << 2) | (+(y < -w) << 3) | (+(w < 0) << 4);
  };

  if (triangles.length === 0) {
    for (let point = 0; point < positions.length / 3; point++) if (edgesPassed(point) === 0) return true;
  }
  return groups.some(({ start, count }) => {
    for (let at = 3 * start; at < Math.min(3 * (start + count), triangles.length); at += 3) {
      const shared =
        edgesPassed(triangles[at]) & edgesPassed(triangles[at + 1]) & edgesPassed(triangles[at + 2]);
      if (shared === 0) return true;
    }
    return false;
  });
}
