// A whole inspection in one line, for the panel, the folder report and the command line.
import * as z from 'zod';
import { defectsOf, describeCount, partCount, wideHoles } from './findings';
import { type DefectKind, type Inspection, inspection as inspectionFields } from './operations/inspect';
import { formatMeasure } from './units';
import { counted, type Noun } from './words';

export interface Verdict {
  /** `minor` defects leave the solid unambiguous. */
  level: 'sound' | 'minor' | 'unsound' | 'empty';
  text: string;
}

const isMinor = (inspection: Inspection, kind: DefectKind): boolean =>
  kind === 'degenerateTriangles' || (kind === 'holes' && wideHoles(inspection) === 0);

/**
 * "Watertight, one part, 42.1 cm³", or "3 holes, 212 self-intersections". `unit` is for a format that has none.
 * Kinds beyond `mostKinds` are only counted.
 */
export function verdictOf(inspection: Inspection, unit = inspection.unit, mostKinds = Infinity): Verdict {
  if (inspection.triangles === 0) return { level: 'empty', text: 'A point cloud, with no faces to check' };
  // The words for the holes tell of the cracks.
  const defects = defectsOf(inspection).filter((kind) => kind !== 'roundingCracks');
  const minor = defects.every((kind) => isMinor(inspection, kind));
  // Inside-out faces are found by rays in floats, which can miss what the volume, in doubles, shows.
  if (minor && inspection.volume !== null && inspection.volume < 0)
    return {
      level: 'unsound',
      text: `Inside out, with a volume of ${formatMeasure(inspection.volume, 3, unit)}`,
    };
  if (defects.length === 0) return { level: 'sound', text: describeSolid(inspection, unit) };
  const phrases = defects.slice(0, mostKinds).map((kind) => describeCount(inspection, kind));
  const left = defects.length - phrases.length;
  if (left > 0) phrases.push(`and ${counted(left, ['more kind'])}`);
  return { level: minor ? 'minor' : 'unsound', text: phrases.join(', ') };
}

function describeSolid(inspection: Inspection, unit: string | null): string {
  const { cavities, volume } = inspection;
  const few = (count: number, noun: Noun): string => (count === 1 ? `one ${noun[0]}` : counted(count, noun));
  const phrases = ['Watertight', few(partCount(inspection), ['part'])];
  if (inspection.overlappingObjects > 0) phrases.push(describeCount(inspection, 'overlappingObjects'));
  if (cavities > 0) phrases.push(few(cavities, ['cavity', 'cavities']));
  if (volume !== null) phrases.push(`${unit ? '' : 'volume '}${formatMeasure(volume, 3, unit)}`);
  return phrases.join(', ');
}

export const findingFields = inspectionFields.extend({
  sound: z.boolean().describe('The verdict is "Watertight": there are faces, and no defect of any kind.'),
  verdict: z.string().describe('All this in a few words, for people.'),
});

export function withVerdict(found: Inspection): z.output<typeof findingFields> {
  const { level, text } = verdictOf(found);
  return { ...found, sound: level === 'sound', verdict: text };
}
