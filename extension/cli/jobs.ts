// What every command that writes a file for each input does alike.
import * as z from 'zod';
import { type Job, planJobs } from '../engine/outputs';
import { makeFolderFor } from '../engine/steps';
import type { MeshInfo } from '../protocol/mesh';
import type { Params } from '../protocol/operations';
import { warnOfGltfAxis } from '../protocol/steps';
import { count } from '../protocol/table/options';
import type { OutputOptions } from './common-options';
import { about } from './errors';
import { checkExtension, checkOutput } from './output-file';
import type { Report, Session } from './session';
import type { Task } from './task';
import type { Row } from './terminal/text';

interface Writing extends OutputOptions {
  inputs: string[];
  /** Those that the output may end in. */
  extensions: readonly string[];
  alsoRead?: string[];
  levels?: number;
}

export type Written = Omit<Report, 'title'>;

export async function writeEach(
  session: Session,
  { inputs, output, extensions, alsoRead, skipExisting, levels }: Writing,
  work: (task: Task, job: Job) => Promise<Written>,
): Promise<void> {
  checkExtension(output, extensions);
  const jobs = await planJobs(inputs, output, { alsoRead, skipExisting, levels, signal: session.signal });
  const answer = (job: Job) => async (task: Task) => {
    await checkOutput(job);
    const report = await work(task, job);
    return {
      ...report,
      title: `${job.input} → ${job.output}`,
      fields: { output: job.output, level: job.level, ...report.fields },
    };
  };
  await session.answerAll(
    jobs.map((job) => ({
      file: job.input,
      subject: job.level ? `${job.input}, level ${job.level}` : job.input,
      answer: skipExisting && job.exists ? undefined : answer(job),
    })),
  );
}

/** The JSON fields of every command that writes a mesh, beside `output` and `files`. */
export const meshFields = z.object({ triangles: count() });

/** Some formats keep materials and textures in files of their own. */
export const describeFiles = (files: string[]): Row[] =>
  files.length > 1 ? [['Files', files.join(', ')]] : [];

export function saveMesh(
  task: Task,
  job: Job,
  mesh: MeshInfo,
  options: Omit<Params<'save'>, 'mesh' | 'path'>,
) {
  return about(job.output, async () => {
    await makeFolderFor(job);
    for (const warning of warnOfGltfAxis(job.input, mesh, job.output)) task.warnings.add(warning);
    return task.run('save', { mesh: mesh.id, path: job.output, assumeUnit: task.assumeUnit, ...options });
  });
}
