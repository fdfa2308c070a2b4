// What CAD programs write: flat faces, creases, and seams whose two sides differ in the last digits.
import assert from 'node:assert/strict';

import { twoWayDistance } from '../references/distance';
import { surfaceKind } from '../references/surface-kind';
import { describeOnBackends } from '../support/engine';
import { casePath, modelPath } from '../support/files';
import { cube, keepFaces, moved, type Shape, sphere } from '../support/shapes';
import { length, type Point, scale, seededRandom, subtract } from '../support/vectors';
import { cracked } from './flawed';

const lumpy = moved(sphere(4), (p) => scale(p, 1 + 0.03 * Math.sin(9 * p[0]) * Math.cos(7 * p[1] + p[2])));
const movesOf = (before: Shape, after: Shape) =>
  after.points.map((point, v) => length(subtract(point, before.points[v])));

describeOnBackends('a mesh with rounding cracks', ({ run, load, open, shapeOf }) => {
  const CHANGES = [
    ['enhance', {}],
    ['simplify', { ratio: 0.3 }],
    ['simplify', { ratio: 0.3, method: 'shortest-edge' }],
    ['simplify', { maxError: 0.01 }],
  ] as const;

  for (const [name, options] of CHANGES) {
    const change = async (mesh: number) => shapeOf((await run(name, { mesh, ...options })).mesh.id);

    it(`is not torn by ${name} ${JSON.stringify(options)}, and keeps its real hole`, async () => {
      for (const shape of [lumpy, keepFaces(lumpy, ([[, , z]]) => z < 0.9)]) {
        const result = await change(await load(cracked(shape, 1e-7)));
        assert.deepEqual(surfaceKind(result), surfaceKind(shape));
        const { max } = twoWayDistance(shape, result, 300);
        assert.ok(max > 1e-3 && max < ('maxError' in options ? 0.01 : 0.2), `moved by ${max}`);
      }
    });

    it(`is closed after ${name} ${JSON.stringify(options)}, if it is featuretype.STL`, async function () {
      const result = await change(await open(modelPath(this, 'featuretype.STL')));
      assert.equal((await run('inspect', { mesh: await load(result) })).inspection.holes, 0);
    });
  }

  it('is left as it is where nothing is asked for', async () => {
    const shape = cracked(cube(), 1e-7);
    const mesh = await load(shape);
    assert.deepEqual(await shapeOf((await run('simplify', { mesh, ratio: 1 })).mesh.id), shape);
    assert.deepEqual(await shapeOf((await run('simplify', { mesh, maxError: 1e-9 })).mesh.id), shape);
    assert.deepEqual(await shapeOf((await run('enhance', { mesh, boost: 0 })).mesh.id), shape);
  });
});

describeOnBackends('enhance, on designed shapes', ({ run, load, open, shapeOf }) => {
  async function enhanced(mesh: number, boost?: number) {
    const { mesh: result, warnings } = await run('enhance', { mesh, boost });
    const before = await shapeOf(mesh);
    return { before, moves: movesOf(before, await shapeOf(result.id)), said: warnings.join(' ') };
  }

  for (const name of ['plate-drilled.stl', 'tapered-wall.stl', 'featuretype.STL']) {
    it(`keeps the shape of ${name}, and says why`, async function () {
      const mesh = await open(name.endsWith('STL') ? modelPath(this, name) : casePath(`faults/${name}`));
      for (const boost of [undefined, -1]) {
        const { moves, said } = await enhanced(mesh, boost);
        assert.ok(Math.max(...moves) < 0.005, `moved by ${Math.max(...moves)}`);
        assert.match(
          said,
          /^Flat faces and creases stay as they are, and they make up (9\d|100)%[^%]*sculptures\.$/,
        );
      }
    });
  }

  it('keeps the flat base of a scan, and still works on the rest', async () => {
    const standing = moved(lumpy, ([x, y, z]) => [x, y, Math.max(z, -0.5)]);
    const { before, moves } = await enhanced(await load(standing));
    const where = (wanted: (z: number) => boolean) => moves.filter((_, v) => wanted(before.points[v][2]));
    assert.equal(Math.max(...where((z) => z === -0.5)), 0);
    assert.ok(Math.max(...where((z) => z > 0)) > 0.02);
  });

  it('keeps a crease between two curved faces', async () => {
    const lens = moved(sphere(4), ([x, y, z]): Point => [x, y, 0.4 * z * Math.abs(z)]);
    const { before, moves } = await enhanced(await load(lens), -1);
    assert.equal(Math.max(...moves.filter((_, v) => before.points[v][2] === 0)), 0);
    assert.ok(Math.max(...moves) > 0.005);
  });

  it('takes no noise for a crease or a flat face', async () => {
    const random = seededRandom(1);
    for (const noise of [0.01, 0.05, 0.15]) {
      const { moves } = await enhanced(
        await load(moved(sphere(5), (p) => scale(p, 1 + noise * random()))),
        -1,
      );
      assert.ok(moves.filter((move) => move === 0).length < 0.002 * moves.length, `noise of ${noise}`);
    }
  });

  it('says when a mesh is too coarse, and nothing of a fine one', async () => {
    const egg = (levels: number) => moved(sphere(levels), ([x, y, z]) => [2 * x, y, z]);
    assert.match((await enhanced(await load(egg(3)))).said, /^The mesh is too coarse for this filter/);
    assert.equal((await enhanced(await load(egg(5)))).said, '');
  });
});
