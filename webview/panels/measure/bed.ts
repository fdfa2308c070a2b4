// Whether a box goes into a printer. All sizes are width, depth and height.
import { AXES, type Axis, type Bounds, sidesOf, type Vec3 } from '../../../extension/protocol/mesh';
import { parseNumber } from '../../controls/parse-number';

/** Reads "220 × 220 × 250", with x or * too. One number is a cube. */
export function parseBed(text: string): Vec3 | null {
  const sides = text
    .replace(/mm\s*$/i, '')
    .split(/[x×*]/i)
    .map((side) => parseNumber(side) ?? 0);
  if (!sides.every((side) => side > 0)) return null;
  return sides.length === 1 ? [sides[0], sides[0], sides[0]] : sides.length === 3 ? (sides as Vec3) : null;
}

export function standingSize(bounds: Bounds, up: Axis, scale: number): Vec3 {
  const sides = sidesOf(bounds).map((side) => side * scale);
  const [height] = sides.splice(AXES.indexOf(up), 1);
  return [sides[0], sides[1], height];
}

/** A file's rounding must not make a part of exactly the bed's size too large. */
const SLACK = 1 + 1e-6;

const ascending = (sides: number[]) => sides.toSorted((a, b) => a - b);
const room = (size: number[], bed: number[]) => SLACK * Math.min(...size.map((side, k) => bed[k] / side));

/**
 * `largest` is the factor by which it could be scaled as it stands, after a quarter turn on the bed if that helps.
 * `onItsSide` says that it fits with another axis up.
 */
export function fitOn(bed: Vec3, [width, depth, height]: Vec3) {
  const largest = Math.max(room([width, depth, height], bed), room([depth, width, height], bed));
  return {
    fits: largest >= 1,
    largest,
    onItsSide: room(ascending([width, depth, height]), ascending(bed)) >= 1,
  };
}
