// What each part of a repair is called, and how to say what it did.
import { counted, VERTEX, type Noun } from './words';

/** In the order in which they run. */
export const REPAIR_STEPS = [
  'weld',
  'dropDegenerate',
  'dropDuplicates',
  'orient',
  'splitNonManifold',
  'fillHoles',
  'dropBuried',
  'dropDebris',
] as const;

export type RepairStep = (typeof REPAIR_STEPS)[number];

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
