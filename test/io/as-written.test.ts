import assert from 'node:assert/strict';
import { join } from 'node:path';

import { WRITABLE_FORMATS } from '../../extension/protocol/formats';
import { verdictOf } from '../../extension/protocol/verdict';
import { on } from '../support/engine';
import { cube, merge, moved, quadCube } from '../support/shapes';
import { add } from '../support/vectors';
import { folderWith, open as read, save } from './support';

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
        for (const format of WRITABLE_FORMATS.filter((one) => one !== 'npy')) {
          const path = join(folderWith(), `mesh.${format}`);
          const { inspection } = await run('save', { mesh, path, unit, keepSize: true, inspect: true });
          assert.deepEqual({ ...(inspections[format] ?? own), unit }, { ...inspection, unit }, format);
        }
        assert.equal(inspections.glb?.nonManifoldEdges > 0, name !== 'cube');
      }
    });
  }
});

describe('the objects of a 3MF file', () => {
  it('are each closed, where the parts are closed alone or together', async () => {
    // A cube in two halves, a whole one that touches it, and one with a part missing.
    const { points, faces } = merge(cube(), cube([1, 0, 0]), cube([5, 0, 0]));
    const faceParts = [0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, ...Array(12).fill(2), 3, 3, 3, 4, 4, 4];
    const data = {
      positions: new Float32Array(points.flat()),
      corners: new Uint32Array(faces.slice(0, faceParts.length).flat()),
      parts: ['top', 'bottom', 'whole', 'left', 'right'],
      faceParts: new Uint32Array(faceParts),
    };
    const path = join(folderWith(), 'parts.3mf');
    assert.match((await save(data, path)).warnings.join(), /closed only together became one/);
    const written = await read(path);
    assert.deepEqual(written.parts, ['top', 'whole', 'left', 'right']);
    assert.equal(written.faceParts.filter((part) => part === 0).length, 12);
  });
});
