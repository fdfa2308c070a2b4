// Runs steps, for the command line, the panel and the Explorer alike.
import { isUtf8 } from 'node:buffer';
import { mkdir, readFile, stat } from 'node:fs/promises';
import path from 'node:path';
import type { MeshEngine, Outcome, RunOptions } from '../protocol/engine';
import { at, EngineError, type Source } from '../protocol/errors';
import { defectsOf, introducedDefects } from '../protocol/findings';
import type { MeshInfo } from '../protocol/mesh';
import type { Params } from '../protocol/operations';
import type { Inspection } from '../protocol/operations/inspect';
import { parseRecipe, type Recipe } from '../protocol/recipe';
import {
  definitionOf,
  type Step,
  type StepName,
  endsSolid,
  unitForSaving,
  warnOfGltfAxis,
  warnOfLyingDown,
} from '../protocol/steps';
import { checkOptions } from '../protocol/table/check';
import { fileReaderOf } from '../protocol/table/options';
import { realPathOf, statIfThere } from './files/reach';
import { briefCause, refuse } from './files/refuse';
import { liesInside, OUTSIDE_ROOTS } from './files/roots';
import type { Job } from './outputs';

export type StepEngine = Pick<MeshEngine, 'run' | 'release'>;

export interface Surroundings {
  /** What the paths in steps are relative to. */
  folder: string;
  /** When given, steps and meshes may name files only inside these folders. */
  sideFileRoots?: string[];
}

/** A step whose small files have been read, and whose second mesh has been found. */
export interface ReadyStep {
  operation: StepName;
  options: object;
  /** The second mesh's path. */
  other?: string;
  /** Every file that the step names. */
  files: string[];
  sideFileRoots?: string[];
}

/** Far more than a recipe or a matrix needs, so that a mesh given in its place is refused unread. */
const SMALL_FILE_BYTES = 2 ** 20;

const unreadable = (error: unknown) => refuse(`cannot be read: ${briefCause(error)}`);

async function readSmallText(file: string): Promise<string> {
  const status = await stat(file).catch(unreadable);
  if (!status.isFile()) refuse('is a folder, a pipe or a device, not a file');
  if (status.size > SMALL_FILE_BYTES) refuse('is over the limit of 1 MiB for a recipe or an option’s file');
  const bytes = await readFile(file).catch(unreadable);
  if (!isUtf8(bytes)) refuse('is not UTF-8 text. Save it as UTF-8');
  return new TextDecoder().decode(bytes);
}

export const readRecipe = async (file: string): Promise<Recipe> => parseRecipe(await readSmallText(file));

export async function locate(reference: string, { folder, sideFileRoots }: Surroundings): Promise<string> {
  const file = path.resolve(folder, reference.replaceAll('\\', '/')); // as a recipe from Windows may have it
  await statIfThere(file);
  const real = await realPathOf(file).catch(unreadable);
  if (sideFileRoots && !(await liesInside(sideFileRoots, real))) {
    throw new EngineError('input', OUTSIDE_ROOTS);
  }
  return file;
}

export async function makeReady(step: Step, surroundings: Surroundings): Promise<ReadyStep> {
  const { operation, other, ...given } = step as Step & { other?: string };
  const definition = definitionOf(operation);
  const options: Record<string, unknown> = { ...given };
  const files: string[] = [];
  const found = async (reference: string) => {
    const file = await locate(reference, surroundings);
    files.push(file);
    return file;
  };

  for (const [name, value] of Object.entries(options)) {
    const read = fileReaderOf(definition.options.shape[name]);
    if (!read || typeof value !== 'string') continue;
    await at(value, async () => {
      options[name] = read(await readSmallText(await found(value)));
      checkOptions(definition, options);
    });
  }
  const otherFile = other && (await at(other, () => found(other)));
  return { operation, options, other: otherFile, files, sideFileRoots: surroundings.sideFileRoots };
}

/** Calls `work` with the parameters that run a step on `mesh`. A second mesh is open for that long. */
export async function withStepParams<T extends { warnings: string[] }>(
  engine: StepEngine,
  { options, other, sideFileRoots }: ReadyStep,
  subject: Pick<Params<StepName>, 'mesh' | 'assumeUnit'>,
  runOptions: RunOptions,
  work: (params: Params<StepName>, sources: Source[]) => Promise<T>,
): Promise<T> {
  const opened =
    other &&
    (await at(path.basename(other), () => engine.run('open', { path: other, sideFileRoots }, runOptions)));
  try {
    const params = { ...options, ...subject, ...(opened && { other: opened.mesh.id }) } as Params<StepName>;
    const outcome = await work(params, opened ? opened.sources : []);
    return opened ? { ...outcome, warnings: [...opened.warnings, ...outcome.warnings] } : outcome;
  } finally {
    if (opened) engine.release(opened.mesh.id);
  }
}

export function runStep(
  engine: StepEngine,
  step: ReadyStep,
  subject: Pick<Params<StepName>, 'mesh' | 'assumeUnit'>,
  options: RunOptions = {},
): Promise<Outcome<StepName>> {
  return withStepParams(engine, step, subject, options, (params) =>
    engine.run(step.operation, params, options),
  );
}

export async function makeFolderFor({ output, makeFolder }: Job): Promise<void> {
  if (!makeFolder) return;
  await mkdir(path.dirname(output), { recursive: true }).catch((error: unknown) =>
    refuse(`its folder cannot be made: ${briefCause(error)}`),
  );
}

/** How the result of these steps is saved: at its real size, and sound if they made it so. */
export function savingAfter(steps: readonly Pick<ReadyStep, 'operation' | 'options'>[], assumeUnit?: string) {
  const unit = unitForSaving(
    steps.map(({ options }) => options),
    assumeUnit,
  );
  return { unit, assumeUnit, keepSize: true, keepSound: endsSolid(steps) };
}

/** A warning of the defects that a result has beyond its source's. */
export async function warnOfNewDefects(
  after: Inspection | null,
  inspectSource: () => Promise<{ inspection: Inspection }>,
): Promise<string[]> {
  if (!after || defectsOf(after).length === 0) return []; // which spares inspecting the source, often much the larger
  const introduced = introducedDefects((await inspectSource()).inspection, after);
  return introduced.length > 0 ? [`The result has ${introduced.join(', ')}.`] : [];
}

export interface Applied {
  /** Each step's outcome, with the mesh that it was given. Their meshes have been released. */
  steps: { source: MeshInfo; outcome: Outcome<StepName> }[];
  files: string[];
  /** These two are of the file as it was written. */
  triangles: number;
  after: Inspection | null;
  warnings: string[];
}

/** Opens a job's input, runs the steps, and saves the result as the panel would, at its real size. */
export async function applySteps(
  engine: StepEngine,
  steps: ReadyStep[],
  job: Job,
  { assumeUnit, sideFileRoots }: Pick<Recipe, 'assumeUnit'> & Pick<Surroundings, 'sideFileRoots'>,
  options: RunOptions = {},
): Promise<Applied> {
  const opened = await engine.run('open', { path: job.input, sideFileRoots }, options);
  const done: Applied['steps'] = [];
  const stepOptions = steps.map((step) => step.options);
  let { mesh } = opened;
  try {
    for (const [index, step] of steps.entries()) {
      const source = mesh;
      const outcome = await at(`step ${index + 1}, ${step.operation}`, () =>
        runStep(engine, step, { mesh: source.id, assumeUnit }, options),
      );
      ({ mesh } = outcome);
      if (index > 0) engine.release(source.id);
      done.push({ source, outcome });
    }
    const saved = await at(job.output, async () => {
      await makeFolderFor(job);
      const params = { ...savingAfter(steps, assumeUnit), mesh: mesh.id, path: job.output, inspect: true };
      return engine.run('save', params, options);
    });
    const warnings = [opened, ...done.map(({ outcome }) => outcome), saved].flatMap((info) => info.warnings);
    warnings.push(
      ...warnOfLyingDown(stepOptions, mesh, job.output),
      ...warnOfGltfAxis(job.input, mesh, job.output),
    );
    const { files, triangles, inspection: after } = saved;
    warnings.push(
      ...(await warnOfNewDefects(after, () => engine.run('inspect', { mesh: opened.mesh.id }, options))),
    );
    return { steps: done, files, triangles, after, warnings };
  } finally {
    for (const id of new Set([mesh.id, opened.mesh.id])) engine.release(id);
  }
}
