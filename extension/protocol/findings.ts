// What each kind of finding is called, how it is counted, and why it matters.
import { DEFECT_KINDS, type DefectKind, type FindingKind, type Inspection } from './operations/inspect';
import { formatMeasure } from './units';
import { counted, VERTEX, type Noun } from './words';

interface KindWords {
  title: string;
  noun: Noun;
  /** What a place's `count` counts. */
  element: Noun;
  why: string;
}

export const KINDS: Record<FindingKind, KindWords> = {
  strayVertices: {
    title: 'Stray vertices',
    noun: ['stray vertex', 'stray vertices'],
    element: VERTEX,
    why: 'A vertex far from all the rest draws a spike out of the surface, and makes its size and volume meaningless.',
  },
  holes: {
    title: 'Holes',
    noun: ['hole'],
    element: ['edge'],
    why: 'An open surface has no inside, so it has no volume, and slicers and solvers have to guess.',
  },
  roundingCracks: {
    title: 'Rounding cracks',
    noun: ['rounding crack'],
    element: ['edge'],
    why: 'Their two sides differ only in the last digits, but tools that match vertices exactly see holes.',
  },
  nonManifoldEdges: {
    title: 'Non-manifold edges',
    noun: ['non-manifold edge'],
    element: ['edge'],
    why: 'Where three or more faces share an edge, tools cannot tell which side is solid.',
  },
  nonManifoldVertices: {
    title: 'Non-manifold vertices',
    noun: ['non-manifold vertex', 'non-manifold vertices'],
    element: VERTEX,
    why: 'Surfaces that are joined at a single point break smoothing, subdivision and offsetting.',
  },
  misorientedEdges: {
    title: 'Misoriented edges',
    noun: ['misoriented edge'],
    element: ['edge'],
    why: 'The faces on either side disagree about which way is out, so one shades wrongly or vanishes.',
  },
  selfIntersections: {
    title: 'Self-intersections',
    noun: ['self-intersection'],
    element: ['pair'],
    why: 'A surface that passes through itself makes Boolean operations and volume meshing fail.',
  },
  insideOutFaces: {
    title: 'Inside-out faces',
    noun: ['inside-out face'],
    element: ['triangle'],
    why: 'They point into the solid, so renderers hide them and slicers may print the part as a void.',
  },
  buriedFaces: {
    title: 'Buried faces',
    noun: ['buried face'],
    element: ['triangle'],
    why: 'They lie inside the solid, where they are never seen, count volume twice and can print as inner walls.',
  },
  duplicateTriangles: {
    title: 'Duplicate triangles',
    noun: ['duplicate triangle'],
    element: ['triangle'],
    why: 'Triangles that lie on each other flicker when drawn, and make their edges non-manifold.',
  },
  degenerateTriangles: {
    title: 'Degenerate triangles',
    noun: ['degenerate triangle'],
    element: ['triangle'],
    why: 'A triangle with no area has no normal, and makes solvers divide by zero.',
  },
  overlappingObjects: {
    title: 'Overlapping objects',
    noun: ['overlapping object'],
    element: ['triangle'],
    why: 'Each is a solid of its own, so this is no defect. But the volume counts what they share twice. Make solid joins them.',
  },
  components: {
    title: 'Parts',
    noun: ['part'],
    element: ['triangle'],
    why: 'Pieces that share no vertex may be meant, or may be debris that would print loose.',
  },
};

export const countOf = (inspection: Inspection, kind: FindingKind): number => inspection[kind];

/** The holes that are more than rounding. */
export const wideHoles = ({ holes, roundingCracks }: Inspection): number => holes - roundingCracks;

/** A cavity's shell is a component, but no part. */
export const partCount = ({ components, cavities }: Inspection): number => components - cavities;

/** The kinds that the mesh has, in the order in which to show them. */
export function defectsOf(inspection: Inspection): DefectKind[] {
  return DEFECT_KINDS.filter((kind) => countOf(inspection, kind) > 0);
}

/** "all rounding cracks", or nothing where no hole is one. */
export function cracksAmongHoles({ holes, roundingCracks }: Inspection): string {
  if (roundingCracks === 0) return '';
  if (holes === 1) return 'a rounding crack';
  if (roundingCracks === holes) return 'all rounding cracks';
  return counted(roundingCracks, ['is a rounding crack', 'are rounding cracks']);
}

/** "3 self-intersections", or "16 holes (all rounding cracks)" */
export function describeCount(inspection: Inspection, kind: FindingKind): string {
  const cracks = kind === 'holes' && cracksAmongHoles(inspection);
  return counted(countOf(inspection, kind), KINDS[kind].noun) + (cracks ? ` (${cracks})` : '');
}

/** One sentence, and where there are cracks a second about them. */
export function whyItMatters(inspection: Inspection, kind: FindingKind, unit = inspection.unit): string {
  const { why } = KINDS[kind];
  const { crackTolerance } = inspection;
  if (crackTolerance === null) return why;
  const welding = `within ${formatMeasure(crackTolerance, 1, unit)}`;
  if (kind === 'roundingCracks') return `${why} Welding ${welding} closes them.`;
  if (kind !== 'holes') return why;
  return wideHoles(inspection) > 0
    ? `${why} The rounding cracks among them are listed last.`
    : `These are only rounding cracks, which welding ${welding} closes.`;
}

/** What an operation made worse, as in "2 more self-intersections". */
export function introducedDefects(before: Inspection, after: Inspection): string[] {
  return DEFECT_KINDS.flatMap((kind) => {
    if (kind === 'roundingCracks') return []; // They count as holes.
    const more = countOf(after, kind) - countOf(before, kind);
    const widened = kind === 'holes' ? wideHoles(after) - wideHoles(before) : 0;
    if (widened > Math.max(more, 0)) return [`${counted(widened, ['more hole'])} wider than rounding`];
    const [one, many = `${one}s`] = KINDS[kind].noun;
    return more > 0 ? [counted(more, [`more ${one}`, `more ${many}`])] : [];
  });
}

/** In the order to draw them: the kinds that come first go on top, but cracks over the holes that they are. */
export function kindsToMark(inspection: Inspection): DefectKind[] {
  return defectsOf(inspection)
    .filter((kind) => kind !== 'holes' || wideHoles(inspection) > 0)
    .toReversed()
    .sort((a, b) => Number(a === 'roundingCracks') - Number(b === 'roundingCracks'));
}

/** Whether the back of a face may show from outside. */
export const showsBacks = (inspection: Inspection | undefined) =>
  !!inspection && wideHoles(inspection) + inspection.misorientedEdges + inspection.insideOutFaces > 0;
