import { appendFile } from 'node:fs/promises';
import type { Command } from 'commander';
import { isMeshFile } from '../../engine/mesh-files';
import { WRITABLE_EXTENSIONS } from '../../protocol/formats';
import type { NormalOptions } from '../../protocol/operations/normals';
import { choice, type OutputOptions } from '../arguments';
import { inOutCommand, rewriteMesh } from '../mesh-command';
import { npyHeader } from '../npy';
import { checkOutput, writeWhole } from '../output-file';
import { answerOnce } from '../session';
import { count, type Row } from '../terminal/text';

type Method = Required<Omit<NormalOptions, 'mesh'>>;

function normals(input: string, options: OutputOptions & Method): Promise<void> {
  const { output, per, weight, precision } = options;
  const method = { per, weight, precision };
  const describe = (n: number): Row[] => [
    [
      'Normals',
      `${count(n)}, one a ${per}${per === 'vertex' ? `, ${weight} weights` : ''}, ${precision} precision`,
    ],
  ];

  if (isMeshFile(output)) {
    return rewriteMesh(input, options, async (task, source) => {
      const { mesh } = await task.compute('normals', { mesh: source.id, ...method });
      return { mesh, fields: method, rows: describe(per === 'vertex' ? mesh.vertices : mesh.faces) };
    });
  }
  return answerOnce(options, input, async (task) => {
    await checkOutput(output, ['npy', ...WRITABLE_EXTENSIONS], [input]);
    const mesh = await task.open(input);
    const { values } = (await task.compute('normalLayer', { mesh: mesh.id, ...method })).layer;
    const shape = [values.length / 3, 3];
    const header = npyHeader(values.BYTES_PER_ELEMENT, shape);
    const bytes = new Uint8Array(values.buffer, values.byteOffset, values.byteLength);
    await task.timed('write', () => writeWhole(output, header, (file) => appendFile(file, bytes)));
    return { title: `${input} → ${output}`, fields: { output, shape, ...method }, rows: describe(shape[0]) };
  });
}

export function addNormals(program: Command): void {
  inOutCommand(program, 'normals', 'a .npy array, or a mesh with its new normals')
    .description('compute unit normals')
    .addOption(choice('--per <element>', 'what gets a normal', ['vertex', 'face']))
    .addOption(
      choice('--weight <weight>', "how a vertex weighs its faces' normals", ['angle', 'area', 'uniform']),
    )
    .addOption(choice('--precision <precision>', 'float32 or float64', ['single', 'double']))
    .action(normals);
}
