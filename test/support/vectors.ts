// Plain double-precision arithmetic for references.
import assert from 'node:assert/strict';

export type Point = [number, number, number];

export const add = (a: Point, b: Point): Point => [a[0] + b[0], a[1] + b[1], a[2] + b[2]];
export const subtract = (a: Point, b: Point): Point => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
export const scale = (a: Point, by: number): Point => [a[0] * by, a[1] * by, a[2] * by];
export const dot = (a: Point, b: Point) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
export const cross = (a: Point, b: Point): Point => [
  a[1] * b[2] - a[2] * b[1],
  a[2] * b[0] - a[0] * b[2],
  a[0] * b[1] - a[1] * b[0],
];
export const length = (a: Point) => Math.sqrt(dot(a, a));
export const unit = (a: Point): Point => (length(a) > 0 ? scale(a, 1 / length(a)) : [0, 0, 0]);

/** Uniform in [0, 1), by Mulberry32. */
export function seededRandom(seed: number) {
  return () => {
    seed = (seed + 0x6d2b79f5) | 0;
    let bits = Math.imul(seed ^ (seed >>> 15), seed | 1);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
    return ((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32;
  };
}

/** NaN never passes. */
export function assertClose(
  actual: number | ArrayLike<number>,
  expected: number | ArrayLike<number>,
  tolerance: number,
) {
  const [got, wanted] = [actual, expected].map((value) => (typeof value === 'number' ? [value] : value));
  assert.equal(got.length, wanted.length);
  for (let i = 0; i < got.length; i++) {
    if (!(Math.abs(got[i] - wanted[i]) <= tolerance)) {
      assert.fail(`value ${i} is ${got[i]}, which is not within ${tolerance} of ${wanted[i]}`);
    }
  }
}
