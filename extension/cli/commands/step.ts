// The command of any step: `meshlens NAME IN... -o OUT`, made from its definition alone.
import path from 'node:path';
import type { Command } from 'commander';
import type { Job } from '../../engine/outputs';
import { makeReady, type ReadyStep, runStep, warnOfNewDefects } from '../../engine/steps';
import { introducedDefects } from '../../protocol/findings';
import { WRITABLE_EXTENSIONS } from '../../protocol/formats';
import type { MeshInfo } from '../../protocol/mesh';
import {
  asksRealSize,
  definitionOf,
  endsSolid,
  parseStep,
  type StepName,
  unitForSaving,
  warnOfLyingDown,
  writtenOptionsOf,
} from '../../protocol/steps';
import { fieldsOf, flagOf } from '../../protocol/table/fields';
import { figuresOf, formatShare, jsonOf } from '../../protocol/table/figures';
import { findingFields, withVerdict } from '../../protocol/verdict';
import { addOutputOptions, INPUTS, type OutputOptions } from '../common-options';
import { changeRows, fromTo, verdictRow } from '../findings';
import { describeFiles, meshFields, saveMesh, writeEach, type Written } from '../jobs';
import { addOptions, commaList, givenOptions, helpOf, numberOrText } from '../options';
import { Session } from '../session';
import type { Task } from '../task';
import { count, type Row } from '../terminal/text';

/** What a step did, in rows. */
export function describeOutcome(name: StepName, source: MeshInfo, outcome: { mesh: MeshInfo }): Row[] {
  const { result, tell } = definitionOf(name);
  const [before, after] = [source.triangles, outcome.mesh.triangles];
  const triangles =
    before === after ? count(after) : `${fromTo(before, after)} (${formatShare(after / before)})`;
  return [
    ...(tell?.(outcome) ?? []).map((text, index): Row => [index === 0 ? 'Done' : '', text]),
    source.faces > 0 ? ['Triangles', triangles] : ['Points', count(outcome.mesh.vertices)],
    ...figuresOf(result, outcome, source),
  ];
}

async function rewrite(task: Task, job: Job, step: ReadyStep, check: boolean): Promise<Written> {
  const { mends, result } = definitionOf(step.operation);
  const source = await task.open(job.input);
  const inspection = (wanted = false) => (wanted ? ['inspect' as const] : []);
  task.foresee([...inspection(mends), step.operation, ...inspection(check)]);
  const before = mends && (await task.run('inspect', { mesh: source.id })).inspection;
  const outcome = await runStep(task, step, { mesh: source.id, assumeUnit: task.assumeUnit });
  // A step that mends scales nothing here, so a solid that is sound in floats needs no second look.
  const keepSound = endsSolid([step]) && 'precision' in outcome && outcome.precision === 'double';
  const size = asksRealSize(step.options) && { keepSize: true, unit: unitForSaving([step.options], null) };
  const {
    files,
    triangles,
    inspection: after,
  } = await saveMesh(task, job, outcome.mesh, {
    inspect: check,
    keepSound,
    ...size,
  });
  for (const warning of warnOfLyingDown([step.options], outcome.mesh, job.output)) task.warnings.add(warning);
  const spoilt =
    before && after && 'changed' in outcome && !outcome.changed && introducedDefects(before, after);
  if (spoilt && spoilt.length > 0) {
    task.warnings.add(
      `Rounding for this format gave it ${spoilt.join(', ')}. Use solidify, which allows for that.`,
    );
  }
  const inspectSource = () => task.runAs('check', 'inspect', { mesh: source.id });
  if (!before) for (const warning of await warnOfNewDefects(after, inspectSource)) task.warnings.add(warning);
  return {
    fields: {
      files,
      triangles,
      ...jsonOf(result, outcome),
      ...(before && { before: withVerdict(before) }),
      after: after && withVerdict(after),
    },
    rows: [
      ...(step.other ? [['With', path.basename(step.other)] as Row] : []),
      ...describeOutcome(step.operation, source, { ...outcome, mesh: { ...outcome.mesh, triangles } }),
      ...(before && after ? changeRows(before, after) : []),
      ...(after ? [verdictRow(after)] : []),
      ...describeFiles(files),
    ],
  };
}

export function stepFields(name: StepName) {
  const { result, mends } = definitionOf(name);
  return meshFields.extend({
    ...result.shape,
    ...(mends && { before: findingFields }),
    after: findingFields,
  });
}

/** The options that are flags. A second mesh is the last of the files. */
function flagsOf(name: StepName) {
  const options = writtenOptionsOf(name);
  return 'other' in options.shape ? options.omit({ other: true }) : options;
}

const wordsOf = (name: StepName) => fieldsOf(definitionOf(name)).filter(({ positional }) => positional);

/** The step once for each level of detail: `--ratio 0.5,0.25` is two steps. */
function levelsOf(name: StepName, written: Record<string, unknown>): object[] {
  const option = definitionOf(name).levels?.find((each) => typeof written[each] === 'string');
  if (!option) return [written];
  return commaList(written[option] as string).map((value) => ({ ...written, [option]: numberOrText(value) }));
}

export async function runStepCommand(name: StepName, command: Command): Promise<void> {
  const { check = true, ...output } = command.opts<OutputOptions & { check?: boolean }>();
  const words = wordsOf(name).map((field) => field.name);
  const inputs = command.args.slice(words.length);
  const written: Record<string, unknown> = {
    operation: name,
    ...givenOptions(command, flagsOf(name)),
    ...Object.fromEntries(words.map((word, index) => [word, command.args[index]])),
  };
  if (definitionOf(name).inputs.includes('other')) {
    if (inputs.length < 2) throw new Error(`${name} needs two meshes`);
    written.other = inputs.pop();
  }
  const steps = levelsOf(name, written).map((level) =>
    parseStep(level, (option) => (words.includes(option) ? option : flagOf(option))),
  );

  await Session.run(command, stepFields(steps[0].operation), async (session) => {
    const ready = await Promise.all(steps.map((step) => makeReady(step, { folder: '.' })));
    const levels = definitionOf(name).levels && steps.length;
    const writing = { ...output, inputs, extensions: WRITABLE_EXTENSIONS, alsoRead: ready[0].files, levels };
    await writeEach(session, writing, (task, job) => rewrite(task, job, ready[(job.level ?? 1) - 1], check));
  });
}

export function addStep(program: Command, name: StepName, output?: string): Command {
  const { summary, inputs, mends, levels } = definitionOf(name);
  const command = program.command(name).description(summary);
  for (const word of wordsOf(name)) command.argument(`<${word.name}>`, helpOf(word));
  command.argument('<in...>', inputs.includes('other') ? `${INPUTS} The last is the second mesh.` : INPUTS);
  addOutputOptions(addOptions(command, flagsOf(name)), output);
  for (const option of command.options.filter((each) => levels?.includes(each.attributeName())))
    option.description += ' Several, with commas between, write levels of detail: put {level} in the output.';
  if (!mends) command.option('--no-check', 'Do not inspect the file that is written.');
  return command.action(() => runStepCommand(name, command));
}
