import type { Command } from 'commander';
import { findInputs, type Input, type Job, planJobs } from '../../engine/outputs';
import { MAP_EXTENSIONS } from '../../protocol/formats';
import { OPERATIONS, type OptionsOf, type Result } from '../../protocol/operations';
import { checkOptions } from '../../protocol/table/check';
import { flagOf } from '../../protocol/table/fields';
import { jsonOf } from '../../protocol/table/figures';
import { addSkipExisting, type OutputOptions, PATTERN } from '../common-options';
import { comparisonRows, summaryOf } from '../comparison-rows';
import { FileError } from '../errors';
import { saveMesh } from '../jobs';
import { addOptions, givenOptions } from '../options';
import { checkExtension, checkOutput } from '../output-file';
import { type Item, type Report, Session } from '../session';
import type { Task } from '../task';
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

/** Each input's map, by the input. */
async function planMaps(
  inputs: string[],
  seconds: Input[],
  { output, skipExisting }: Partial<OutputOptions>,
  signal: AbortSignal,
) {
  if (output === undefined) return undefined;
  checkExtension(output, MAP_EXTENSIONS);
  const jobs = await planJobs(inputs, output, {
    alsoRead: seconds.map(({ file }) => file),
    skipExisting,
    signal,
  });
  return new Map(jobs.map((job) => [job.input, job]));
}

async function comparePair(task: Task, a: string, b: string, options: OptionsOf<'compare'>, job?: Job) {
  if (job) await checkOutput(job);
  const [mesh, other] = [await task.open(a), await task.open(b)];
  const comparison = await task.run('compare', { ...options, map: !!job, mesh: mesh.id, other: other.id });
  if (job && comparison.mesh) await saveMesh(task, job, comparison.mesh, {});
  const report: Report = {
    title: `${a} ↔ ${b}${job ? ` → ${job.output}` : ''}`,
    fields: { other: b, output: job?.output, ...jsonOf(definition.result, comparison) },
    rows: comparisonRows(comparison),
  };
  return { comparison, report };
}

type OwnOptions = Partial<OutputOptions> & { summary?: boolean };

function compare(paths: string[], { summary, ...output }: OwnOptions, command: Command): Promise<void> {
  if (paths.length < 2) throw new Error('compare needs two meshes, or two folders');
  if (output.skipExisting && output.output === undefined) throw new Error('--skip-existing needs -o');
  const options = checkOptions(definition, givenOptions(command, definition.options), flagOf);
  return Session.run(command, definition.result, async (session) => {
    const sides = [paths.slice(0, -1), paths.slice(-1)];
    const [found, seconds] = await Promise.all(sides.map((side) => findInputs(side, session.signal)));
    const maps = await planMaps(sides[0], seconds, output, session.signal);
    // The plan leaves out the maps of an earlier run.
    const firsts = maps ? found.filter(({ file }) => maps.has(file)) : found;

    const scored: { file: string; comparison: Result<'compare'> }[] = [];
    const item = (a: string, b: string): Item => {
      const job = maps?.get(a);
      const answer = async (task: Task) => {
        const { comparison, report } = await comparePair(task, a, b, options, job);
        scored.push({ file: a, comparison });
        return report;
      };
      return { file: a, answer: output.skipExisting && job?.exists ? undefined : answer };
    };
    const items = pairUp(firsts, seconds, item);
    await session.answerAll(items, { matters: !!maps });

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
  addOptions(command, definition.options).option(
    '-o, --output <file>',
    `A PLY, VTP or VTU file to save A's deviation map in. ${PATTERN}`,
  );
  addSkipExisting(command)
    .option('--summary', "End the JSON with each score's mean, median and worst, as the text does.")
    .action(compare);
}
