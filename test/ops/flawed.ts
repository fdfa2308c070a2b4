// Meshes with defects, and a way to state what is expected of an inspection.
import assert from 'node:assert/strict';

import { DEFECT_KINDS, type Inspection } from '../../extension/protocol/operations/inspect';
import { moved, type Shape, unwelded } from '../support/shapes';
import { type Point, seededRandom } from '../support/vectors';

export const SOUND: Partial<Inspection> = Object.fromEntries(DEFECT_KINDS.map((kind) => [kind, 0]));

/** Triangles among few vertices on a small lattice, where most pairs touch or are coplanar. */
export function latticeSoup(seed: number, triangles = 30, size = 2 + (seed % 4)): Shape {
  const random = seededRandom(seed);
  const below = (count: number) => Math.floor(random() * count);
  const depth = seed % 3 === 0 ? 1 : size;
  const points = Array.from({ length: 8 + below(triangles) }, (): Point => [
    below(size),
    below(size),
    below(depth),
  ]);
  return {
    points,
    faces: Array.from({ length: triangles }, () => [0, 1, 2].map(() => below(points.length))),
  };
}

/** Each face apart from its neighbours by up to `noise` on each axis. */
export function cracked(shape: Shape, noise: number): Shape {
  const random = seededRandom(1);
  return moved(unwelded(shape), (point) => point.map((value) => value + noise * random()) as Point);
}

export function assertFields(inspection: Inspection, expected: Partial<Inspection>, message?: string) {
  const fields = Object.keys(expected) as (keyof Inspection)[];
  const actual = Object.fromEntries(fields.map((field) => [field, inspection[field]]));
  assert.deepEqual(actual, expected, message && `${message}: ${JSON.stringify(actual)}`);
}
