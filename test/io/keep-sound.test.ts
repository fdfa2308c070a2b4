import assert from 'node:assert/strict';
import { join } from 'node:path';

import { applySteps, makeReady } from '../../extension/engine/steps';
import { endsSolid, type Step } from '../../extension/protocol/steps';
import { verdictOf } from '../../extension/protocol/verdict';
import { engine, on } from '../support/engine';
import { publicPath } from '../support/files';
import { cube, merge, objText } from '../support/shapes';
import { folderWith } from './support';

const { run, open } = on('cpu');
const SOLIDIFY: Step = { operation: 'solidify' };
const levelOf = async (path: string) =>
  verdictOf((await run('inspect', { mesh: await open(path) })).inspection).level;

async function applied(input: string, steps: Step[], extension: string) {
  const output = join(folderWith(), `out.${extension}`);
  const ready = await Promise.all(steps.map((step) => makeReady(step, { folder: '.' })));
  const { warnings } = await applySteps(engine, ready, { input, output, makeFolder: false }, {});
  return { level: await levelOf(output), mended: /mended once more/.test(warnings.join()) };
}

describe('a solid that is saved', () => {
  const nearCubes = () =>
    join(folderWith({ 'near.obj': objText(merge(cube(), cube([1 + 1e-9, 0, 0]))) }), 'near.obj');

  it('is mended for floats if it was sound only in doubles, and otherwise left', async () => {
    assert.deepEqual(await applied(nearCubes(), [SOLIDIFY], 'stl'), { level: 'sound', mended: true });
    assert.deepEqual(await applied(nearCubes(), [SOLIDIFY], 'glb'), { level: 'sound', mended: true });
    assert.deepEqual(await applied(nearCubes(), [SOLIDIFY], 'obj'), { level: 'sound', mended: false });
    assert.deepEqual(await applied(nearCubes(), [{ operation: 'repair' }], 'stl'), {
      level: 'unsound',
      mended: false,
    });
  });

  it('is judged beforehand as it will be written', async () => {
    const mesh = await open(nearCubes());
    const { inspections } = await run('inspectAs', { mesh, formats: ['stl'], keepSound: true });
    const path = join(folderWith(), 'out.stl');
    assert.deepEqual(
      inspections.stl,
      (await run('save', { mesh, path, keepSound: true, inspect: true })).inspection,
    );
  });

  it('stays sound when it is converted to millimetres, or scaled by a step', async function () {
    const source = publicPath(this, 'dirty/game/wall_scaffold.obj');
    const glb = join(folderWith(), 'source.glb');
    await run('save', { mesh: await open(source), path: glb });
    const scaled: Step[] = [SOLIDIFY, { operation: 'transform', height: '73mm' }];
    assert.deepEqual(await applied(glb, [SOLIDIFY], 'stl'), { level: 'sound', mended: true });
    assert.deepEqual(await applied(source, scaled, 'stl'), { level: 'sound', mended: true });
  });

  it('is no longer one once a later step has reshaped it', () => {
    assert.ok(endsSolid([SOLIDIFY, { operation: 'transform' }, { operation: 'normals' }]));
    assert.ok(!endsSolid([SOLIDIFY, { operation: 'enhance' }]) && !endsSolid([]));
  });
});
