import * as z from 'zod';
import { planJobs } from '../engine/outputs';
import { applySteps, makeReady, type ReadyStep, type StepEngine } from '../engine/steps';
import { at, EngineError } from '../protocol/errors';
import { formatOfName, WRITABLE_EXTENSIONS } from '../protocol/formats';
import type { Params } from '../protocol/operations';
import { definitionOf, parseStep, pathsOf, STEP_NAMES, stepOptionsOf, withPaths } from '../protocol/steps';
import { checkOptions } from '../protocol/table/check';
import { publicOptionsOf } from '../protocol/table/fields';
import { jsonOf } from '../protocol/table/figures';
import { flag } from '../protocol/table/options';
import { either } from '../protocol/words';
import { summaryOf } from './inspect';
import { fileToRead, fileToWrite } from './roots';
import { schemaOf } from './schema';
import { defineTool, meshOptions, pathOption } from './tool';

const stepSchemas = STEP_NAMES.map((name) => {
  const { options, alternatives } = stepOptionsOf(name);
  const step = z.strictObject({ operation: z.literal(name), ...publicOptionsOf({ options }).shape });
  return schemaOf({ options: step, alternatives }, definitionOf(name).summary);
});

async function prepare(written: unknown, roots: string[]): Promise<ReadyStep> {
  const step = parseStep(written);
  const { operation, ...given } = step;
  checkOptions({ options: publicOptionsOf(stepOptionsOf(operation)) }, given);
  const found = new Map<string, string>();
  for (const path of pathsOf(step)) found.set(path, await at(path, () => fileToRead(roots, path)));
  return makeReady(
    withPaths(step, (path) => found.get(path)!),
    { folder: roots[0], sideFileRoots: roots },
  );
}

/** Agents call tools side by side, and two calls must not both find one name free. */
let lastSave: Promise<unknown> = Promise.resolve();

/** The same engine, which looks at the output again just before it saves: the steps may have taken minutes. */
function guarded(engine: StepEngine, check: (file: string) => Promise<unknown>): StepEngine {
  return {
    release: (mesh) => engine.release(mesh),
    run(name, params) {
      if (name !== 'save') return engine.run(name, params);
      const saved = lastSave
        .then(() => check((params as Params<'save'>).path))
        .then(() => engine.run(name, params));
      lastSave = saved.catch(() => undefined);
      return saved;
    },
  };
}

export const runSteps = defineTool({
  title: 'Run Steps on Mesh',
  description: `Change a 3D mesh by steps (${STEP_NAMES.join(', ')}), and WRITE the result to a new file, with any side files beside it. The input is never changed, and an existing file is replaced only if overwrite is set. With no steps it converts the format. Gives each step's figures, and the verdict on the file as written.`,
  options: meshOptions.extend({
    // parseStep checks each step, in better words than a union of schemas would.
    steps: z.array(z.unknown()).meta({
      description: 'They run in order, each on the result of the one before.',
      kind: 'text',
      takes: 'a list such as [{ "operation": "repair" }]',
      items: { anyOf: stepSchemas },
    }),
    output: pathOption(`The file to write (${WRITABLE_EXTENSIONS.join(', ')}). Its folder is made.`),
    overwrite: flag().describe(
      'Replace the output if it exists. Set it only if the user wants that file replaced.',
    ),
  }),
  writes: ({ output, overwrite }) =>
    overwrite ? `Write ${output}, replacing it if it exists` : `Write the new file ${output}`,
  async perform({ path, steps: written, output, overwrite }, call) {
    const { roots, assumeUnit } = call;
    if (!WRITABLE_EXTENSIONS.some((format) => format === formatOfName(output))) {
      throw new EngineError(
        'usage',
        `output must end in ${either(WRITABLE_EXTENSIONS.map((end) => `.${end}`))}`,
      );
    }
    const input = await at(path, () => fileToRead(roots, path));
    const steps: ReadyStep[] = [];
    for (const step of written) steps.push(await at(`step ${steps.length + 1}`, () => prepare(step, roots)));
    const check = (file: string) => fileToWrite(roots, file, overwrite);
    const target = await at(output, () => check(output));
    const [job] = await planJobs([input], target, { alsoRead: steps.flatMap(({ files }) => files) });
    await at(job.output, () => check(job.output)); // With {name} in it, this is another path.

    const reading = { assumeUnit, sideFileRoots: roots };
    const applied = await at(path, () =>
      applySteps(guarded(call, check), steps, { ...job, makeFolder: true }, reading),
    );
    for (const warning of applied.warnings) call.warnings.add(warning);
    const each = applied.steps.map(({ outcome }, index) => {
      const { operation } = steps[index];
      return {
        operation,
        triangles: outcome.mesh.triangles,
        ...jsonOf(definitionOf(operation).result, outcome),
      };
    });
    return {
      fields: { files: applied.files, steps: each, after: applied.after && summaryOf(applied.after) },
    };
  },
});
