import assert from 'node:assert/strict';
import { join } from 'node:path';

import { FORMATS, WRITABLE_FORMATS } from '../../extension/protocol/formats';
import { verdictOf } from '../../extension/protocol/verdict';
import { on } from '../support/engine';
import { cube, merge, moved, quadCube } from '../support/shapes';
import { add } from '../support/vectors';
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

describe('the inspection of a mesh as it would be written', () => {
  const distant = moved(merge(quadCube(), quadCube([1 + 1e-8, 0, 0])), (point) => add(point, [4e6, 0.1, 0]));
  const shapes = { nearCubes, distant, cube: cube(), quads: merge(quadCube(), quadCube([1 + 1e-9, 0, 0])) };

  for (const [name, shape] of Object.entries(shapes)) {
    it(`is that of each file, for ${name}`, async () => {
      const mesh = await load(shape);
      const { inspection: own } = await run('inspect', { mesh });
      for (const unit of [null, 'inch']) {
        const { inspections } = await run('inspectAs', { mesh, formats: WRITABLE_FORMATS, unit });
        for (const format of WRITABLE_FORMATS.filter((one) => FORMATS[one].holds.pointClouds !== 'only')) {
          const path = join(folderWith(), `mesh.${format}`);
          const { inspection } = await run('save', { mesh, path, unit, keepSize: true, inspect: true });
          assert.deepEqual({ ...(inspections[format] ?? own), unit }, { ...inspection, unit }, format);
        }
        assert.equal(inspections.glb?.nonManifoldEdges > 0, name !== 'cube');
      }
    });
  }
});
