import assert from 'node:assert/strict';

import type { OptionsOf } from '../../extension/protocol/operations';
import { distanceTo } from '../references/distance';
import { cellCentre, referenceWinding } from '../references/winding';
import { describeAgreement, describeOnBackends, triples } from '../support/engine';
import { cube, keepFaces, merge, type Shape, torus } from '../support/shapes';
import { assertClose, type Point } from '../support/vectors';
import { boxShape, turned } from './solids';

const ring = turned(torus(48, 24), [1, 2, 3], 0.5);
const mean = (values: number[]) => values.reduce((sum, value) => sum + value) / values.length;

function signedDistances(shape: Shape, points: Point[]) {
  const winding = referenceWinding(shape, points);
  return points.map(distanceTo(shape)).map((distance, i) => (winding[i] > 0.5 ? -distance : distance));
}

describeOnBackends('sample', ({ run, load }) => {
  const sample = async (shape: Shape, options: OptionsOf<'sample'>, memoryLimit?: number) =>
    run('sample', { mesh: await load(shape), ...options }, { memoryLimit });

  it('spreads points by area, within faces too, and gives their normals', async () => {
    const { surface, surfaceNormal, near } = await sample(boxShape({ low: [0, 0, 0], size: [1, 2, 4] }), {
      surface: 28_000,
    });
    const [points, normals] = [surface, surfaceNormal].map(triples);
    const facing = (axis: number, way: number) => points.filter((_, i) => normals[i][axis] === way);
    assertClose(
      [0, 1, 2].map((axis) => facing(axis, 1).length),
      [8000, 4000, 2000],
      250,
    );
    assert.ok(facing(0, 1).every(([x]) => x === 1) && facing(2, -1).every(([, , z]) => z === 0));
    assertClose(mean(facing(0, 1).map(([, y, z]) => Number(y < 0.5 && z < 2))), 1 / 8, 0.012);
    assert.equal(near, undefined);
  });

  it('moves near points by Gaussian noise', async () => {
    const plate = boxShape({ low: [0, 0, 0], size: [1000, 1000, 100] });
    const { near } = await sample(
      keepFaces(plate, (_, face) => face < 2),
      { near: 40_000, sigma: 0.5 },
    );
    const moment = (power: number) => mean(triples(near).map(([, , z]) => (z / 0.5) ** power));
    assertClose([moment(1), moment(2), moment(4) / 3], [0, 1, 1], 0.04);
  });

  it('gives true distances, negative inside', async () => {
    const made = await sample(ring, { near: 150, uniform: 150, sigma: '2%' });
    assertClose(made.nearDistance, signedDistances(ring, triples(made.near)), 1e-6);
    assertClose(made.uniformDistance, signedDistances(ring, triples(made.uniform)), 1e-6);
  });

  it('fills the box of a grid, or a cube', async () => {
    const slab = boxShape({ low: [0, 0, 0], size: [2, 1, 1] });
    assertClose((await sample(slab, { uniform: 20_000 })).uniformInside, 1 / 1.1 ** 3, 0.01);
    const { uniformInside, bounds } = await sample(slab, { uniform: 20_000, cubic: true });
    assertClose([uniformInside, ...bounds.min], [2 / 2.2 ** 3, -0.1, -0.6, -0.6], 0.01);
  });

  it('depends on the seed, and not on the other counts or on chunks', async () => {
    const { near } = await sample(cube(), { near: 30_000, seed: 7 });
    assert.deepEqual((await sample(cube(), { near: 30_000, surface: 5, seed: 7 }, 2 ** 18)).near, near);
    assert.deepEqual((await sample(cube(), { near: 10, seed: 7 })).near, near.subarray(0, 30));
    assert.notDeepEqual((await sample(cube(), { near: 10, seed: 8 })).near, near.subarray(0, 30));
  });

  it('warns where distances mislead, and measures to the solid when asked', async () => {
    const nested = merge(cube([0, 0, 0], 4), cube([1, 1, 1], 2));
    assert.match((await sample(nested, { uniform: 10 })).warnings.join(), /buried faces/);
    const solid = await sample(nested, { uniform: 200, toSolid: true });
    assertClose(solid.uniformDistance, signedDistances(cube([0, 0, 0], 4), triples(solid.uniform)), 1e-6);
    assert.match(
      (
        await sample(
          keepFaces(cube(), (_, face) => face > 0),
          { near: 10 },
        )
      ).warnings.join(),
      /is open/,
    );
  });

  it('refuses a point cloud, and too many points', async () => {
    await assert.rejects(sample({ ...cube(), faces: [] }, {}), /point cloud/);
    await assert.rejects(
      sample(cube(), { surface: 1e9 }),
      /surface must be a whole number from 1 to 50000000/,
    );
  });

  it('has a grid of cubic cells to go with it, whose distances are true in every cell', async () => {
    const size: Point = [9, 7, 6];
    const { bounds, layer } = await run('windingOnGrid', {
      mesh: await load(ring),
      size,
      cubic: true,
      signedDistance: true,
    });
    const [x, y, z] = size.map((cells, axis) => (bounds.max[axis] - bounds.min[axis]) / cells);
    assertClose([y, z], [x, x], 1e-12);
    const centres = Array.from(layer.values, (_, cell) => cellCentre(bounds, size, cell));
    assertClose(layer.values, signedDistances(ring, centres), 1e-6);
  });
});

describeAgreement('sample', (...both) => {
  it('is the same in every bit', async () => {
    const arrays = [];
    for (const { run, load } of both) {
      const made = await run('sample', { mesh: await load(ring), seed: 3 });
      arrays.push(Object.values(made).filter((value) => value instanceof Float32Array));
    }
    assert.equal(arrays[0].length, 6);
    assert.deepEqual(arrays[1], arrays[0]);
  });
});
