// A picture's size and the side that it is taken from, as users write them.
import { AXES, type Axis, type Vec3 } from './mesh';

/** Of a side, in pixels. The largest picture takes about 500 MB to draw. */
export const SIDES = { least: 16, most: 4096 };

/** "800x600", or "512" for a square. */
export function parseSize(written: string): { width: number; height: number } | undefined {
  const [, first, second = first] = /^ *(\d+)(?: *[x×] *(\d+))? *$/i.exec(written) ?? [];
  const [width, height] = [Number(first), Number(second)];
  return [width, height].every((side) => side >= SIDES.least && side <= SIDES.most)
    ? { width, height }
    : undefined;
}

/** In a standing model's own terms: x to the right, y up, and z to the front. */
const SIDE_NAMES = new Map<string, Vec3>([
  ['front', [0, 0, 1]],
  ['back', [0, 0, -1]],
  ['right', [1, 0, 0]],
  ['left', [-1, 0, 0]],
  ['top', [0, 1, 0]],
  ['bottom', [0, -1, 0]],
]);

/** Toward the camera: along the file's axes, or with `upright` in the terms of SIDE_NAMES. */
export interface Direction {
  vector: Vec3;
  upright: boolean;
}

export const axisVector = (axis: Axis, length = 1) =>
  AXES.map((each) => (each === axis ? length : 0)) as Vec3;

/** "top", "front-left-top", "-x" or "1,2,0.5". */
export function parseDirection(written: string): Direction | undefined {
  const text = written.trim().toLowerCase();
  const [, sign, axis] = /^([+-]?)([xyz])$/.exec(text) ?? [];
  if (axis) return { vector: axisVector(axis as Axis, sign === '-' ? -1 : 1), upright: false };
  const sides = text.split('-').map((name) => SIDE_NAMES.get(name));
  const upright = sides.every((side) => side);
  const vector = upright
    ? AXES.map((_, k) => sides.reduce((sum, side) => sum + side![k], 0))
    : text.split(',').map((word) => (word.trim() ? Number(word) : NaN));
  const size = Math.hypot(...vector);
  return vector.length === 3 && size > 0 && size < Infinity ? { vector: vector as Vec3, upright } : undefined;
}
