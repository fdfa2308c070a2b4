import { type Command, Option } from 'commander';
import type { SimplifyMethod } from '../../protocol/operations/simplify';
import { choice, distanceArgument, isPositiveInteger, numberThat, type OutputOptions } from '../arguments';
import { distance, inOutCommand, rewriteMesh } from '../mesh-command';
import { noCheckOption, warnOfNewDefects } from '../new-defects';
import { count, percent, type Row } from '../terminal/text';

interface Options extends OutputOptions {
  triangles?: number;
  ratio?: number;
  maxError?: number;
  method: SimplifyMethod;
  check: boolean;
}

function targetOf({ triangles, ratio, maxError }: Options) {
  if (triangles !== undefined) return { triangles };
  if (ratio !== undefined) return { ratio };
  if (maxError !== undefined) return { maxError };
  throw new Error('simplify needs --triangles, --ratio or --max-error');
}

function simplify(input: string, options: Options): Promise<void> {
  const target = targetOf(options);
  return rewriteMesh(input, options, async (task, source) => {
    const params = { mesh: source.id, method: options.method, ...target };
    const { mesh, reachedTarget, error } = await task.compute('simplify', params);
    if (options.check) await warnOfNewDefects(task, source, mesh);
    const share = percent(mesh.triangles / source.triangles);
    const rows: Row[] = [
      ['Triangles', `${count(source.triangles)} → ${count(mesh.triangles)} (${share})`],
      ['RMS error', distance(error.rms, source)],
      ['Largest error', distance(error.max, source)],
    ];
    if (!reachedTarget) rows.unshift(['Target', 'not reached', 'yellow']);
    return { mesh, fields: { reachedTarget, error }, rows };
  });
}

export function addSimplify(program: Command): void {
  const ratio = numberThat((r) => r > 0 && r <= 1, 'a number above 0 and at most 1, such as 0.25');
  const triangles = numberThat(isPositiveInteger, 'a whole number above 0. For a share, use --ratio');
  inOutCommand(program, 'simplify')
    .description('reduce the number of triangles, and measure the error')
    .addOption(
      new Option('--triangles <n>', 'down to this many')
        .argParser(triangles)
        .conflicts(['ratio', 'maxError']),
    )
    .addOption(new Option('--ratio <r>', 'down to this share of them').argParser(ratio).conflicts('maxError'))
    .option(
      '--max-error <distance>',
      "as far as the surface stays this near, in the file's units",
      distanceArgument,
    )
    .addOption(choice('--method <method>', 'which edges collapse first', ['quadric', 'shortest-edge']))
    .addOption(noCheckOption())
    .action(simplify);
}
