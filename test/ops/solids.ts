// What the tests of solidify and boolean share: shapes that are hard to cut, and judges that are not the product.
import assert from 'node:assert/strict';

import type { MeshId } from '../../extension/protocol/mesh';
import { connectionsOf } from '../references/connections';
import { intersectionsOf } from '../references/intersections';
import type { Bound } from '../support/engine';
import { cube, moved, type Shape } from '../support/shapes';
import { add, cross, dot, type Point, scale, seededRandom, subtract, unit } from '../support/vectors';
import { assertFields, SOUND } from './flawed';

export interface Box {
  low: Point;
  size: Point;
}

const LATTICE = 4;

/** On so small a lattice that most share a plane, an edge or a corner with another. */
export function latticeBoxes(seed: number, count: number): Box[] {
  const random = seededRandom(seed);
  const below = (limit: number) => Math.floor(random() * limit);
  return Array.from({ length: count }, () => {
    const low: Point = [below(LATTICE), below(LATTICE), below(LATTICE)];
    return { low, size: low.map((start) => 1 + below(LATTICE - start)) as Point };
  });
}

export const boxShape = ({ low, size }: Box) =>
  moved(cube(), (point) => point.map((value, axis) => low[axis] + value * size[axis]) as Point);

/** For each of the lattice's cells, whether a box holds it. */
export const cellsOf = (boxes: Box[]) =>
  Array.from({ length: LATTICE ** 3 }, (_, i) => {
    const cell = [1, LATTICE, LATTICE ** 2].map((stride) => Math.floor(i / stride) % LATTICE);
    return boxes.some(({ low, size }) =>
      cell.every((at, axis) => at >= low[axis] && at < low[axis] + size[axis]),
    );
  });

/** About an axis through zero, by Rodrigues' formula. */
export function turned(shape: Shape, direction: Point, angle: number): Shape {
  const axis = unit(direction);
  return moved(shape, (point) => {
    const along = scale(axis, dot(axis, point));
    const across = scale(subtract(point, along), Math.cos(angle));
    return add(along, add(across, scale(cross(axis, point), Math.sin(angle))));
  });
}

export const inFloats = (shape: Shape) => moved(shape, (point) => point.map(Math.fround) as Point);

export function volumeOf({ points, faces }: Shape): number {
  const spokes = points.map((point) => subtract(point, points[0]));
  return faces.reduce((sum, [a, b, c]) => sum + dot(spokes[a], cross(spokes[b], spokes[c])) / 6, 0);
}

/** By brute force in integers, so only for a few hundred triangles. */
export function assertSoundByReference(shape: Shape, message?: string) {
  const { boundaryEdges, nonManifoldEdges, nonManifoldVertices, misorientedEdges } = connectionsOf(shape);
  assert.deepEqual(
    [boundaryEdges, nonManifoldEdges, nonManifoldVertices, misorientedEdges],
    [0, 0, 0, 0],
    message,
  );
  assert.deepEqual(intersectionsOf(shape), { pairs: [], degenerate: 0, duplicate: 0 }, message);
}

/** By the inspection, which tests every pair and shares neither the screen nor the rays. */
export async function soundInspection({ run }: Bound, mesh: MeshId, message?: string) {
  const { inspection } = await run('inspect', { mesh });
  assertFields(inspection, { ...SOUND, closed: true }, message);
  return { ...inspection, volume: inspection.volume! };
}
