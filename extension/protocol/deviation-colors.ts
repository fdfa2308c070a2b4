// The colours of a map of the distance between two meshes, in the panel and in a saved file.
import { type ColorScale, colorsOf } from './color-scale';
import { type Bounds, sidesOf } from './mesh';

export interface DeviationMap {
  /** It is not measured to a cloud. Only then does the tolerance count, since a cloud's gaps would exceed it. */
  isSigned: boolean;
  tolerance: number | null;
}

interface Spread {
  largest: number;
  /** Given for a scan, whose outliers and gaps would wash the rest out. */
  median?: number;
  bounds: Bounds;
}

/** Where the colours end. Eight medians are five standard deviations, and equal surfaces should not show their rounding. */
export function usualReach(
  { isSigned, tolerance }: DeviationMap,
  { largest, median, bounds }: Spread,
): number {
  if (isSigned && tolerance) return 3 * tolerance;
  const diagonal = Math.hypot(...sidesOf(bounds)) || 1;
  const ofScan = median === undefined ? Infinity : Math.max(8 * median, diagonal / 1000);
  return Math.max(Math.min(largest, ofScan), diagonal * 1e-5);
}

/** With a tolerance, all within it is plain, and the colour starts with a step that cannot be missed. */
export function deviationScale({ isSigned, tolerance }: DeviationMap, reach: number): ColorScale {
  const range: [number, number] = [isSigned ? -reach : 0, reach];
  const meaning = isSigned ? 'signedDistance' : 'distance';
  const { scale } = colorsOf({ name: 'deviation', meaning, range, typical: range }, { range });
  if (!isSigned || !tolerance || tolerance >= reach) return scale;
  const strength = (size: number) =>
    size <= tolerance ? 0 : 0.5 + (0.5 * (size - tolerance)) / (reach - tolerance);
  return {
    ...scale,
    colorAt: (value) => scale.colorAt(Math.sign(value) * strength(Math.abs(value)) * reach),
  };
}
