import type { Command } from 'commander';
import type { DistanceSummary } from '../../protocol/operations/compare';
import { formatMeasure } from '../../protocol/units';
import type { CommonOptions } from '../arguments';
import { distance } from '../mesh-command';
import { answerOnce } from '../session';
import { percent } from '../terminal/text';

function summary({ rms, mean, max }: DistanceSummary, unit: string | null): string {
  const length = (x: number) => formatMeasure(x, 1, unit);
  return `RMS ${length(rms)}, mean ${length(mean)}, largest ${length(max)}`;
}

function compare(a: string, b: string, options: CommonOptions): Promise<void> {
  return answerOnce(options, a, async (task) => {
    const [mesh, other] = [await task.open(a), await task.open(b)];
    const { rms, mean, max, aToB, bToA, volumeIoU } = await task.compute('compare', {
      mesh: mesh.id,
      other: other.id,
    });
    return {
      title: `${a} ↔ ${b}`,
      fields: { other: b, rms, mean, max, aToB, bToA, volumeIoU },
      rows: [
        ['RMS distance', distance(rms, mesh)],
        ['Mean distance', distance(mean, mesh)],
        ['Hausdorff distance', distance(max, mesh)],
        ['First to second', summary(aToB, mesh.unit)],
        ['Second to first', summary(bToA, mesh.unit)],
        [
          'Shared volume',
          volumeIoU === null ? 'neither encloses any' : `${percent(volumeIoU)} of their union`,
        ],
      ],
    };
  });
}

export function addCompare(program: Command): void {
  program
    .command('compare')
    .description('measure the distance between two surfaces, and the volume that they share')
    .argument('<a>', 'a mesh')
    .argument('<b>', 'another')
    .action(compare);
}
