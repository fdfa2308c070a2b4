import assert from 'node:assert/strict';
import { join } from 'node:path';

import type { Params } from '../../extension/protocol/operations';
import { engine } from '../support/engine';
import { casePath } from '../support/files';
import { assertClose } from '../support/vectors';
import { folderWith, open } from './support';

const [INCH, MILLIMETRES, PLATE] = ['cube-1-inch.3mf', 'cube-25.4-mm.3mf', 'plate.stl'];
const widthOf = (positions: ArrayLike<number>) => {
  const xs = Array.from(positions).filter((_, at) => at % 3 === 0);
  return Math.max(...xs) - Math.min(...xs);
};

async function saved(name: string, extension: string, options: Partial<Params<'save'>> = {}) {
  const { mesh } = await engine.run('open', { path: casePath(`faults/${name}`) });
  const path = join(folderWith(), `saved.${extension}`);
  const { warnings } = await engine.run('save', { mesh: mesh.id, path, ...options });
  const { positions, unit } = await open(path);
  const scale = widthOf(positions) / (mesh.bounds.max[0] - mesh.bounds.min[0]);
  return { scale, unit, said: warnings.join(' ') };
}

describe('the size of a saved mesh', () => {
  const kept: [string, string, string | null, number, string | null][] = [
    [MILLIMETRES, 'glb', null, 0.001, 'meter'],
    [INCH, 'gltf', 'millimeter', 0.0254, 'meter'],
    [PLATE, 'glb', 'millimeter', 0.001, 'meter'],
    [PLATE, '3mf', 'inch', 1, 'inch'],
    [INCH, '3mf', 'meter', 1, 'inch'],
    [INCH, 'stl', null, 25.4, null],
    [MILLIMETRES, 'stl', 'inch', 1, null],
  ];
  for (const [name, extension, unit, scale, written] of kept) {
    it(`is kept for ${name} as ${extension}, assuming ${unit ?? 'no unit'}`, async () => {
      const file = await saved(name, extension, { unit, keepSize: true });
      assertClose([file.scale / scale], [1], 1e-6);
      assert.equal(file.unit, written);
      assert.match(file.said, scale === 1 ? /^$/ : /^[^.]*converted from \w+ to keep its size\.$/);
    });
  }

  const unscaled: [string, string, Partial<Params<'save'>>, RegExp][] = [
    [
      MILLIMETRES,
      'glb',
      {},
      /^glTF is in metres .* millimetres, so it opens 1,000 times too large\. Transform converts units\.$/,
    ],
    [INCH, 'glb', {}, /39\.37 times too large/],
    [PLATE, 'glb', { unit: 'centimeter' }, /100 times too large/],
    [PLATE, 'glb', { keepSize: true }, /has no unit, so it opens \d+ m long/],
    [
      INCH,
      'stl',
      {},
      /^Slicers read STL in millimetres .* 25\.4 times too small\. Transform converts units\.$/,
    ],
    [PLATE, 'stl', { unit: 'inch', keepSize: true }, /25\.4 times too small/],
    [INCH, 'obj', { keepSize: true }, /^OBJ cannot hold the mesh's unit \(inch\)\.$/],
    [PLATE, 'ply', { unit: 'inch', keepSize: true }, /^$/],
  ];
  for (const [name, extension, options, warning] of unscaled) {
    it(`keeps the coordinates of ${name} as ${extension} with ${JSON.stringify(options)}`, async () => {
      const file = await saved(name, extension, options);
      assertClose([file.scale], [1], 1e-6);
      assert.match(file.said, warning);
    });
  }
});
