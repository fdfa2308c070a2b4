// The protocol's points and boxes as three.js vectors.
import { Vector3 } from 'three';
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
