import type { Command } from 'commander';
import { type MeshInfo, sidesOf } from '../protocol/mesh';
import { WRITABLE_EXTENSIONS } from '../protocol/formats';
import { formatMeasure } from '../protocol/units';
import type { OutputOptions } from './arguments';
import { checkOutput } from './output-file';
import { answerOnce, type Report } from './session';
import type { Task } from './task';
import { percent, type Row } from './terminal/text';

export interface Change extends Omit<Report, 'title'> {
  mesh: MeshInfo;
}

/** A command of the form `NAME IN -o OUT`. */
export function inOutCommand(program: Command, name: string, output = 'the mesh to write'): Command {
  return program
    .command(name)
    .argument('<in>', 'the mesh to read')
    .requiredOption('-o, --output <file>', output);
}

/** Opens `input`, lets `change` make a new mesh of it, and saves that. */
export function rewriteMesh(
  input: string,
  options: OutputOptions & { text?: boolean },
  change: (task: Task, mesh: MeshInfo) => Promise<Change>,
): Promise<void> {
  const { output } = options;
  return answerOnce(options, input, async (task) => {
    await checkOutput(output, WRITABLE_EXTENSIONS, [input]);
    const { mesh, fields, rows } = await change(task, await task.open(input));
    const files = await task.save(mesh, output, options.text);
    const written: Row[] = files.length > 1 ? [['Files', files.join(', ')]] : [];
    return {
      title: `${input} → ${output}`,
      fields: { output, files, triangles: mesh.triangles, ...fields },
      rows: [...rows, ...written],
    };
  });
}

/** A distance in the mesh's unit, and as a share of its size. */
export function distance(length: number, { bounds, unit }: MeshInfo): string {
  const diagonal = Math.hypot(...sidesOf(bounds));
  const share = length > 0 && diagonal > 0 ? ` (${percent(length / diagonal)} of the diagonal)` : '';
  return formatMeasure(length, 1, unit) + share;
}
