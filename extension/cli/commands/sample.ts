import type { Command } from 'commander';
import type * as z from 'zod';
import type { NumpyArray } from '../../engine/files/numpy/arrays';
import { replaceFile } from '../../engine/files/replace-file';
import type { Job } from '../../engine/outputs';
import { makeFolderFor } from '../../engine/steps';
import { OPERATIONS, type Result } from '../../protocol/operations';
import { checkOptions } from '../../protocol/table/check';
import { flagOf } from '../../protocol/table/fields';
import { formatShare, jsonOf } from '../../protocol/table/figures';
import { formatMeasure } from '../../protocol/units';
import { counted } from '../../protocol/words';
import { addOutputOptions, INPUTS, type OutputOptions } from '../common-options';
import { about } from '../errors';
import { writeEach, type Written } from '../jobs';
import { addOptions, givenOptions } from '../options';
import { Session } from '../session';
import type { Task } from '../task';
import { point, type Row } from '../terminal/text';

const { sample: definition } = OPERATIONS;

/** Under the names that they have in the file. */
function arraysOf(samples: Result<'sample'>): Record<string, NumpyArray> {
  const vectors = (values?: Float32Array) => values && { shape: [values.length / 3, 3], values };
  const numbers = (values?: Float32Array) => values && { shape: [values.length], values };
  const all = {
    surface: vectors(samples.surface),
    surface_normal: vectors(samples.surfaceNormal),
    near: vectors(samples.near),
    near_distance: numbers(samples.nearDistance),
    uniform: vectors(samples.uniform),
    uniform_distance: numbers(samples.uniformDistance),
  };
  return Object.fromEntries(Object.entries(all).flatMap(([name, array]) => (array ? [[name, array]] : [])));
}

function rowsOf(samples: Result<'sample'>, unit: string | null): Row[] {
  const { counts, sigma, bounds, nearInside = 0, uniformInside = 0 } = samples;
  const row = (title: string, n: number, rest = ''): Row[] =>
    n > 0 ? [[title, counted(n, ['point']) + rest]] : [];
  return [
    ...row('Surface', counts.surface),
    ...row(
      'Near',
      counts.near,
      `, sigma ${formatMeasure(sigma, 1, unit)}, ${formatShare(nearInside)} inside`,
    ),
    ...row(
      'Uniform',
      counts.uniform,
      `, from ${point(bounds.min)} to ${point(bounds.max)}, ${formatShare(uniformInside)} inside`,
    ),
  ];
}

async function writeSamples(
  task: Task,
  job: Job,
  options: z.output<typeof definition.options>,
): Promise<Written> {
  const mesh = await task.open(job.input);
  const samples = await task.run('sample', { mesh: mesh.id, ...options });
  const { writeNpz } = await import('../../engine/files/numpy/arrays'); // Other commands start without it.
  await about(job.output, async () => {
    await makeFolderFor(job);
    await task.timed('write', () => replaceFile(job.output, (file) => writeNpz(file, arraysOf(samples))));
  });
  return { fields: jsonOf(definition.result, samples), rows: rowsOf(samples, mesh.unit) };
}

function sample(inputs: string[], output: OutputOptions, command: Command): Promise<void> {
  const options = checkOptions(definition, givenOptions(command, definition.options), flagOf);
  return Session.run(command, definition.result, (session) =>
    writeEach(session, { ...output, inputs, extensions: ['npz'] }, (task, job) =>
      writeSamples(task, job, options),
    ),
  );
}

export function addSample(program: Command): void {
  const command = program.command('sample').description(definition.summary).argument('<in...>', INPUTS);
  addOutputOptions(addOptions(command, definition.options), 'The .npz file to write.').action(sample);
}
