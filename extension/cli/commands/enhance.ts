import type { Command } from 'commander';
import { numberThat, type OutputOptions } from '../arguments';
import { distance, inOutCommand, rewriteMesh } from '../mesh-command';
import { noCheckOption, warnOfNewDefects } from '../new-defects';

function enhance(input: string, options: OutputOptions & { boost: number; check: boolean }): Promise<void> {
  const { boost } = options;
  return rewriteMesh(input, options, async (task, source) => {
    const { mesh, displacement } = await task.compute('enhance', { mesh: source.id, boost });
    if (options.check) await warnOfNewDefects(task, source, mesh);
    const maxDisplacement = displacement.values.reduce((most, d) => Math.max(most, Math.abs(d) || 0), 0);
    return {
      mesh,
      fields: { boost, maxDisplacement },
      rows: [
        ['Boost', String(boost)],
        ['Largest move', distance(maxDisplacement, source)],
      ],
    };
  });
}

export function addEnhance(program: Command): void {
  const boost = numberThat((alpha) => alpha >= -1, 'a number of -1 or more');
  inOutCommand(program, 'enhance')
    .description('bring out surface detail by high-boost filtering')
    .option('--boost <alpha>', '0 changes nothing, and down to -1 smooths', boost, 1.5)
    .addOption(noCheckOption())
    .action(enhance);
}
