import type { Command } from 'commander';
import { findMeshFiles } from '../../engine/mesh-files';
import { type MeshInfo, sidesOf } from '../../protocol/mesh';
import { DEFECT_KINDS, type Inspection } from '../../protocol/operations/inspect';
import { countOf, defectsOf, KINDS, partCount } from '../../protocol/findings';
import { formatMeasure } from '../../protocol/units';
import { verdictOf } from '../../protocol/verdict';
import { type CommonOptions, listOf } from '../arguments';
import { ExitCode, FileError } from '../errors';
import { Session } from '../session';
import { count, paint, point, type Row } from '../terminal/text';

const COUNTS = [
  ...DEFECT_KINDS,
  'boundaryEdges',
  'triangles',
  'vertices',
  'edges',
  'components',
  'cavities',
] as const;
type Count = (typeof COUNTS)[number];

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
  if (level === 'empty') return [['Verdict', text], ...box];

  const defects = defectsOf(found).map((kind): Row => {
    const remedy =
      kind === 'roundingCracks'
        ? `, which welding within ${formatMeasure(crackTolerance ?? 0, 1, unit)} closes`
        : '';
    return [KINDS[kind].title, count(countOf(found, kind)) + remedy, 'yellow'];
  });
  return [
    ...(level === 'sound' ? [['Verdict', text, 'green'] as Row] : defects),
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
    ...box,
    ['Area', formatMeasure(found.area, 2, unit)],
    ['Volume', volume === null ? 'none: the surface is open or misoriented' : formatMeasure(volume, 3, unit)],
  ];
}

async function inspect(session: Session, paths: string[], failOn: Count[] = []): Promise<void> {
  const files = await findMeshFiles(paths, session.signal);
  if (files.length === 0) throw new FileError(paths.join(', '), 'holds no mesh files.');
  const tally = { sound: 0, flawed: 0, clouds: 0 };
  for (const file of files) {
    await session.answer(file, async (task) => {
      const mesh = await task.open(file);
      const { inspection } = await task.compute('inspect', { mesh: mesh.id });
      tally[inspection.triangles === 0 ? 'clouds' : defectsOf(inspection).length > 0 ? 'flawed' : 'sound']++;
      const rows = describe(inspection, mesh);
      const failed = failOn.filter((field) => inspection[field] > 0);
      if (failed.length > 0) {
        process.exitCode ??= ExitCode.found; // a file that cannot be read outranks this
        rows.unshift(['Fails on', failed.join(', '), 'red']);
      }
      return { title: file, fields: { ...inspection, verdict: verdictOf(inspection).text }, rows };
    });
  }
  if (files.length === 1) return;
  const parts = [`${count(tally.sound)} sound`, `${count(tally.flawed)} with defects`];
  if (tally.clouds > 0) parts.push(`${count(tally.clouds)} without faces`);
  const unread = files.length - tally.sound - tally.flawed - tally.clouds;
  if (unread > 0) parts.push(`${count(unread)} not read`);
  session.tell(paint('bold', `${count(files.length)} files: ${parts.join(', ')}`));
}

export function addInspect(program: Command): void {
  program
    .command('inspect')
    .description('count, measure, and find defects')
    .argument('<path...>', 'meshes, or folders to search for them')
    .option(
      '--fail-on <field,...>',
      'exit 1 if one of these counts is above zero, such as holes',
      listOf(COUNTS, 'a count'),
    )
    .action((paths: string[], options: CommonOptions & { failOn?: Count[] }) =>
      Session.run(options, (session) => inspect(session, paths, options.failOn)),
    );
}
