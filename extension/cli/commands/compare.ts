import type { Command } from 'commander';
import type { DistanceSummary } from '../../protocol/operations/compare';
import type { CommonOptions } from '../arguments';
import { distance } from '../mesh-command';
import { answerOnce } from '../session';
import { measure, percent } from '../terminal/text';

const summary = ({ rms, mean, max }: DistanceSummary) =>
  `RMS ${measure(rms)}, mean ${measure(mean)}, largest ${measure(max)}`;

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
        ['First to second', summary(aToB)],
        ['Second to first', summary(bToA)],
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
