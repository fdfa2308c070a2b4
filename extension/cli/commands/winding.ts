import { type Command, Option } from 'commander';
import type { Bounds, Vec3 } from '../../protocol/mesh';
import type { Field } from '../../protocol/operations/winding';
import { counted } from '../../protocol/words';
import { bounds, gridSize, type OutputOptions } from '../arguments';
import { about } from '../errors';
import { inOutCommand } from '../mesh-command';
import { npyHeader, readPoints } from '../npy';
import { checkOutput, checkRoom, writeWhole } from '../output-file';
import { answerOnce, type Report } from '../session';
import type { Task } from '../task';
import { count, point, type Row, size } from '../terminal/text';

interface Options extends OutputOptions {
  points?: string;
  grid?: Vec3;
  bounds?: Bounds;
  exact?: boolean;
  signedDistance?: boolean;
}

async function winding(task: Task, input: string, options: Options): Promise<Report> {
  const { output, points: pointsFile, grid, exact = false, signedDistance = false } = options;
  await checkOutput(output, ['npy'], pointsFile ? [input, pointsFile] : [input]);
  const points = pointsFile
    ? await task.timed('read', () => about(pointsFile, () => readPoints(pointsFile)))
    : new Float32Array();
  const shape = grid ?? [points.length / 3];
  const header = npyHeader(Float32Array.BYTES_PER_ELEMENT, shape);
  const bytes = shape.reduce((product, n) => product * n, Float32Array.BYTES_PER_ELEMENT);
  await checkRoom(output, header.length + bytes);

  const mesh = await task.open(input);
  const field = await writeWhole<Field & { bounds?: Bounds }>(output, header, (streamTo) => {
    const query = { mesh: mesh.id, exact, signedDistance, streamTo };
    return grid
      ? task.compute('windingOnGrid', {
          ...query,
          size: grid,
          ...(options.bounds && { bounds: options.bounds }),
        })
      : task.compute('windingAtPoints', { ...query, points });
  });

  const places = grid ? `${grid.map(count).join(' × ')} cells` : counted(shape[0], ['point']);
  const rows: Row[] = [
    [signedDistance ? 'Signed distances' : 'Winding numbers', `${places}, ${size(bytes)}`],
  ];
  if (field.bounds) rows.push(['Bounds', `${point(field.bounds.min)} to ${point(field.bounds.max)}`]);
  const method = field.exact ? 'exact' : 'far parts approximated (--exact forbids that)';
  rows.push(['Method', `${method}, in ${counted(field.chunks, ['chunk'])}`]);
  return {
    title: `${input} → ${output}`,
    fields: { output, shape, bounds: field.bounds, chunks: field.chunks, exact: field.exact },
    rows,
  };
}

export function addWinding(program: Command): void {
  inOutCommand(program, 'winding', 'the .npy array to write')
    .description('compute generalized winding numbers: 1 inside, 0 outside')
    .addOption(
      new Option('--points <file>', 'at the rows of an (n, 3) .npy array').conflicts(['grid', 'bounds']),
    )
    .option('--grid <n|nx,ny,nz>', 'at the centres of the cells of a grid', gridSize)
    .option(
      '--bounds <x0,y0,z0,x1,y1,z1>',
      "the grid's box (default: the mesh's, grown by 5% a side)",
      bounds,
    )
    .option('--signed-distance', 'give the distance to the surface instead, negative inside')
    .option('--exact', 'forbid approximation, whatever it costs')
    .action((input: string, options: Options, command: Command) => {
      if (!options.points && !options.grid) command.error('winding needs --points or --grid');
      return answerOnce(options, input, (task) => winding(task, input, options));
    });
}
