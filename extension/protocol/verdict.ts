// Findings in plain words, for the panel, the folder report and the command line.
import { DEFECT_KINDS, type DefectKind, type FindingKind, type Inspection } from './operations/inspect';
import type { RepairStep } from './operations/repair';

/** The singular, and the plural where it is not that with an s. */
type Noun = readonly [string, string?];

interface KindWords {
  title: string;
  noun: Noun;
  /** What a place's `count` counts. */
  element: Noun;
  why: string;
}

const VERTEX: Noun = ['vertex', 'vertices'];

export const KINDS: Record<FindingKind, KindWords> = {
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
  components: {
    title: 'Parts',
    noun: ['part'],
    element: ['triangle'],
    why: 'Pieces that share no vertex may be meant, or may be debris that would print loose.',
  },
};

export function counted(count: number, [one, many = `${one}s`]: Noun): string {
  return `${count.toLocaleString('en-US')} ${count === 1 ? one : many}`;
}

export function countOf(inspection: Inspection, kind: FindingKind): number {
  return kind === 'holes' ? inspection.holes - inspection.roundingCracks : inspection[kind];
}

/** A cavity's shell is a component, but no part. */
export const partCount = ({ components, cavities }: Inspection): number => components - cavities;

/** The kinds that the mesh has, in the order in which to show them. */
export function defectsOf(inspection: Inspection): DefectKind[] {
  return DEFECT_KINDS.filter((kind) => countOf(inspection, kind) > 0);
}

/** "3 holes" */
export function describeCount(inspection: Inspection, kind: FindingKind): string {
  return counted(countOf(inspection, kind), KINDS[kind].noun);
}

/** One sentence, and for cracks a second with the tolerance that closes them. */
export function whyItMatters(inspection: Inspection, kind: FindingKind, unit = inspection.unit): string {
  const { crackTolerance } = inspection;
  if (kind !== 'roundingCracks' || crackTolerance === null) return KINDS[kind].why;
  return `${KINDS[kind].why} Welding within ${formatMeasure(crackTolerance, 1, unit)} closes them.`;
}

export interface Verdict {
  /** `minor` defects leave the solid unambiguous. */
  level: 'sound' | 'minor' | 'unsound' | 'empty';
  text: string;
}

const MINOR: readonly DefectKind[] = ['roundingCracks', 'degenerateTriangles'];

/**
 * "Watertight, one part, 42.1 cm³", or "3 holes, 212 self-intersections". `unit` is for a format that has none.
 * Kinds beyond `mostKinds` are only counted.
 */
export function verdictOf(inspection: Inspection, unit = inspection.unit, mostKinds = Infinity): Verdict {
  if (inspection.triangles === 0) return { level: 'empty', text: 'A point cloud, with no faces to check' };
  const defects = defectsOf(inspection);
  if (defects.length === 0) return { level: 'sound', text: describeSolid(inspection, unit) };
  const phrases = defects.slice(0, mostKinds).map((kind) => describeCount(inspection, kind));
  const left = defects.length - phrases.length;
  if (left > 0) phrases.push(`and ${counted(left, ['more kind'])}`);
  const level = defects.every((kind) => MINOR.includes(kind)) ? 'minor' : 'unsound';
  return { level, text: phrases.join(', ') };
}

function describeSolid(inspection: Inspection, unit: string | null): string {
  const { cavities, volume } = inspection;
  const few = (count: number, noun: Noun): string => (count === 1 ? `one ${noun[0]}` : counted(count, noun));
  const phrases = ['Watertight', few(partCount(inspection), ['part'])];
  if (cavities > 0) phrases.push(few(cavities, ['cavity', 'cavities']));
  if (volume !== null) phrases.push(`${unit ? '' : 'volume '}${formatMeasure(volume, 3, unit)}`);
  return phrases.join(', ');
}

/** By the names that 3MF gives them. */
export const UNITS = {
  micron: { symbol: 'µm', meters: 1e-6 },
  millimeter: { symbol: 'mm', meters: 1e-3 },
  centimeter: { symbol: 'cm', meters: 1e-2 },
  meter: { symbol: 'm', meters: 1 },
  inch: { symbol: 'in', meters: 0.0254 },
  foot: { symbol: 'ft', meters: 0.3048 },
} as const;

export const unitNamed = (unit: string | null) => Object.entries(UNITS).find(([name]) => name === unit)?.[1];

const METRIC = [UNITS.meter, UNITS.centimeter, UNITS.millimeter];

/** A length, area or volume to three digits. Metric areas and volumes take the unit that reads best. */
export function formatMeasure(value: number, power: 1 | 2 | 3, unit: string | null): string {
  const own = unitNamed(unit);
  if (!own) return formatNumber(value);
  const valueIn = ({ meters }: { meters: number }): number => value * (own.meters / meters) ** power;
  const convertible = power > 1 && METRIC.some((metric) => metric === own);
  const best = (convertible && METRIC.find((metric) => Math.abs(valueIn(metric)) >= 1)) || own;
  return `${formatNumber(valueIn(best))} ${best.symbol}${['', '²', '³'][power - 1]}`;
}

function formatNumber(value: number): string {
  const size = Math.abs(value);
  if (size !== 0 && (size < 1e-4 || size >= 1e9)) return Number(value.toPrecision(3)).toExponential();
  return value.toLocaleString(
    'en-US',
    size < 1000 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 },
  );
}

export const STEPS: Record<RepairStep, { title: string; verb: string; noun: Noun }> = {
  weld: { title: 'Weld cracks', verb: 'Welded', noun: VERTEX },
  dropDegenerate: { title: 'Drop degenerate faces', verb: 'Dropped', noun: ['degenerate triangle'] },
  dropDuplicates: { title: 'Drop duplicate faces', verb: 'Dropped', noun: ['duplicate triangle'] },
  orient: { title: 'Orient faces outward', verb: 'Turned over', noun: ['triangle'] },
  splitNonManifold: {
    title: 'Split non-manifold edges and vertices',
    verb: 'Split',
    noun: ['non-manifold vertex', 'non-manifold vertices'],
  },
  fillHoles: { title: 'Fill holes', verb: 'Filled', noun: ['hole'] },
  dropBuried: { title: 'Drop buried shells', verb: 'Dropped', noun: ['buried shell'] },
  dropDebris: { title: 'Drop small debris', verb: 'Dropped', noun: ['piece of debris', 'pieces of debris'] },
};

/** "Filled 5 holes" */
export function describeStep(step: RepairStep, count: number): string {
  return `${STEPS[step].verb} ${counted(count, STEPS[step].noun)}`;
}

/** What an operation made worse, as in "2 more self-intersections". */
export function introducedDefects(before: Inspection, after: Inspection): string[] {
  return DEFECT_KINDS.flatMap((kind) => {
    const more = countOf(after, kind) - countOf(before, kind);
    const [one, many = `${one}s`] = KINDS[kind].noun;
    return more > 0 ? [counted(more, [`more ${one}`, `more ${many}`])] : [];
  });
}
