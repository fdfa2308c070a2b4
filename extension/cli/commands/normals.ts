// The step's command, which can also write the normals alone, as an array.
import { appendFile } from 'node:fs/promises';
import type { Command } from 'commander';
import * as z from 'zod';
import type { Job } from '../../engine/outputs';
import { makeFolderFor } from '../../engine/steps';
import { WRITABLE_EXTENSIONS } from '../../protocol/formats';
import { OPERATIONS } from '../../protocol/operations';
import { checkOptions } from '../../protocol/table/check';
import { flagOf } from '../../protocol/table/fields';
import type { OutputOptions } from '../common-options';
import { npyHeader } from '../../engine/files/numpy/header';
import { about } from '../errors';
import { writeEach, type Written } from '../jobs';
import { givenOptions } from '../options';
import { checkExtension, writeWhole } from '../output-file';
import { Session } from '../session';
import type { Task } from '../task';
import { count } from '../terminal/text';
import { addStep, runStepCommand } from './step';

const { normalLayer } = OPERATIONS;

async function writeArray(
  task: Task,
  job: Job,
  method: z.output<typeof normalLayer.options>,
): Promise<Written> {
  const { per, weight, precision } = method;
  const mesh = await task.open(job.input);
  const { values } = (await task.run('normalLayer', { mesh: mesh.id, ...method })).layer;
  const shape = [values.length / 3, 3];
  const header = npyHeader(`<f${values.BYTES_PER_ELEMENT}`, shape);
  const bytes = new Uint8Array(values.buffer, values.byteOffset, values.byteLength);
  await about(job.output, () => makeFolderFor(job));
  await task.timed('write', () => writeWhole(job.output, header, (file) => appendFile(file, bytes)));
  const weights = per === 'vertex' ? `, ${weight} weights` : '';
  return {
    fields: { shape, ...method },
    rows: [['Normals', `${count(shape[0])}, one a ${per}${weights}, ${precision} precision`]],
  };
}

function normals(inputs: string[], output: OutputOptions, command: Command): Promise<void> {
  checkExtension(output.output, WRITABLE_EXTENSIONS);
  if (!/\.npy$/i.test(output.output)) return runStepCommand('normals', command);
  const method = checkOptions(normalLayer, givenOptions(command, normalLayer.options), flagOf);
  return Session.run(command, z.object({ shape: z.tuple([z.int(), z.int()]) }), (session) =>
    writeEach(session, { ...output, inputs, extensions: ['npy'] }, (task, job) =>
      writeArray(task, job, method),
    ),
  );
}

export function addNormals(program: Command): void {
  addStep(program, 'normals', 'A .npy array, or a mesh with its new normals.').action(normals);
}
