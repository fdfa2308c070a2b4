// A stray vertex, a wide ground or a huge cutter costs the rest of a mesh none of its precision.
import assert from 'node:assert/strict';
import { join } from 'node:path';

import { distanceTo, twoWayDistance } from '../references/distance';
import { besideStray, onGround, withStray } from '../support/crowded-shapes';
import { describeOnBackends } from '../support/engine';
import { scratchFolder } from '../support/files';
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
  const { run, load, open, shapeOf } = bound;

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

  it('a line out to a far vertex is not lost within a largest error', async () => {
    const ring = torus(24, 12);
    const shape: Shape = {
      points: [...ring.points, [1e4, 0, 0]],
      faces: [...ring.faces, [0, 0, ring.points.length]],
    };
    assert.ok((await run('simplify', { mesh: await load(shape), maxError: 0.05 })).error.max <= 0.05);
  });

  it('a patch that lies in a slanting ground is no distance from it', async () => {
    const slant = (shape: Shape) => moved(shape, ([x, y, z]) => [x, y, z + x / 2 + y / 4]);
    const other = await load(slant(onGround(torus(24, 12), 2 ** 20)));
    const mesh = await load(slant(moved(sheet(4), (point) => add(point, [0, 0, -1]))));
    assert.ok((await run('compare', { mesh, other, oneWay: true })).max < 1e-6);
  });

  it('percentages are of the rest', async () => {
    const [plain, spiked] = [await load(sphere(3)), await load(withStray(sphere(3), 1e9))];
    const [expected, found] = await Promise.all(
      [plain, spiked].map((mesh) => run('cut', { mesh, plane: 'y=30%' })),
    );
    assertClose([found.at, found.gap], [expected.at, expected.gap], 0.01);
    await assert.rejects(run('cut', { mesh: spiked, plane: 'x=100', keep: 'below' }), /misses it/);
  });

  it('enhancing moves the rest as it would alone', async () => {
    const rough = moved(sphere(4), (p) => scale(p, 1 + 0.01 * Math.sin(30 * p[0]) * Math.sin(30 * p[1])));
    const movesOf = async (shape: Shape) =>
      (await run('enhance', { mesh: await load(shape) })).displacement.values.slice(0, rough.points.length);
    const expected = await movesOf(rough);
    assert.ok(Math.max(...expected) > 1e-3);
    for (const shape of [besideStray(rough, 1e9), onGround(rough, 1e6)])
      assertClose(await movesOf(shape), expected, 0.05 * Math.max(...expected));
  });

  it('remeshing is refused, and measuring warns', async () => {
    const mesh = await load(onGround(torus(24, 12), 1e6));
    await assert.rejects(run('remesh', { mesh, triangles: 500 }), /far beyond all the rest/);
    assert.match((await run('measure', { mesh })).warnings.join(), /most of the area/);
  });

  it('survey coordinates are saved in full, though the first vertex is at zero', async () => {
    const far = moved(torus(24, 12), (point) => add(point, [5e5, 4e6, 100]));
    const shape: Shape = { ...far, points: far.points.with(0, [0, 0, 0]) };
    const toRing = distanceTo(far);
    for (const name of ['a.stl', 'a.glb']) {
      const path = join(scratchFolder(), name);
      await run('save', { mesh: await load(shape), path });
      const points = (await shapeOf(await open(path))).points.filter(([x]) => x > 1e5);
      assert.ok(points.length > 280 && points.every((point) => toRing(point) < 1e-5), name);
    }
  });

  it('a tilted cutter in doubles cuts where its face is', async () => {
    const part = tilted(cube());
    for (const reach of [10, 1e7, 1e9]) {
      const cutter = tilted(
        moved(cube(), ([x, y, z]) => [(2.2 * x - 1) * reach, y ? reach : 0.11, (2.1 * z - 1.1) * reach]),
      );
      const { mesh } = await run('boolean', {
        mesh: await load(part),
        other: await load(cutter),
        kind: 'difference',
      });
      assertClose(volumeOf(await shapeOf(mesh.id)), 0.11, 1e-5);
    }
  });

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

  it('a sheet over a wide ground gets a thickness that suits it, and the ground stays', async () => {
    const shape = tilted(
      onGround(
        moved(sheet(4), (point) => add(point, [0, 0, 9])),
        1e6,
      ),
    );
    const { mesh, thickness } = await run('solidify', { mesh: await load(shape, Float32Array) });
    const { components, area } = await soundInspection(bound, mesh.id);
    assert.ok(thickness < 0.02, `${thickness}`);
    assertClose([components, area / 8e12], [2, 1], 1e-3);
  });
});
