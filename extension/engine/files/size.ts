// How large a saved mesh will be for whoever opens it.
import { FORMATS, type WritableFormat } from '../../protocol/formats';
import { formatMeasure, unitNamed, unitScale } from '../../protocol/units';

/** In metres. A mesh with no unit that comes out longer was more likely made in millimetres. */
const LARGEST_LIKELY_MODEL = 10;

const PLURALS: Record<string, string> = {
  micron: 'microns',
  millimeter: 'millimetres',
  centimeter: 'centimetres',
  meter: 'metres',
  inch: 'inches',
  foot: 'feet',
};

export interface SizeOptions {
  /** The unit that meshes without one are taken to have. */
  unit?: string | null;
  keepSize?: boolean;
}

export interface SizePlan {
  /** What the coordinates are multiplied by. */
  scale: number;
  /** The unit that the file must carry, or null where it need not. */
  unit: string | null;
  /** What the user should know of it. */
  note?: string;
}

const times = (factor: number) => factor.toLocaleString('en-US', { maximumSignificantDigits: 4 });

/**
 * glTF is in metres, and slicers read STL in millimetres. `keepSize` scales to those. But someone who takes files
 * without a unit to be in inches gets a mesh in inches as STL unscaled, since they will read it in the same way.
 */
export function planSize(
  format: WritableFormat,
  mesh: { unit: string | null; longestSide: number },
  options: SizeOptions,
): SizePlan {
  const { name, unit: formatUnit, forSlicers } = FORMATS[format];
  const unit = mesh.unit ?? options.unit ?? null;
  if (formatUnit === 'named') return { scale: 1, unit };
  const readAs = formatUnit ?? (forSlicers ? 'millimeter' : null);
  if (readAs === null) return { scale: 1, unit: mesh.unit };

  const rule = formatUnit ? `${name} is in ${PLURALS[readAs]}` : `Slicers read ${name} in ${PLURALS[readAs]}`;
  const own = unitNamed(unit);
  if (unit === null || !own) {
    if (readAs !== 'meter' || mesh.longestSide <= LARGEST_LIKELY_MODEL) return { scale: 1, unit: null };
    const length = formatMeasure(mesh.longestSide, 1, readAs);
    return { scale: 1, unit: null, note: `${rule} and the mesh has no unit, so it opens ${length} long.` };
  }
  const scale = unitScale(own, unitNamed(readAs)!);
  if (scale === 1) return { scale, unit: null };
  if (options.keepSize && (formatUnit || unit !== options.unit))
    return {
      scale,
      unit: null,
      note: `${rule}, so it was converted from ${PLURALS[unit]} to keep its size.`,
    };
  const error = scale < 1 ? `${times(1 / scale)} times too large` : `${times(scale)} times too small`;
  return {
    scale: 1,
    unit: null,
    note: `${rule} and the mesh's unit is ${PLURALS[unit]}, so it opens ${error}. Transform converts units.`,
  };
}
