// A face's mark is all that it has beside its shape and the values at its corners. Steps are given the marks as
// materials, since every step carries those along and keeps the borders between them.
import { UNSET } from './model';
import type { Attributes } from './package';
import { asWholeTriangle } from './paint';
import { triangleCount, type Volume } from './project';
import { valuesShownBy } from './properties';

export interface Mark {
  /** As the triangle gives them, or UNSET. */
  group: number;
  index: number;
  /** The group holds colours or texture coordinates, and the values at the corners decide their indices. */
  byValue: boolean;
  material: number;
  extras?: Attributes;
  /** The object's triangle sets that it is in. */
  sets: number[];
}

/** What a face may have beyond its mark, which only a face of just its shape can keep. */
export type Detail = 'paint' | 'layers';

export interface Marks {
  table: Mark[];
  /** For each face, an index into `table`. */
  ofFace: Uint32Array;
  /** Only for the faces that have one. */
  details: Map<number, Detail>;
}

function setsOfFaces({ object, first, geometry }: Volume): number[][] {
  const sets: number[][] = [];
  object.sets.forEach(({ ranges }, set) => {
    for (let at = 0; at < ranges.length; at += 2) {
      const last = Math.min(ranges[at + 1] - first, triangleCount(geometry) - 1);
      for (let face = Math.max(ranges[at] - first, 0); face <= last; face++)
        if ((sets[face] ??= []).at(-1) !== set) sets[face].push(set);
    }
  });
  return sets;
}

function findMarks(volume: Volume): Marks {
  const { model, object, first, geometry } = volume;
  const [properties, extras] = [object.properties.array, object.extras.array];
  const sets = setsOfFaces(volume);
  const marks: Marks = { table: [], ofFace: new Uint32Array(triangleCount(geometry)), details: new Map() };
  const numbers = new Map<string, number>();
  /** By what the file says, which most faces share with many others. */
  const known = new Map<string, [number, Detail?]>();

  const learn = (face: number, group: number, index: number, shown?: number): [number, Detail?] => {
    const own = model.extras[(extras[first + face] ?? 0) - 1] as Attributes | undefined;
    const mark: Mark = {
      group: shown ?? group,
      index,
      byValue: shown !== undefined,
      material: geometry.faceMaterials[face],
      extras: own && asWholeTriangle(own),
      sets: sets[face] ?? [],
    };
    // Paint that came out bare is the same as none.
    if (JSON.stringify(mark.extras) === '{}') mark.extras = undefined;
    const key = JSON.stringify(mark);
    if (!numbers.has(key)) numbers.set(key, marks.table.push(mark) - 1);
    const layered = shown !== undefined && shown !== (group === UNSET ? object.group : group);
    return [numbers.get(key)!, mark.extras !== own ? 'paint' : layered ? 'layers' : undefined];
  };

  for (let face = 0; face < marks.ofFace.length; face++) {
    const [group = UNSET, p1 = UNSET] = [properties[4 * (first + face)], properties[4 * (first + face) + 1]];
    const shown = p1 === UNSET ? undefined : valuesShownBy(model, group === UNSET ? object.group : group);
    const index = shown === undefined ? p1 : UNSET;
    const key = `${group} ${index} ${geometry.faceMaterials[face]} ${extras[first + face] ?? 0} ${shown} ${sets[face]?.join()}`;
    if (!known.has(key)) known.set(key, learn(face, group, index, shown));
    const [number, detail] = known.get(key)!;
    marks.ofFace[face] = number;
    if (detail) marks.details.set(face, detail);
  }
  return marks;
}

const found = new WeakMap<Volume, Marks>();

export function marksOf(volume: Volume): Marks {
  if (!found.has(volume)) found.set(volume, findMarks(volume));
  return found.get(volume)!;
}
