// Finding a part again in another version of its file, where it may have another index.
import type { Bounds } from '../../extension/protocol/mesh';
import { diagonalOf, shiftBetween } from './vectors';

export interface PartList {
  names: string[];
  boundsOf(index: number): Bounds | null;
}

/** A part's name identifies it. Among namesakes, which are the parts of one name, its rank or its place does. */
export interface PartIdentity {
  name: string;
  rank: number;
  namesakes: number;
  bounds: Bounds | null;
}

/** The readers number parts that have no name, and the numbers shift when one is added. */
const ownName = (name: string) => (/^(solid|mesh|object) \d+$/.test(name) ? '' : name);

const indicesNamed = (names: string[], name: string) =>
  [...names.keys()].filter((index) => ownName(names[index]) === name);

export function identityOf({ names, boundsOf }: PartList, index: number): PartIdentity {
  const name = ownName(names[index]);
  const namesakes = indicesNamed(names, name);
  return { name, rank: namesakes.indexOf(index), namesakes: namesakes.length, bounds: boundsOf(index) };
}

/** Undefined where this version does not have the part. */
export function findPart({ names, boundsOf }: PartList, wanted: PartIdentity): number | undefined {
  const namesakes = indicesNamed(names, wanted.name);
  // With none added or removed, they keep their order however they move, as in the frames of an animation.
  if (namesakes.length === wanted.namesakes) return namesakes[wanted.rank];
  if (!wanted.bounds) return undefined;

  // A box that has moved by half its size or more could as well be the neighbour's.
  let nearest = { index: undefined as number | undefined, shift: diagonalOf(wanted.bounds) / 2 };
  for (const index of namesakes) {
    const box = boundsOf(index);
    const shift = box ? shiftBetween(box, wanted.bounds) : Infinity;
    if (shift < nearest.shift) nearest = { index, shift };
  }
  return nearest.index;
}
