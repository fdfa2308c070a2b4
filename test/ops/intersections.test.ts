import assert from 'node:assert/strict';

import { intersectionsOf } from '../references/intersections';
import { describeOnBackends } from '../support/engine';
import { modelPath } from '../support/files';
import { cube, merge, moved, type Shape, sphere, torus } from '../support/shapes';
import { add, type Point, scale, seededRandom } from '../support/vectors';
import { assertFields, latticeSoup } from './flawed';

describeOnBackends('self-intersections', ({ run, load, open, shapeOf }) => {
  async function assertExact(shape: Shape, name: string, single = false) {
    const expected = intersectionsOf(shape);
    const mesh = await load(shape, single ? Float32Array : Float64Array);
    const { pairs, triangles } = await run('selfIntersections', { mesh });
    assert.equal(pairs, expected.pairs.length, name);
    assert.deepEqual(
      [...triangles],
      [...new Set(expected.pairs.flat())].sort((a, b) => a - b),
      name,
    );
    const { inspection } = await run('inspect', { mesh });
    assertFields(
      inspection,
      { degenerateTriangles: expected.degenerate, duplicateTriangles: expected.duplicate },
      name,
    );
    return pairs;
  }

  it('equals an all-pairs exact reference on small integers', async () => {
    let pairs = 0;
    for (let seed = 0; seed < 150; seed++)
      pairs += await assertExact(latticeSoup(seed), `seed ${seed}`, seed % 2 > 0);
    assert.ok(pairs > 5000);
  });

  it('equals it on nearly coplanar triangles in double precision', async () => {
    for (let seed = 0; seed < 60; seed++) {
      // Rounding alone takes the lattice's points off their lines and planes.
      const tilted = ([x, y, z]: Point): Point => [
        0.1 * x + 0.7,
        0.3 * y - 0.1 * x,
        0.7 * x + y / 3 + z * 1e-15,
      ];
      await assertExact(moved(latticeSoup(seed, 24), tilted), `seed ${seed}`);
    }
  });

  it('equals it on nearly coplanar triangles in single precision', async () => {
    for (let seed = 0; seed < 40; seed++) {
      const tilted = ([x, y, z]: Point) => [0.1 * x, 0.3 * y - 0.1 * x, 0.7 * x + y / 3 + z * 1e-7];
      const shape = moved(latticeSoup(seed, 24), (point) => tilted(point).map(Math.fround) as Point);
      await assertExact(shape, `seed ${seed}`, true);
    }
  });

  it('equals it far from zero, at extreme scales, and where float32 would merge the vertices', async () => {
    for (let seed = 0; seed < 8; seed++) {
      const soup = latticeSoup(seed, 20);
      const placed = (by: number, at: Point) => moved(soup, (point) => add(scale(point, by), at));
      await assertExact(placed(0.01, [512_345.1, 5_412_345.2, 300]), `far ${seed}`);
      await assertExact(placed(1e-120, [0, 0, 0]), `tiny ${seed}`);
      await assertExact(placed(1e120, [0, 0, 0]), `huge ${seed}`);
      await assertExact(merge(placed(1e-9, [0.3, 0.3, 0.3]), cube()), `speck ${seed}`);
    }
  });

  for (const name of ['featuretype.STL', 'CesiumMilkTruck.glb']) {
    it(`equals it on ${name}, where many faces only touch`, async function () {
      assert.ok((await assertExact(await shapeOf(await open(modelPath(this, name))), name)) > 400);
    });
  }

  it('misses no pair where every triangle crosses hundreds', async () => {
    const random = seededRandom(5);
    const blade = (i: number): Shape => {
      const [x, y] = [Math.cos(i / 200), Math.sin(i / 200)];
      const points: Point[] = [
        [x, y, 0],
        [-x, -y, 0],
        [0, 0, 1 + random()],
      ];
      return { points, faces: [[0, 1, 2]] };
    };
    const mesh = await load(merge(...Array.from({ length: 600 }, (_, i) => blade(i))));
    assert.equal((await run('selfIntersections', { mesh })).pairs, (600 * 599) / 2);
  });

  it('finds every triangle that one huge triangle cuts, and none in a smooth surface', async () => {
    const ball = sphere(6);
    const height = ([x, y, z]: Point) => x + y + z - 0.123;
    const cut = ball.faces.filter(
      (face) => new Set(face.map((v) => Math.sign(height(ball.points[v])))).size > 1,
    );
    const points: Point[] = [
      [10.123, -5, -5],
      [-5, 10.123, -5],
      [-5, -5, 10.123],
    ];
    const mesh = await load(merge(ball, { points, faces: [[0, 1, 2]] }));
    assert.equal((await run('selfIntersections', { mesh })).pairs, cut.length);
    assert.equal((await run('selfIntersections', { mesh: await load(torus(90, 40)) })).pairs, 0);
  });

  it('can be cancelled among billions of pairs', async () => {
    const random = seededRandom(1);
    const positions = Float32Array.from({ length: 9 * 200_000 }, random);
    const corners = Uint32Array.from({ length: 3 * 200_000 }, (_, i) => i);
    const mesh = (await run('create', { positions, corners })).mesh.id;
    const controller = new AbortController();
    const options = { signal: controller.signal, onProgress: () => controller.abort() };
    await assert.rejects(run('selfIntersections', { mesh }, options), { kind: 'cancelled' });
  });
});
