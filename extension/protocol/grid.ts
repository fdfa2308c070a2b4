// The grid on the ground, in the panel and in rendered pictures.
import { type Bounds, sidesOf } from './mesh';

/** The grid's half width, in mesh diagonals. It has faded out before the edge of a fitted picture. */
export const GROUND_REACH = 0.85;

/** Rounds down to 1, 2 or 5 times a power of ten. */
export function roundStep(rough: number): number {
  const power = 10 ** Math.floor(Math.log10(rough));
  return power * ([5, 2].find((step) => step * power <= rough) ?? 1);
}

/** The distance between grid lines. Between 12 and 30 squares along the mesh's diagonal can still be counted. */
export const gridSpacing = (bounds: Bounds) => roundStep((Math.hypot(...sidesOf(bounds)) || 1) / 12);
