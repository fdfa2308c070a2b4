import { Option } from 'commander';
import type { MeshInfo } from '../protocol/mesh';
import { defectsOf, introducedDefects } from '../protocol/findings';
import type { Task } from './task';

export const noCheckOption = (): Option =>
  new Option('--no-check', 'do not look for defects that this introduces');

/** Warns of the defects that `result` has more of than `source`. */
export async function warnOfNewDefects(task: Task, source: MeshInfo, result: MeshInfo): Promise<void> {
  const inspect = async ({ id }: MeshInfo) =>
    (await task.compute('inspect', { mesh: id }, 'check')).inspection;
  const after = await inspect(result);
  if (defectsOf(after).length === 0) return; // which spares inspecting the source, often much the larger
  const introduced = introducedDefects(await inspect(source), after);
  if (introduced.length > 0) task.warnings.add(`The result has ${introduced.join(', ')}.`);
}
