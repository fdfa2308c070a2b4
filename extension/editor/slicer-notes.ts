import { formatOfName, FORMATS } from '../protocol/formats';
import type { Shown } from '../protocol/messages';
import { formatMeasure } from '../protocol/units';

/** In millimetres. A mesh with no unit that comes out smaller was hardly made in them. */
const SMALLEST_PRINT = 5;

/** Where a slicer will differ from the panel. The engine speaks of the size where the unit is known. */
export function slicerNotes(file: string, { up, unit, longestSide }: Shown): string[] {
  const format = formatOfName(file);
  if (!format || !FORMATS[format].forSlicers) return [];
  return [
    unit === null &&
      longestSide < SMALLEST_PRINT &&
      `Slicers read it in millimetres, as ${formatMeasure(longestSide, 1, 'millimeter')} long: scale it there.`,
    up !== 'z' &&
      `It is shown with ${up.toUpperCase()} up, so in a slicer, which has Z up, it will lie on its side.`,
  ].filter((note) => note !== false);
}
