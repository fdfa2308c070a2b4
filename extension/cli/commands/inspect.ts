import { type Command, InvalidArgumentError } from 'commander';
import { findMeshFiles } from '../../engine/mesh-files';
import type { Inspection } from '../../protocol/operations/inspect';
import type { CommonOptions } from '../arguments';
import { ExitCode, FileError } from '../errors';
import { DEFECT_FIELDS, DEFECTS } from '../inspection';
import { Session } from '../session';
import { count, measure, paint, point, type Row } from '../terminal/text';

const COUNTS = [...DEFECT_FIELDS, 'triangles', 'vertices', 'edges', 'components'] as const;
type Count = (typeof COUNTS)[number];

function countFields(text: string, earlier: Count[] = []): Count[] {
  const named = text.split(',').map((name) => {
    const field = COUNTS.find((known) => known === name.trim());
    if (!field) throw new InvalidArgumentError(`'${name}' is not a count. Choose from ${COUNTS.join(', ')}.`);
    return field;
  });
  return [...earlier, ...named];
}

function describe(found: Inspection, failed: Count[]): Row[] {
  const { bboxMin, bboxMax, volume } = found;
  const unit = (power: string) => (found.unit ? ` ${found.unit}${power}` : '');
  const sides = bboxMax.map((high, axis) => measure(high - bboxMin[axis])).join(' × ');
  const box: Row[] = [
    ['Size', sides + unit('')],
    ['Bounds', `${point(bboxMin)} to ${point(bboxMax)}`],
  ];
  if (found.triangles === 0) return [['Triangles', 'none: a point cloud'], ...box];

  const defects = DEFECT_FIELDS.filter((field) => found[field] > 0).map((field): Row => [
    DEFECTS[field],
    count(found[field]),
    failed.includes(field) ? 'red' : 'yellow',
  ]);
  return [
    ...(defects.length > 0 ? defects : [['Verdict', 'watertight, with no defects', 'green'] as Row]),
    ['Triangles', count(found.triangles)],
    ['Vertices', count(found.vertices)],
    ['Edges', count(found.edges)],
    ['Parts', count(found.components)],
    ...box,
    ['Area', measure(found.area) + unit('²')],
    ['Volume', volume === null ? 'none: the surface is open or misoriented' : measure(volume) + unit('³')],
  ];
}

async function inspect(session: Session, paths: string[], failOn: Count[] = []): Promise<void> {
  const files = await findMeshFiles(paths, session.signal);
  if (files.length === 0) throw new FileError(paths.join(', '), 'holds no mesh files.');
  const tally = { sound: 0, flawed: 0 };
  for (const file of files) {
    await session.answer(file, async (task) => {
      const { inspection } = await task.compute('inspect', { mesh: (await task.open(file)).id });
      tally[DEFECT_FIELDS.some((field) => inspection[field] > 0) ? 'flawed' : 'sound']++;
      const failed = failOn.filter((field) => inspection[field] > 0);
      const rows = describe(inspection, failed);
      if (failed.length > 0) {
        process.exitCode ??= ExitCode.found; // a file that cannot be read outranks this
        rows.unshift(['Fails on', failed.join(', '), 'red']);
      }
      return { title: file, fields: inspection, rows };
    });
  }
  if (files.length === 1) return;
  const unread = files.length - tally.sound - tally.flawed;
  const summary = `${count(files.length)} files: ${count(tally.sound)} sound, ${count(tally.flawed)} with defects`;
  session.tell(paint('bold', unread > 0 ? `${summary}, ${count(unread)} not read` : summary));
}

export function addInspect(program: Command): void {
  program
    .command('inspect')
    .description('count, measure, and find defects')
    .argument('<path...>', 'meshes, or folders to search for them')
    .option(
      '--fail-on <field,...>',
      'exit 1 if one of these counts is above zero, such as holes',
      countFields,
    )
    .action((paths: string[], options: CommonOptions & { failOn?: Count[] }) =>
      Session.run(options, (session) => inspect(session, paths, options.failOn)),
    );
}
