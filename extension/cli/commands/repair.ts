import type { Command } from 'commander';
import type { OutputOptions } from '../arguments';
import { DEFECT_FIELDS, DEFECTS } from '../inspection';
import { inOutCommand, rewriteMesh } from '../mesh-command';
import { count, type Row } from '../terminal/text';

function repair(input: string, options: OutputOptions): Promise<void> {
  return rewriteMesh(input, options, async (task, source) => {
    const { inspection: before } = await task.compute('inspect', { mesh: source.id });
    const { mesh } = await task.compute('repair', { mesh: source.id });
    const { inspection: after } = await task.compute('inspect', { mesh: mesh.id });

    const change = (from: number, to: number) => `${count(from)} → ${count(to)}`;
    const defects = DEFECT_FIELDS.filter((field) => before[field] + after[field] > 0).map((field): Row => [
      DEFECTS[field],
      change(before[field], after[field]),
      after[field] > 0 ? 'yellow' : 'green',
    ]);
    const rows: Row[] = defects.length > 0 ? defects : [['Defects', 'none to repair', 'green']];
    rows.push(['Triangles', change(before.triangles, after.triangles)]);
    return { mesh, fields: { before, after }, rows };
  });
}

export function addRepair(program: Command): void {
  inOutCommand(program, 'repair')
    .description('weld cracks, drop bad faces, orient, and fill holes')
    .action(repair);
}
