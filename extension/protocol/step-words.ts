// What a step and its result are called.
import { definitionOf, isStepName, type Step, stepFieldsOf } from './steps';
import { sentenceCase, wordsOf } from './table/fields';

/** A step that a newer version of Mesh Lens stored has only its name. */
export const titleOf = ({ operation }: Step): string =>
  isStepName(operation) ? definitionOf(operation).title : operation;

const RESULTS = new Map([
  ['solidify', 'Solid'],
  ['repair', 'Repaired'],
  ['rebuild', 'Rebuilt'],
  ['simplify', 'Simplified'],
  ['remesh', 'Remeshed'],
  ['hollow', 'Hollowed'],
  ['enhance', 'Enhanced'],
  ['normals', 'New normals'],
  ['transform', 'Transformed'],
]);

/** "Simplified". A step that is not named here goes by its title. */
export function labelOf(step: Step): string {
  if (step.operation === 'enhance' && (step.boost ?? 0) < 0) return 'Smoothed';
  if ('kind' in step) return sentenceCase(`${step.kind}`);
  return RESULTS.get(step.operation) ?? titleOf(step);
}

/** For the name of a file that holds the result, as in bunny-simplified.ply. */
export const suffixOf = (step: Step | undefined): string =>
  step ? labelOf(step).toLowerCase().replace(/\W+/g, '-') : 'copy';

/** The options that were chosen: "triangles 1,500", "method shortest-edge". */
export function describeOptions(step: Step): string[] {
  return stepFieldsOf(step.operation).flatMap(({ name, label, kind, positional }) => {
    const value = (step as Record<string, unknown>)[name];
    const words = label.toLowerCase();
    if (value === undefined || positional) return [];
    if (kind === 'file') return typeof value === 'string' ? `${words} ${value.split(/[/\\]/).at(-1)}` : words;
    if (typeof value === 'boolean') return value ? words : `not ${words}`;
    if (Array.isArray(value)) return value.length > 0 ? `${words} ${value.map(wordsOf).join(', ')}` : [];
    const text =
      typeof value === 'number' ? value.toLocaleString('en-US', { maximumSignificantDigits: 9 }) : value;
    return `${words} ${text}`;
  });
}
