import { type Command, InvalidArgumentError, Option } from 'commander';
import * as z from 'zod';
import type { Job } from '../../engine/outputs';
import { makeFolderFor } from '../../engine/steps';
import type { Bounds, Vec3 } from '../../protocol/mesh';
import { type Field, fieldOptions } from '../../protocol/operations/winding';
import { checkOptions } from '../../protocol/table/check';
import { flagOf } from '../../protocol/table/fields';
import { box } from '../../protocol/table/options';
import { counted } from '../../protocol/words';
import { addOutputOptions, INPUTS, type OutputOptions } from '../common-options';
import { npyHeader } from '../../engine/files/numpy/header';
import { about } from '../errors';
import { writeEach, type Written } from '../jobs';
import { readPoints } from '../npy';
import { addOptions, givenOptions, toNumber } from '../options';
import { checkRoom, writeWhole } from '../output-file';
import { Session } from '../session';
import type { Task } from '../task';
import { count, point, type Row, size } from '../terminal/text';

interface Options extends OutputOptions {
  points?: string;
  grid?: Vec3;
  bounds?: Bounds;
  cubic?: boolean;
}

const fields = z.object({
  shape: z.tuple([z.int(), z.int(), z.int()]),
  bounds: box(),
  chunks: z.int(),
  exact: z.boolean(),
});

function gridSize(text: string): Vec3 {
  const counts = text.split(',').map(toNumber);
  if (![1, 3].includes(counts.length) || !counts.every((n) => Number.isSafeInteger(n) && n > 0)) {
    throw new InvalidArgumentError('Expected N or NX,NY,NZ, each a whole number above 0.');
  }
  const [x, y = x, z = x] = counts;
  return [x, y, z];
}

/** As in a mesh. */
const largestCoordinate = 1e100;

function gridBounds(text: string): Bounds {
  const numbers = text.split(',').map(toNumber);
  if (numbers.length !== 6 || !numbers.every((x) => Math.abs(x) <= largestCoordinate)) {
    throw new InvalidArgumentError('Expected six numbers, X0,Y0,Z0,X1,Y1,Z1.');
  }
  const [min, max] = [numbers.slice(0, 3) as Vec3, numbers.slice(3) as Vec3];
  if (min.some((low, axis) => low >= max[axis])) {
    throw new InvalidArgumentError('Expected X0 < X1, Y0 < Y1 and Z0 < Z1.');
  }
  return { min, max };
}

async function writeField(
  task: Task,
  job: Job,
  { points: pointsFile, grid, bounds, cubic }: Options,
  method: z.output<typeof fieldOptions>,
): Promise<Written> {
  const points = pointsFile
    ? await task.timed('read', () => about(pointsFile, () => readPoints(pointsFile)))
    : new Float32Array();
  const shape = grid ?? [points.length / 3];
  const header = npyHeader('<f4', shape);
  const bytes = shape.reduce((product, n) => product * n, Float32Array.BYTES_PER_ELEMENT);
  await about(job.output, () => makeFolderFor(job));
  await checkRoom(job.output, header.length + bytes);

  const mesh = await task.open(job.input);
  const field = await writeWhole<Field & { bounds?: Bounds }>(job.output, header, (streamTo) => {
    const query = { mesh: mesh.id, ...method, streamTo };
    return grid
      ? task.run('windingOnGrid', { ...query, size: grid, bounds, cubic })
      : task.run('windingAtPoints', { ...query, points });
  });

  const places = grid ? `${grid.map(count).join(' × ')} cells` : counted(shape[0], ['point']);
  const rows: Row[] = [
    [method.signedDistance ? 'Signed distances' : 'Winding numbers', `${places}, ${size(bytes)}`],
  ];
  if (field.bounds) rows.push(['Bounds', `${point(field.bounds.min)} to ${point(field.bounds.max)}`]);
  const how = field.exact ? 'exact' : 'far parts approximated (--exact forbids that)';
  rows.push(['Method', `${how}, in ${counted(field.chunks, ['chunk'])}`]);
  return { fields: { shape, bounds: field.bounds, chunks: field.chunks, exact: field.exact }, rows };
}

function winding(inputs: string[], options: Options, command: Command): Promise<void> {
  if (!options.points && !options.grid) throw new Error('winding needs --points or --grid');
  const method = checkOptions({ options: fieldOptions }, givenOptions(command, fieldOptions), flagOf);
  const writing = {
    ...options,
    inputs,
    extensions: ['npy'],
    alsoRead: options.points ? [options.points] : [],
  };
  return Session.run(command, fields, (session) =>
    writeEach(session, writing, (task, job) => writeField(task, job, options, method)),
  );
}

export function addWinding(program: Command): void {
  const command = program
    .command('winding')
    .description('Compute generalized winding numbers: 1 inside, 0 outside.')
    .argument('<in...>', INPUTS)
    .addOption(
      new Option('--points <file>', 'At the rows of an (n, 3) .npy array.').conflicts([
        'grid',
        'bounds',
        'cubic',
      ]),
    )
    .option('--grid <n|nx,ny,nz>', 'At the centres of the cells of a grid.', gridSize)
    .option(
      '--bounds <x0,y0,z0,x1,y1,z1>',
      "The grid's box. By default, the mesh's, grown by 5% a side.",
      gridBounds,
    )
    .option('--cubic', 'Grow that box about its centre until the cells are cubes.');
  addOutputOptions(addOptions(command, fieldOptions), 'The .npy array to write.').action(winding);
}
