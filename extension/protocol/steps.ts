// A step is an operation that yields a mesh, with its options. The panel's kept results, a recipe and a command
// line are all lists of steps.
import * as z from 'zod';
import { EngineError } from './errors';
import { formatOfName, FORMATS } from './formats';
import { type Length, parseLength } from './length';
import type { MeshInfo } from './mesh';
import { type OperationName, OPERATIONS, type OptionsOf } from './operations';
import { checkOptions, type Spelling } from './table/check';
import type { Operation, Options } from './table/define';
import { type Field, fieldsOf } from './table/fields';
import { UNIT_SPELLINGS } from './units';

type Table = typeof OPERATIONS;

export type StepName = {
  [Name in OperationName]: Table[Name] extends { yields: 'mesh' } ? Name : never;
}[OperationName];

/** A second mesh is named by its path, which in a recipe is relative to the recipe. */
export type Step<Name extends StepName = StepName> = Name extends unknown
  ? { operation: Name } & OptionsOf<Name> & Record<Exclude<Table[Name]['inputs'][number], 'mesh'>, string>
  : never;

/** In the order in which to list them. */
export const STEP_NAMES = Object.entries(OPERATIONS).flatMap(([name, definition]) =>
  'yields' in definition && definition.yields === 'mesh' ? [name as StepName] : [],
);

export const isStepName = (name: unknown): name is StepName => STEP_NAMES.some((known) => known === name);

export const definitionOf = (name: StepName): Operation => OPERATIONS[name];

const otherMesh = z.string().min(1).meta({ kind: 'file', title: 'With', description: 'The second mesh.' });

/** What a step's JSON holds beside its name: the operation's options, and the path of a second mesh. */
export function stepOptionsOf(name: StepName): Pick<Operation, 'options' | 'alternatives'> {
  const { options, inputs, alternatives } = definitionOf(name);
  return { options: inputs.includes('other') ? options.extend({ other: otherMesh }) : options, alternatives };
}

/** `repair --rebuild N` is a released way to write `rebuild --resolution N`, so recipes may say it too. */
const rebuildInstead = OPERATIONS.rebuild.options.shape.resolution
  .unwrap()
  .optional()
  .describe('Instead, rebuild with this many cells along the longest side.');

/** Every option that may be written for a step, which for `repair` is one more than it has. */
export function writtenOptionsOf(name: StepName): Options {
  const { options } = stepOptionsOf(name);
  return name === 'repair' ? options.extend({ rebuild: rebuildInstead }) : options;
}

/** Checks a step as a user wrote it. The step that comes back holds only what was written, and no defaults. */
export function parseStep(written: unknown, spell: Spelling = (option) => option): Step {
  const { operation, ...given } = Object(written) as Record<string, unknown>;
  if (!isStepName(operation)) {
    const problem =
      operation === undefined ? 'it names no operation' : `${JSON.stringify(operation)} is no step`;
    throw new EngineError('usage', `${problem}. Choose from ${STEP_NAMES.join(', ')}`);
  }
  checkOptions({ ...stepOptionsOf(operation), options: writtenOptionsOf(operation) }, given, spell);
  if (given.rebuild === undefined) return { operation, ...given } as Step;

  const beside = Object.keys(given).find((name) => name !== 'rebuild' && given[name] !== undefined);
  if (beside) throw new EngineError('usage', `${spell('rebuild')} cannot be used with ${spell(beside)}`);
  return { operation: 'rebuild', resolution: given.rebuild as number };
}

const knownFields = new Map<StepName, Field[]>();

/** A step that a newer version stored, and that this one does not know, has none. */
export function stepFieldsOf(name: StepName): Field[] {
  if (!knownFields.has(name)) knownFields.set(name, isStepName(name) ? fieldsOf(stepOptionsOf(name)) : []);
  return knownFields.get(name)!;
}

function pathEntriesOf(step: Step): [option: string, path: string][] {
  return stepFieldsOf(step.operation).flatMap(({ name, kind }) => {
    const value = (step as Record<string, unknown>)[name];
    return kind === 'file' && typeof value === 'string' ? [[name, value]] : [];
  });
}

/** The files that a step reads beside its mesh. */
export const pathsOf = (step: Step): string[] => pathEntriesOf(step).map(([, path]) => path);

/** The step with each path in it changed, as when a recipe is saved in another folder. */
export function withPaths(step: Step, change: (path: string) => string): Step {
  return { ...step, ...Object.fromEntries(pathEntriesOf(step).map(([name, path]) => [name, change(path)])) };
}

/** The `unit` to save with. Once a step has converted the mesh to a unit, STL is to hold it in that one. */
export function unitForSaving(steps: readonly object[], assumed: string | null | undefined): string | null {
  const units = steps.flatMap((step) => ('unit' in step && UNIT_SPELLINGS.get(`${step.unit}`)) || []);
  return units.at(-1) ?? assumed ?? null;
}

/** A height such as `80mm` is a real size, which the file is to have in whatever unit its format is read. */
export function asksRealSize(options: { height?: Length }): boolean {
  const unit = options.height === undefined ? undefined : parseLength(options.height)?.unit;
  return unit !== undefined && unit !== '%';
}

/** A warning where steps set the height or the plate along an axis that slicers do not take to be up. */
export function warnOfLyingDown(steps: readonly object[], { up }: MeshInfo, output: string): string[] {
  const format = FORMATS[formatOfName(output)!];
  const stood = steps.some((step) => 'height' in step || ('onPlate' in step && step.onPlate));
  if (!stood || !format.forSlicers || format.up === up) return [];
  return [
    `Slicers take Z as up, and this has ${up.toUpperCase()} up, so it will lie on its side. Give transform z as its up axis.`,
  ];
}

/** A scene or a CAD model has a known up axis, which glTF has no way to name. */
export function warnOfGltfAxis(source: string, { up }: { up: string }, output: string): string[] {
  const [from, to] = [source, output].map(formatOfName).map((format) => format && FORMATS[format]);
  const isKnown = from?.savedAs === 'glb' || from?.tessellated;
  if (!isKnown || to?.name !== 'glTF' || up === to.up) return [];
  return [`It has ${up.toUpperCase()} up and glTF has Y, so it will lie on its side. Transform can turn it.`];
}

/** Whether the steps made a solid, and none since has reshaped it. Saving is then to keep it sound. */
export function endsSolid(steps: readonly { operation: StepName }[]): boolean {
  const last = steps.findLast(({ operation }) => operation !== 'transform' && operation !== 'normals');
  return !!last && isStepName(last.operation) && !!definitionOf(last.operation).makesSolid;
}
