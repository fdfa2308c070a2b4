// Colours with a meaning. They differ in lightness as well as hue, after Okabe and Ito's palette for
// colour-blind readers.
import type { Region } from './operations/display';
import type { FindingKind } from './operations/inspect';

/** sRGB and alpha, from 0 to 1. */
export type Rgba = [number, number, number, number];

export function rgba(hex: string, alpha = 1): Rgba {
  const channel = (at: number) => parseInt(hex.slice(at, at + 2), 16) / 255;
  return [channel(1), channel(3), channel(5), alpha];
}

export const toCss = ([r, g, b, a]: Rgba) => `rgb(${r * 255} ${g * 255} ${b * 255} / ${a})`;

export const mix = (a: Rgba, b: Rgba, t: number) => a.map((value, k) => value + (b[k] - value) * t) as Rgba;

export const CLAY = rgba('#cdd0d6');
/** Where a map has no value. */
export const MISSING: Rgba = [0.5, 0.5, 0.5, 1];
export const BACK_FACE = rgba('#f0503c');
export const COMPUTED_NORMAL = rgba('#1f8fff');
export const STORED_NORMAL = rgba('#ffb000');

export const REGION_COLORS: Record<Region, Rgba> = {
  outside: rgba('#808a99', 0.1),
  inside: rgba('#2b83e0'),
  overlap: rgba('#ee7a16'),
  inverted: rgba('#9b3fb5'),
  leak: rgba('#f0e442'),
};

export const REGION_HINTS: Record<Region, string> = {
  outside: 'Winding number 0: not enclosed.',
  inside: 'Winding number 1: enclosed once, as in a sound solid.',
  overlap: 'Winding number 2 or more: enclosed by several shells.',
  inverted: 'Negative winding number: enclosed by faces that point inward.',
  leak: 'Between whole numbers: near a hole or a flipped patch, where inside and outside blur.',
};

/** Grey, since every colour here stands for a kind. */
export const QUIET_BACK_FACE = rgba('#6d7380');

/** Kinds that are drawn alike, as lines or as faces, differ in lightness as well as hue. */
export const KIND_COLORS: Record<FindingKind, Rgba> = {
  strayVertices: rgba('#b36bff'),
  holes: rgba('#f5283c'),
  roundingCracks: rgba('#f0e442'),
  nonManifoldEdges: rgba('#ff7ad9'),
  nonManifoldVertices: rgba('#00d2c0'),
  misorientedEdges: rgba('#1f8fff'),
  selfIntersections: rgba('#ffa31a'),
  insideOutFaces: REGION_COLORS.inverted,
  buriedFaces: rgba('#12a873'),
  duplicateTriangles: rgba('#6fd3ff'),
  degenerateTriangles: rgba('#b4e61e'),
  overlappingObjects: rgba('#c98a5e'),
  components: REGION_COLORS.inside,
};
