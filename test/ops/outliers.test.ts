// A stray vertex, a wide ground or a huge cutter costs the rest of a mesh none of its precision.
import assert from 'node:assert/strict';

import { distanceTo, twoWayDistance } from '../references/distance';
import { besideStray, onGround, withStray } from '../support/crowded-shapes';
import { describeOnBackends } from '../support/engine';
import { cube, keepFaces, moved, type Shape, sphere, torus } from '../support/shapes';
import { tilted } from '../support/slivers';
import { add, assertClose, length, type Point, scale, subtract } from '../support/vectors';
import { loadWith, painted } from './attributes';
import { sheet } from './sheets';
import { assertSoundByReference, inFloats, soundInspection, volumeOf } from './solids';

const isNear = (corners: Point[]) => corners.every((corner) => length(corner) < 100);
const nearPart = (shape: Shape) => keepFaces(shape, isNear);
const farFaces = (shape: Shape) => {
  const { points, faces } = keepFaces(shape, (corners) => !isNear(corners));
  return faces.map((face) => face.map((vertex) => points[vertex].join()).sort()).sort();
};

const OUTLIERS: [string, (shape: Shape) => Shape][] = [
  ['a vertex at 1e4', (shape) => withStray(shape, 1e4)],
  ['a vertex at 1e9', (shape) => withStray(shape, 1e9)],
  ['a vertex at 1e30', (shape) => withStray(shape, 1e30)],
  ['a slanting ground', (shape) => tilted(onGround(shape, 1e6))],
];

/** All above y = 0.11, as far as `reach`. */
const halfSpace = (reach: number) =>
  inFloats(moved(cube(), ([x, y, z]) => [(2.2 * x - 1) * reach, y ? reach : 0.11, (2.1 * z - 1.1) * reach]));

describeOnBackends('beside outliers', (bound) => {
  const { run, load, shapeOf } = bound;

  for (const [name, withOutlier] of OUTLIERS) {
    it(`a largest error is held and reported beside ${name}, whose faces stay`, async () => {
      const shape = inFloats(withOutlier(torus(60, 30)));
      const { mesh, error } = await run('simplify', {
        mesh: await load(shape, Float32Array),
        maxError: 0.01,
      });
      const after = await shapeOf(mesh.id);
      const { max } = twoWayDistance(nearPart(shape), nearPart(after), 1000);
      assert.ok(after.faces.length < shape.faces.length / 3, `${after.faces.length} triangles`);
      assert.ok(
        max <= 0.01 && error.max <= 0.01 && error.max > 0.9 * max,
        `${max}, reported as ${error.max}`,
      );
      assert.deepEqual(farFaces(after), farFaces(shape));
    });

    it(`a dent is all the distance there is beside ${name}`, async () => {
      const ring = torus(24, 12);
      const dented = { ...ring, points: ring.points.with(144, scale(ring.points[144], 0.999)) };
      const [mesh, other] = await Promise.all(
        [ring, dented].map((shape) => load(withOutlier(shape), Float32Array)),
      );
      const { max, warnings } = await run('compare', { mesh, other });
      assertClose(max, length(subtract(ring.points[144], dented.points[144])), 1e-6);
      assert.match(warnings.join(), /most of the area/);
    });
  }

  it('a border that runs out to a stray vertex has not moved', async () => {
    const flat = sheet(20);
    const shape = { ...flat, points: flat.points.with(0, [-1e9, -0.7e9, 0]) };
    const mesh = await loadWith(bound, shape, {
      attributes: [painted(shape, 'uv', 'corner', ([x, y]) => [Math.max(x, 0), Math.max(y, 0)])],
    });
    const result = await run('simplify', { mesh: mesh.id, maxError: 1e-3 });
    assert.ok(result.mesh.triangles < 40 && result.error.max <= 1e-3, JSON.stringify(result.error));
  });

  it('a cutter that stands for a half-space cuts alike at any size', async () => {
    // The second has no more corners than the cutter, so neither is an outlier to the other.
    for (const part of [torus(16, 8), tilted(cube())].map(inFloats)) {
      const cutBy = async (reach: number) => {
        const [mesh, other] = [await load(part, Float32Array), await load(halfSpace(reach), Float32Array)];
        return shapeOf((await run('boolean', { mesh, other, kind: 'difference' })).mesh.id);
      };
      const [toPart, volume] = [distanceTo(part), volumeOf(await cutBy(10))];
      for (const reach of [1e4, 1e6, 1e9]) {
        const result = await cutBy(reach);
        assertSoundByReference(result);
        assertClose(volumeOf(result), volume, 1e-6);
        for (const point of result.points)
          assert.ok(toPart(point) < 1e-6 || Math.abs(point[1] - 0.11) < 1e-6, `${point}`);
      }
    }
  });

  it('cutting, hollowing and offsetting drop a stray vertex first, and say so', async () => {
    const mesh = await load(withStray(sphere(3), 1e9), Float32Array);
    const whole = volumeOf(sphere(3));
    const results = [
      [await run('cut', { mesh, plane: 'x=0', keep: 'below' }), whole / 2],
      [await run('hollow', { mesh, wall: 0.3, cellSize: 0.1 }), whole * (1 - 0.7 ** 3)],
      [await run('offset', { mesh, distance: 0.3, cellSize: 0.1 }), whole * 1.3 ** 3],
    ] as const;
    for (const [result, volume] of results) {
      assertClose((await soundInspection(bound, result.mesh.id)).volume / volume, 1, 0.02);
      assert.match(result.warnings.join(), /Stray vertices/);
    }
  });

  it('the thickness that a sheet was given is the one reported', async () => {
    const shape = besideStray(
      moved(sheet(2), (point) => add(point, [0, 0, 1])),
      1e9,
    );
    const { mesh, thickness } = await run('solidify', { mesh: await load(shape) });
    const heights = (await shapeOf(mesh.id)).points.filter(([x]) => x >= 0).map(([, , z]) => z);
    assertClose(Math.max(...heights) - Math.min(...heights), thickness, 1e-6);
  });
});
