// The elementary transforms that scene files are written in.
import { compose, IDENTITY, type Transform } from '../scene';

type Numbers = ArrayLike<number>;

export const translation = (by: Numbers): Transform => [1, 0, 0, 0, 1, 0, 0, 0, 1, by[0], by[1], by[2]];

export const scaling = (by: Numbers): Transform => [by[0], 0, 0, 0, by[1], 0, 0, 0, by[2], 0, 0, 0];

/** As a product of matrices: the last acts first. */
export const product = (...transforms: Transform[]): Transform => transforms.reduce(compose, IDENTITY);

export function rotation(axis: Numbers, degrees: number): Transform {
  const length = Math.hypot(axis[0], axis[1], axis[2]);
  if (length === 0 || degrees === 0) return IDENTITY;
  const [x, y, z] = [axis[0] / length, axis[1] / length, axis[2] / length];
  // Quarter turns are exact, so that faces which lie in a plane stay in one.
  const exact = (value: number) => (degrees % 90 === 0 ? Math.round(value) : value);
  const [c, s] = [Math.cos, Math.sin].map((of) => exact(of((degrees * Math.PI) / 180)));
  const t = 1 - c;
  return [
    ...[t * x * x + c, t * x * y + s * z, t * x * z - s * y],
    ...[t * x * y - s * z, t * y * y + c, t * y * z + s * x],
    ...[t * x * z + s * y, t * y * z - s * x, t * z * z + c],
    ...[0, 0, 0],
  ];
}

/** Turns about X, Y and Z by `degrees`, in the order of the letters. */
export function eulerRotation(degrees: Numbers, order = 'XYZ'): Transform {
  const turns = [...order].map((letter) => {
    const axis = 'XYZ'.indexOf(letter);
    return rotation(IDENTITY.slice(3 * axis, 3 * axis + 3), degrees[axis]);
  });
  return product(...turns.reverse());
}

/** The real part comes first. */
export function quaternionRotation(q: Numbers): Transform {
  const axis = [q[1], q[2], q[3]];
  return rotation(axis, (Math.atan2(Math.hypot(...axis), q[0]) * 360) / Math.PI);
}

/** Of 4 × 4 values, in which each axis's image is a row, or else a column. */
export const fromMatrix = (values: Numbers, axesIn: 'rows' | 'columns'): Transform =>
  IDENTITY.map((_, at) => {
    const [axis, coordinate] = [Math.floor(at / 3), at % 3];
    return values[axesIn === 'rows' ? 4 * axis + coordinate : 4 * coordinate + axis];
  });
