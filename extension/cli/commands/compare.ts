import type { Command } from 'commander';
import { findInputs, type Input } from '../../engine/outputs';
import { OPERATIONS, type Result } from '../../protocol/operations';
import { checkOptions } from '../../protocol/table/check';
import { flagOf } from '../../protocol/table/fields';
import { jsonOf } from '../../protocol/table/figures';
import { comparisonRows, summaryOf } from '../comparison-rows';
import { FileError } from '../errors';
import { addOptions, givenOptions } from '../options';
import { type Item, Session } from '../session';
import { block, count } from '../terminal/text';

const definition = OPERATIONS.compare;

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

function compare(paths: string[], { summary }: { summary?: boolean }, command: Command): Promise<void> {
  if (paths.length < 2) throw new Error('compare needs two meshes, or two folders');
  const options = checkOptions(definition, givenOptions(command, definition.options), flagOf);
  return Session.run(command, definition.result, async (session) => {
    const [firsts, seconds] = await Promise.all(
      [paths.slice(0, -1), paths.slice(-1)].map((side) => findInputs(side, session.signal)),
    );
    const scored: { file: string; comparison: Result<'compare'> }[] = [];
    const item = (a: string, b: string): Item => ({
      file: a,
      async answer(task) {
        const [mesh, other] = [await task.open(a), await task.open(b)];
        const comparison = await task.run('compare', { ...options, mesh: mesh.id, other: other.id });
        scored.push({ file: a, comparison });
        const fields = { other: b, ...jsonOf(definition.result, comparison) };
        return { title: `${a} ↔ ${b}`, fields, rows: comparisonRows(comparison) };
      },
    });
    const items = pairUp(firsts, seconds, item);
    await session.answerAll(items, { matters: false });

    if (!summary && (session.options.json || scored.length < 2)) return;
    const { fields, rows } = summaryOf(scored);
    session.conclude(
      { summary: { pairs: scored.length, unscored: items.length - scored.length, ...fields } },
      block(`Scores of ${count(scored.length)} of ${count(items.length)} pairs`, rows),
    );
  });
}

export function addCompare(program: Command): void {
  const command = program
    .command('compare')
    .description(definition.summary)
    .usage('[options] <a...> <b>')
    .argument('<a...>', 'Meshes, point clouds or folders. The last is B, what the others are compared with.');
  addOptions(command, definition.options)
    .option('--summary', "End the JSON with each score's mean, median and worst, as the text does.")
    .action(compare);
}
