import assert from 'node:assert/strict';
import { join } from 'node:path';

import { verdictOf } from '../../extension/protocol/verdict';
import { on } from '../support/engine';
import { cube, merge } from '../support/shapes';
import { folderWith } from './support';

const { run, load, open } = on('cpu');
const nearCubes = merge(cube([0, 0, 0]), cube([1 + 1e-9, 0, 0]));

describe('the inspection of a file as it was written', () => {
  for (const extension of ['stl', 'glb', 'gltf', 'obj', 'ply', 'off', '3mf']) {
    it(`is that of the ${extension} file when it is opened`, async () => {
      const path = join(folderWith(), `cubes.${extension}`);
      const { inspection } = await run('save', { mesh: await load(nearCubes), path, inspect: true });
      assert.deepEqual(inspection, (await run('inspect', { mesh: await open(path) })).inspection);
      const inFloats = /stl|gl/.test(extension);
      assert.equal(inspection.nonManifoldEdges > 0, inFloats);
      assert.equal(verdictOf(inspection).level, inFloats ? 'unsound' : 'sound');
    });
  }
});
