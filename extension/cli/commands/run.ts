import path from 'node:path';
import type { Command } from 'commander';
import * as z from 'zod';
import { applySteps, makeReady, readRecipe } from '../../engine/steps';
import { parseInlineStep } from '../../protocol/command-line';
import { WRITABLE_EXTENSIONS } from '../../protocol/formats';
import type { Recipe } from '../../protocol/recipe';
import { definitionOf, parseStep } from '../../protocol/steps';
import { jsonOf } from '../../protocol/table/figures';
import { findingFields, withVerdict } from '../../protocol/verdict';
import { addOutputOptions, INPUTS, type OutputOptions } from '../common-options';
import { about } from '../errors';
import { verdictRow } from '../findings';
import { describeFiles, meshFields, writeEach } from '../jobs';
import { Session } from '../session';
import type { Row } from '../terminal/text';
import { describeOutcome } from './step';

interface Options extends OutputOptions {
  step?: string[];
}

/** Beside `steps` and `after` stand the steps' own fields, as their commands give them. The last step's win. */
function fieldsOf({ steps }: Recipe) {
  const results = steps.map(({ operation }) => definitionOf(operation).result);
  const each = z.object(
    Object.fromEntries(results.map((result, index) => [index, result.extend(meshFields.shape)])),
  );
  const own = results.reduce((shape, result) => ({ ...shape, ...result.shape }), {});
  return meshFields.extend({ ...own, steps: each, after: findingFields });
}

async function run(paths: string[], { step: inline, ...output }: Options, command: Command): Promise<void> {
  const [recipeFile, inputs] = inline ? [undefined, paths] : [paths[0], paths.slice(1)];
  if (inputs.length === 0) throw new Error('run needs a recipe or --step, and then the meshes');
  const inlineSteps = (inline ?? []).map((text) =>
    about(`--step '${text}'`, async () => parseStep(parseInlineStep(text))),
  );
  const recipe: Recipe = recipeFile
    ? await about(recipeFile, () => readRecipe(recipeFile))
    : { version: 1, steps: await Promise.all(inlineSteps) };

  await Session.run(command, fieldsOf(recipe), async (session) => {
    const folder = path.dirname(recipeFile ?? '.');
    const steps = await Promise.all(recipe.steps.map((step) => makeReady(step, { folder })));
    const assumeUnit = session.options.assumeUnit ?? recipe.assumeUnit;
    const writing = {
      ...output,
      inputs,
      extensions: WRITABLE_EXTENSIONS,
      alsoRead: steps.flatMap(({ files }) => files),
    };

    await writeEach(session, writing, async (task, job) => {
      task.foresee([...steps.map(({ operation }) => operation), 'inspect']);
      const applied = await applySteps(task, steps, job, { assumeUnit });
      const { files, triangles, after } = applied;
      for (const warning of applied.warnings) task.warnings.add(warning);
      const each = applied.steps.map(({ source, outcome }, index) => {
        const { operation } = steps[index];
        const { title, result } = definitionOf(operation);
        const unit = source.unit ?? assumeUnit ?? null;
        const rows: Row[] = [
          [`Step ${index + 1}`, title, 'bold'],
          ...describeOutcome(operation, { ...source, unit }, outcome),
        ];
        return { fields: { operation, ...jsonOf(result, outcome), triangles: outcome.mesh.triangles }, rows };
      });
      const { operation: _, ...own } = Object.assign({}, ...each.map(({ fields }) => fields)) as Record<
        string,
        unknown
      >;
      return {
        fields: {
          files,
          ...own,
          triangles,
          steps: each.map(({ fields }) => fields),
          after: after && withVerdict(after),
        },
        rows: [
          ...each.flatMap(({ rows }) => rows),
          ...(after ? [verdictRow(after)] : []),
          ...describeFiles(files),
        ],
      };
    });
  });
}

export function addRun(program: Command): void {
  const command = program
    .command('run')
    .description('Run the steps of a recipe, and save the result as the panel does.')
    .usage('[options] <recipe> <in...>')
    .argument('<in...>', `The recipe, unless --step is given. ${INPUTS}`)
    .option(
      '--step <step>',
      "In place of a recipe, a step such as 'simplify triangles=300'. Repeat it for more.",
      (text: string, earlier: string[] = []) => [...earlier, text],
    );
  addOutputOptions(command).action(run);
}
