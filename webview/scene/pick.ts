import { Ray as LocalRay, Vector3 } from 'three';
import type { DisplayMesh } from '../../extension/protocol/operations/display';
import { stepOf } from '../model/extent';
import { vector } from '../model/vectors';
import { type Ray } from './projection';

/**
 * The points at which a ray meets a display mesh. Only the triangles in `runs`, which are ranges of corners,
 * count. A cloud's points count where the ray passes within `reach` of them.
 *
 * A first pass notes whether each vertex lies left or right of the ray, and above or below it. A triangle with
 * all three vertices on one side cannot be hit, which rules out nearly all of them.
 */
export function hitsAlong(
  { positions, triangles, origin, size }: Pick<DisplayMesh, 'positions' | 'triangles' | 'origin' | 'size'>,
  runs: { start: number; count: number }[],
  ray: Ray,
  reach: number,
): Vector3[] {
  const step = stepOf({ positions, size });
  const local = new LocalRay(
    vector(ray.origin).sub(vector(origin)).divideScalar(step),
    vector(ray.direction),
  );
  const { direction } = local;
  const helper = Math.abs(direction.x) < 0.7 ? new Vector3(1, 0, 0) : new Vector3(0, 1, 0);
  const right = helper.cross(direction).normalize();
  const up = right.clone().cross(direction);
  const [rightOfRay, upOfRay] = [right.dot(local.origin), up.dot(local.origin)];
  const vertex = (index: number) => new Vector3().fromArray(positions, 3 * index);
  const margin = triangles.length > 0 ? 0 : reach / step;

  const hits: Vector3[] = [];
  const sides = new Uint8Array(positions.length / 3);
  for (let i = 0; i < sides.length; i++) {
    const x = positions[3 * i],
      y = positions[3 * i + 1],
      z = positions[3 * i + 2];
    const across = x * right.x + y * right.y + z * right.z - rightOfRay;
    const above = x * up.x + y * up.y + z * up.z - upOfRay;
    sides[i] =
      +(across > margin) | (+(across < -margin) << 1) | (+(above > margin) << 2) | (+(above < -margin) << 3);
    if (margin > 0 && sides[i] === 0 && vertex(i).sub(local.origin).dot(direction) > 0) hits.push(vertex(i));
  }
  for (const { start, count } of runs) {
    for (let corner = start, end = Math.min(start + count, triangles.length); corner < end; corner += 3) {
      const a = triangles[corner],
        b = triangles[corner + 1],
        c = triangles[corner + 2];
      if (sides[a] & sides[b] & sides[c]) continue;
      const hit = local.intersectTriangle(vertex(a), vertex(b), vertex(c), false, new Vector3());
      if (hit) hits.push(hit);
    }
  }
  return hits.map((hit) => hit.multiplyScalar(step).add(vector(origin)));
}
