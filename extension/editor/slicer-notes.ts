import type { Shown } from '../protocol/messages';
import { formatMeasure, unitNamed, UNITS } from '../protocol/units';

/** In millimetres. A mesh with no unit that comes out smaller was hardly made in them. */
const SMALLEST_PRINT = 5;

function sizeNote({ unit, longestSide }: Shown): string | false {
  const size = `Slicers read it in millimetres, as ${formatMeasure(longestSide, 1, 'millimeter')} long`;
  const own = unitNamed(unit);
  if (!own) return longestSide < SMALLEST_PRINT && `${size}: scale it there.`;
  const percent = (100 * own.meters) / UNITS.millimeter.meters;
  return own !== UNITS.millimeter && `${size}: scale it to ${percent.toLocaleString('en-US')}% there.`;
}

/** Saving neither scales nor turns a mesh. These sentences say where a slicer will differ from the panel. */
export function slicerNotes(file: string, shown: Shown): string[] {
  if (!/\.(stl|3mf)$/i.test(file)) return [];
  const keepsUnit = shown.unitIsInFile && /\.3mf$/i.test(file);
  return [
    !keepsUnit && sizeNote(shown),
    shown.up !== 'z' &&
      `It is shown with ${shown.up.toUpperCase()} up, so in a slicer, which has Z up, it will lie on its side.`,
  ].filter((note) => note !== false);
}
