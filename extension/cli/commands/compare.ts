import type { Command } from 'commander';
import { findInputs, type Input } from '../../engine/outputs';
import { OPERATIONS, type OptionsOf } from '../../protocol/operations';
import type { DistanceSummary } from '../../protocol/operations/compare';
import { checkOptions } from '../../protocol/table/check';
import { flagOf } from '../../protocol/table/fields';
import { figuresOf, formatShare, jsonOf } from '../../protocol/table/figures';
import { formatMeasure, unitNamed } from '../../protocol/units';
import { FileError } from '../errors';
import { addOptions, givenOptions } from '../options';
import { type Item, type Report, Session } from '../session';
import type { Task } from '../task';

const definition = OPERATIONS.compare;

function summary({ rms, mean, max }: DistanceSummary, unit: string | null): string {
  const length = (x: number) => formatMeasure(x, 1, unit);
  return `RMS ${length(rms)}, mean ${length(mean)}, largest ${length(max)}`;
}

async function comparePair(task: Task, a: string, b: string, options: OptionsOf<'compare'>): Promise<Report> {
  const [mesh, other] = [await task.open(a), await task.open(b)];
  const outcome = await task.run('compare', { ...options, mesh: mesh.id, other: other.id });
  const { aToB, bToA, volumeIoU, converted } = outcome;
  const [from, to] = [converted?.from, converted?.to].map((unit = '') => unitNamed(unit)?.symbol);
  return {
    title: `${a} ↔ ${b}`,
    fields: { other: b, ...jsonOf(definition.result, outcome) },
    rows: [
      ...(converted ? [['Units', `the second was converted from ${from} to ${to}`] as [string, string]] : []),
      ...figuresOf(definition.result, outcome, mesh),
      ['First to second', summary(aToB, mesh.unit)],
      ['Second to first', summary(bToA, mesh.unit)],
      [
        'Shared volume',
        volumeIoU === null ? 'neither encloses any' : `${formatShare(volumeIoU)} of their union`,
      ],
    ],
  };
}

const failing = (file: string, cause: string): Item => ({
  file,
  answer: () => Promise.reject(new FileError(file, cause)),
});

/** Two folders are paired by path, whatever the formats. A file without a partner fails, on either side. */
function pairUp(firsts: Input[], seconds: Input[], compare: (a: string, b: string) => Item): Item[] {
  if (!seconds[0].found) return firsts.map(({ file }) => compare(file, seconds[0].file));
  const partners = new Map<string, string[]>();
  for (const { key, file } of seconds) partners.set(key, [...(partners.get(key) ?? []), file]);
  const paired = firsts.map(({ key, file }) => {
    const [partner, rival] = partners.get(key) ?? [];
    if (rival) return failing(file, `could be compared with ${partner} or with ${rival}.`);
    return partner ? compare(file, partner) : failing(file, 'has no file of its name in the second folder.');
  });
  const keys = new Set(firsts.map(({ key }) => key));
  const left = firsts.some(({ found }) => found) ? seconds.filter(({ key }) => !keys.has(key)) : [];
  return [
    ...paired,
    ...left.map(({ file }) => failing(file, 'has no file of its name in the first folder.')),
  ];
}

function compare(paths: string[], _options: object, command: Command): Promise<void> {
  if (paths.length < 2) throw new Error('compare needs two meshes, or two folders');
  const options = checkOptions(definition, givenOptions(command, definition.options), flagOf);
  return Session.run(command, definition.result, async (session) => {
    const [firsts, seconds] = await Promise.all(
      [paths.slice(0, -1), paths.slice(-1)].map((side) => findInputs(side, session.signal)),
    );
    const item = (a: string, b: string): Item => ({
      file: a,
      answer: (task) => comparePair(task, a, b, options),
    });
    await session.answerAll(pairUp(firsts, seconds, item), { matters: false });
  });
}

export function addCompare(program: Command): void {
  const command = program
    .command('compare')
    .description(definition.summary)
    .usage('[options] <a...> <b>')
    .argument('<a...>', 'Meshes or folders. The last is what the others are compared with.');
  addOptions(command, definition.options).action(compare);
}
