// Where the parts of a display mesh lie, in the file's coordinates.
import { Box3, Vector3 } from 'three';
import type { Bounds } from '../../extension/protocol/mesh';
import type { DisplayGroup, DisplayMesh } from '../../extension/protocol/operations/display';
import { vector } from './vectors';

export type Drawn = Pick<DisplayMesh, 'positions' | 'triangles' | 'groups' | 'origin' | 'size'>;

/** A box, and points that stand for what is in it. Its corners would leave a round mesh small in the picture. */
export interface Outline {
  bounds: Bounds;
  points: Vector3[];
}

/** With this many, the true silhouette reaches past the points by only a few pixels. */
const OUTLINE_POINTS = 5000;

/** The length in the file of one unit of `positions`. */
export const stepOf = ({ positions, size }: Pick<Drawn, 'positions' | 'size'>) =>
  positions instanceof Uint16Array ? size / 0xffff : size;

/** An even sample of the groups' vertices, or of a cloud's, and the outermost on each axis. Null for none. */
export function outlineOf(drawn: Drawn, groups: DisplayGroup[], samples = OUTLINE_POINTS): Outline | null {
  const { positions, triangles, origin } = drawn;
  // There are six times as many corners as vertices, so they are only visited where some are left out.
  const byVertex = triangles.length === 0 || groups.length === drawn.groups.length;
  const runs = byVertex
    ? [[0, positions.length / 3]]
    : groups.map(({ start, count }) => [3 * start, 3 * (start + count)]);
  const total = runs.reduce((sum, [from, to]) => sum + to - from, 0);
  if (total === 0) return null;

  const stride = Math.ceil(total / samples);
  const [low, high] = [Infinity, -Infinity].map((start) => [start, start, start]);
  const chosen = [0, 0, 0, 0, 0, 0];
  let visited = 0;
  for (const [from, to] of runs) {
    for (let i = from; i < to; i++) {
      const vertex = byVertex ? i : triangles[i];
      if (visited++ % stride === 0) chosen.push(vertex);
      for (let axis = 0; axis < 3; axis++) {
        const value = positions[3 * vertex + axis];
        if (value < low[axis]) [low[axis], chosen[axis]] = [value, vertex];
        if (value > high[axis]) [high[axis], chosen[3 + axis]] = [value, vertex];
      }
    }
  }
  const points = chosen.map((vertex) =>
    new Vector3()
      .fromArray(positions, 3 * vertex)
      .multiplyScalar(stepOf(drawn))
      .add(vector(origin)),
  );
  const { min, max } = new Box3().setFromPoints(points);
  return { bounds: { min: min.toArray(), max: max.toArray() }, points };
}

/** Null for a part of which nothing is drawn. */
export function boundsOfPart(drawn: Drawn, part: number): Bounds | null {
  const groups = drawn.groups.filter((group) => group.part === part);
  return outlineOf(drawn, groups, 1)?.bounds ?? null;
}
