import { basename, join } from 'node:path';

import { applySteps, makeReady } from '../../../extension/engine/steps';
import type { Step } from '../../../extension/protocol/steps';
import { judge } from '../../judges';
import { engine, on } from '../../support/engine';
import type { Shape } from '../../support/shapes';
import { folderWith } from '../support';

/** Runs steps as a recipe does. `outcome` is the last one's. */
export async function rewritten(input: string, steps: Step[], name = basename(input)) {
  const output = join(folderWith(), name);
  const ready = await Promise.all(steps.map((step) => makeReady(step, { folder: '.' })));
  const applied = await applySteps(engine, ready, { input, output, makeFolder: false, exists: false }, {});
  return { ...applied, input, output, outcome: applied.steps.at(-1)?.outcome as Record<string, never> };
}

/** For each input and its output, the paths in the document at which they differ. */
export const differencesOf = (test: Mocha.Context, pairs: { input: string; output: string }[]): string[][] =>
  judge(test, 'gltf_differences.py', ...pairs.flatMap(({ input, output }) => [input, output]));

/** The values of vertices and faces. An attribute that came or went has a shorter path than these. */
export const GEOMETRY =
  /^\/meshes\/\d+\/primitives\/\d+\/((attributes|targets\/\d+)\/\w+\/(values|count|min|max)|indices|mode|extensions\/KHR_draco_mesh_compression\/)/;

export async function distanceBetween(a: Shape, b: Shape) {
  const cpu = on('cpu');
  const [mesh, other] = [await cpu.load(a), await cpu.load(b)];
  const { rms, max } = await cpu.run('compare', { mesh, other });
  for (const id of [mesh, other]) engine.release(id);
  return { rms, max };
}
