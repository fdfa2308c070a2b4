import type { Command } from 'commander';
import * as z from 'zod';
import { findInputs } from '../../engine/outputs';
import { countOf, cracksAmongHoles, defectsOf, KINDS, partCount } from '../../protocol/findings';
import { countHelpers } from '../../protocol/helper-parts';
import { type MeshInfo, sidesOf } from '../../protocol/mesh';
import { DEFECT_KINDS, type Inspection } from '../../protocol/operations/inspect';
import { checkOptions } from '../../protocol/table/check';
import { flagOf } from '../../protocol/table/fields';
import { formatMeasure } from '../../protocol/units';
import { findingFields, verdictOf, withVerdict } from '../../protocol/verdict';
import { INPUTS } from '../common-options';
import { verdictRow } from '../findings';
import { type Entry, entryOf, reportPage } from '../html-report';
import { addOptions, givenOptions } from '../options';
import { checkExtension, checkOutput, writeBytes } from '../output-file';
import { type Report, Session } from '../session';
import type { Task } from '../task';
import { count, point, type Row } from '../terminal/text';

const COUNTS = [
  ...DEFECT_KINDS,
  'boundaryEdges',
  'triangles',
  'vertices',
  'edges',
  'components',
  'cavities',
  'overlappingObjects',
] as const;
type Count = (typeof COUNTS)[number];

const [SOUND, FLAWED] = ['sound', 'with defects'];

function describe(found: Inspection, listed: MeshInfo): Row[] {
  const { bboxMin, bboxMax, volume, unit, crackTolerance } = found;
  const { level, text } = verdictOf(found);
  const box: Row[] = [
    [
      'Size',
      sidesOf({ min: bboxMin, max: bboxMax })
        .map((side) => formatMeasure(side, 1, unit))
        .join(' × '),
    ],
    ['Bounds', `${point(bboxMin)} to ${point(bboxMax)}`],
  ];
  if (level === 'empty') return [['Verdict', text], ['Points', count(listed.vertices)], ...box];

  const defects = defectsOf(found).map((kind): Row => {
    const cracks = cracksAmongHoles(found);
    const remark =
      kind === 'roundingCracks'
        ? `, which welding within ${formatMeasure(crackTolerance ?? 0, 1, unit)} closes`
        : kind === 'holes' && cracks
          ? ` (${cracks})`
          : '';
    return [KINDS[kind].title, count(countOf(found, kind)) + remark, 'yellow'];
  });
  const overlaps: Row[] =
    found.overlappingObjects > 0
      ? [['Overlaps', `${count(found.overlappingObjects)} objects; the volume counts what they share twice`]]
      : [];
  const helpers: Row[] = listed.helpers ? [['Left out', countHelpers(listed.helpers).join(', ')]] : [];
  return [
    ...(defects.length === 0 ? [verdictRow(found)] : defects),
    ['Triangles', count(found.triangles)],
    [
      'Vertices',
      count(found.vertices) +
        (listed.vertices === found.vertices
          ? ''
          : `, from the ${count(listed.vertices)} that the file lists`),
    ],
    ['Edges', count(found.edges) + (found.closed ? '' : `, ${count(found.boundaryEdges)} of them open`)],
    ['Parts', count(partCount(found))],
    ...overlaps,
    ...helpers,
    ...box,
    ['Area', formatMeasure(found.area, 2, unit)],
    ['Volume', volume === null ? 'none: the surface is open or misoriented' : formatMeasure(volume, 3, unit)],
  ];
}

const options = z.strictObject({
  failOn: z.array(z.enum(COUNTS)).default([]).describe('Exit 1 if one of these counts is above zero.'),
});

async function inspectFile(
  task: Task,
  file: string,
  failOn: Count[],
  entries?: Map<string, Entry>,
): Promise<Report> {
  const mesh = await task.open(file);
  const { inspection } = await task.run('inspect', { mesh: mesh.id });
  const fields = withVerdict(inspection);
  const failed = failOn.filter((field) => inspection[field] > 0);
  const gate: Row[] = failed.length > 0 ? [['Fails on', failed.join(', '), 'red']] : [];
  const rows = describe(inspection, mesh);
  entries?.set(file, { ...(await entryOf(task, mesh.id, inspection, rows)), failsOn: failed });
  return {
    title: file,
    fields,
    rows: [...gate, ...rows],
    failed: failed.length > 0,
    countsAs: inspection.triangles === 0 ? 'without faces' : fields.sound ? SOUND : FLAWED,
  };
}

function inspect(paths: string[], { report }: { report?: string }, command: Command): Promise<void> {
  const { failOn } = checkOptions({ options }, givenOptions(command, options), flagOf);
  return Session.run(command, findingFields, async (session) => {
    if (report !== undefined) {
      checkExtension(report, ['html']);
      await checkOutput({ output: report, makeFolder: false });
    }
    const entries = report === undefined ? undefined : new Map<string, Entry>();
    const inputs = await findInputs(paths, session.signal);
    const items = inputs.map(({ file }) => ({
      file,
      answer: (task: Task) => inspectFile(task, file, failOn, entries),
    }));
    await session.answerAll(items, {
      matters: failOn.length > 0 || !!entries,
      kinds: [SOUND, FLAWED],
      failedAs: 'not read',
    });
    if (!entries) return;
    const listed = inputs.map(({ file }) => {
      const entry = entries.get(file);
      const gates = (entry?.failsOn ?? []).map((field) => `Fails on ${field}`);
      return { file, entry, complaints: [...gates, ...(session.complaints.get(file) ?? [])] };
    });
    await writeBytes(report!, Buffer.from(reportPage(listed)));
  });
}

export function addInspect(program: Command): void {
  const command = program
    .command('inspect')
    .description('Count, measure, and find defects.')
    .argument('<in...>', INPUTS);
  addOptions(command, options)
    .option('--report <file>', 'Also write one HTML file, with pictures of each mesh and its defects.')
    .action(inspect);
}
