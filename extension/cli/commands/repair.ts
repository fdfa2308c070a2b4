import { type Command, Option } from 'commander';
import type { MeshInfo } from '../../protocol/mesh';
import { DEFECT_KINDS } from '../../protocol/operations/inspect';
import type { RepairOptions } from '../../protocol/operations/repair';
import { countOf, KINDS } from '../../protocol/findings';
import { describeStep, REPAIR_STEPS } from '../../protocol/repair-words';
import { formatMeasure } from '../../protocol/units';
import { verdictOf } from '../../protocol/verdict';
import { distanceArgument, listOf, numberThat, type OutputOptions, positiveInteger } from '../arguments';
import { type Change, inOutCommand, rewriteMesh } from '../mesh-command';
import type { Task } from '../task';
import { count, type Row } from '../terminal/text';

interface Options extends OutputOptions, RepairOptions {
  rebuild?: number;
}

async function mend(task: Task, source: MeshInfo, options: Options): Promise<Change> {
  const { skip = [], weldTolerance, maxHoleEdges, debrisSize } = options;
  const result = await task.compute('repair', {
    mesh: source.id,
    skip,
    weldTolerance,
    maxHoleEdges,
    debrisSize,
  });
  const { mesh, changed, steps } = result;
  const done = REPAIR_STEPS.filter((step) => steps[step] > 0).map((step) => describeStep(step, steps[step]));
  return {
    mesh,
    fields: { changed, steps, weldTolerance: result.weldTolerance },
    rows: changed ? done.map((text, i) => [i === 0 ? 'Done' : '', text]) : [['Done', 'Nothing was changed']],
  };
}

async function rebuild(task: Task, source: MeshInfo, resolution: number): Promise<Change> {
  const { mesh, cellSize, chunks } = await task.compute('rebuild', { mesh: source.id, resolution });
  const text = `Rebuilt as a solid, in cells of ${formatMeasure(cellSize, 1, source.unit)}`;
  return { mesh, fields: { cellSize, chunks }, rows: [['Done', text]] };
}

function repair(input: string, options: Options): Promise<void> {
  return rewriteMesh(input, options, async (task, source) => {
    const { inspection: before } = await task.compute('inspect', { mesh: source.id });
    const { mesh, fields, rows } = await (options.rebuild
      ? rebuild(task, source, options.rebuild)
      : mend(task, source, options));
    const { inspection: after } = await task.compute('inspect', { mesh: mesh.id });

    const change = (from: number, to: number) => `${count(from)} → ${count(to)}`;
    for (const kind of DEFECT_KINDS) {
      const [from, to] = [countOf(before, kind), countOf(after, kind)];
      if (from + to > 0) rows.push([KINDS[kind].title, change(from, to), to > 0 ? 'yellow' : 'green']);
    }
    rows.push(['Triangles', change(before.triangles, after.triangles)]);
    const { level, text } = verdictOf(after);
    const hint: Row[] =
      level === 'unsound' && !options.rebuild ? [['Next', '--rebuild 256 makes a solid of it']] : [];
    rows.push(...(level === 'sound' ? [['Verdict', text, 'green'] as Row] : hint));
    return { mesh, fields: { ...fields, before, after }, rows };
  });
}

export function addRepair(program: Command): void {
  const share = numberThat((s) => s >= 0 && s <= 1, 'a number from 0 to 1');
  const cells = numberThat(
    (n) => Number.isInteger(n) && n >= 8 && n <= 2048,
    'a whole number from 8 to 2048',
  );
  inOutCommand(program, 'repair')
    .description('weld cracks, drop bad faces, orient, and fill holes; or rebuild as a solid')
    .option(
      '--skip <step,...>',
      `leave out some of ${REPAIR_STEPS.join(', ')}`,
      listOf(REPAIR_STEPS, 'a step'),
    )
    .option(
      '--weld-tolerance <distance>',
      'weld open edges this near (default: rounding cracks only)',
      distanceArgument,
    )
    .option('--max-hole-edges <n>', 'leave larger holes open', positiveInteger)
    .option(
      '--debris-size <share>',
      'drop parts less than this share of the mesh across (default: 0.01)',
      share,
    )
    .addOption(
      new Option(
        '--rebuild <cells>',
        'instead, rebuild as a solid, with this many cells along the longest side',
      )
        .argParser(cells)
        .conflicts(['skip', 'weldTolerance', 'maxHoleEdges', 'debrisSize']),
    )
    .action(repair);
}
