// The protocol's points and boxes as three.js vectors.
import { Box3, Vector3 } from 'three';
import type { Bounds, Vec3 } from '../../extension/protocol/mesh';
import type { Axis } from '../../extension/protocol/messages';

export const vector = (point: Vec3) => new Vector3(...point);
export const axisVector = (axis: Axis) => new Vector3(+(axis === 'x'), +(axis === 'y'), +(axis === 'z'));
export const centreOf = ({ min, max }: Bounds) => vector(min).lerp(vector(max), 0.5);
export const diagonalOf = ({ min, max }: Bounds) => vector(min).distanceTo(vector(max));

export function cornersOf({ min, max }: Bounds): Vector3[] {
  return [0, 1, 2, 3, 4, 5, 6, 7].map(
    (bits) => new Vector3((bits & 1 ? max : min)[0], (bits & 2 ? max : min)[1], (bits & 4 ? max : min)[2]),
  );
}

export function unionOf(boxes: Bounds[]): Bounds {
  const { min, max } = new Box3().setFromPoints(boxes.flatMap(({ min, max }) => [vector(min), vector(max)]));
  return { min: min.toArray(), max: max.toArray() };
}

/** How far the lowest or the highest corner moves from one box to the other, whichever is more. */
export const shiftBetween = (a: Bounds, b: Bounds) =>
  Math.max(vector(a.min).distanceTo(vector(b.min)), vector(a.max).distanceTo(vector(b.max)));
