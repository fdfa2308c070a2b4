import assert from 'node:assert/strict';

import { distanceTo, oneWayDistance } from '../references/distance';
import { type Bound, describeAgreement, describeOnBackends } from '../support/engine';
import { casePath } from '../support/files';
import { cube, keepFaces, merge, moved, reversed, type Shape, sphere, torus } from '../support/shapes';
import { add, assertClose, type Point, scale, seededRandom } from '../support/vectors';
import { sheet } from './sheets';

const pairOf = async ({ load }: Bound, a: Shape, b: Shape) => ({ mesh: await load(a), other: await load(b) });
const compare = async (bound: Bound, a: Shape, b: Shape) => bound.run('compare', await pairOf(bound, a, b));
const shifted = (shape: Shape, by: Point) => moved(shape, (p) => add(p, by));
const grown = (shape: Shape, by: number) => moved(shape, (p) => scale(p, by));

describeOnBackends('compare', (bound) => {
  it('gives the known answers for offset cubes, at any scale and place', async () => {
    // A cube's far face is d away, a strip of each side is up to d away, and its near face is within the other.
    const d = 0.25;
    const core = (1 - 2 * d) ** 2;
    const mean = (d + 2 * d ** 2 + (core * d + 2 * d ** 2 - (8 * d ** 3) / 3)) / 6;
    const squares = (d ** 2 + (4 * d ** 3) / 3 + (core * d ** 2 + (4 * d ** 3) / 3 - 2 * d ** 4)) / 6;
    for (const [size, x] of [
      [1, 0],
      [1e-200, 0],
      [1e200, 0],
      [3, 4e9],
    ]) {
      const result = await compare(bound, cube([x, 0, 0], size), cube([x + d * size, 0, 0], size));
      for (const way of [result, result.aToB, result.bToA]) {
        assertClose(scale([way.rms, way.mean, way.max], 1 / size), [Math.sqrt(squares), mean, d], 1e-4);
      }
      assertClose(result.volumeIoU, 0.6, 0.002);
    }
  });

  it('gives the known answers for offset and for nested spheres', async () => {
    const d = 0.2;
    const lens = ((4 + d) * (2 - d) ** 2) / 16;
    const offset = await compare(bound, sphere(4), shifted(sphere(4), [0, d, 0]));
    assertClose([offset.max, offset.mean, offset.rms], [d, d / 2, d / Math.sqrt(3)], 0.002);
    assertClose(offset.volumeIoU, lens / (2 - lens), 0.003);
    const nested = await compare(bound, sphere(4), grown(sphere(4), 1.1));
    assertClose([nested.max, nested.mean, nested.rms, nested.volumeIoU], [0.1, 0.1, 0.1, 1.1 ** -3], 0.002);
  });

  it('finds no difference between a mesh and itself', async () => {
    const { max, volumeIoU } = await compare(bound, torus(20, 10), torus(20, 10));
    assert.ok(max < 1e-6);
    assert.equal(volumeIoU, 1);
  });

  it('tells the two ways apart, as a plain reference does', async () => {
    const [a, b] = [torus(16, 8), merge(cube([-1, -1, -0.3], 1.5), cube([2, 0, 0], 0.2))];
    const { aToB, bToA, rms, max } = await compare(bound, a, b);
    for (const [way, expected] of [
      [aToB, oneWayDistance(a, b, 10_000)],
      [bToA, oneWayDistance(b, a, 10_000)],
    ]) {
      assertClose([way.rms / expected.rms, way.mean / expected.mean], [1, 1], 0.02);
      // Both are lower bounds, and ours must be the better one.
      assert.ok(way.max >= expected.max - 1e-6 && way.max < 1.02 * expected.max);
    }
    assertClose(
      [rms, max],
      [Math.hypot(aToB.rms, bToA.rms) / Math.SQRT2, Math.max(aToB.max, bToA.max)],
      1e-12,
    );
  });

  it('takes the tip of a needle into its largest distance', async () => {
    const needle: Shape = {
      points: [
        [0.5, 0.5, 1],
        [0.500001, 0.5, 1],
        [0.5, 0.5, 3],
      ],
      faces: [[0, 1, 2]],
    };
    assertClose((await compare(bound, merge(cube(), needle), cube())).aToB.max, 2, 1e-6);
  });

  it('shares volume within 0.01 for thin walls and plates', async () => {
    const hollow = (wall: number) => merge(cube(), reversed(cube([wall, wall, wall], 1 - 2 * wall)));
    const walls = await compare(bound, hollow(0.002), hollow(0.005));
    assertClose(walls.volumeIoU, (1 - 0.996 ** 3) / (1 - 0.99 ** 3), 0.01);
    const plate = moved(cube(), ([x, y, z]) => [x, y, z * 0.002]);
    assertClose((await compare(bound, plate, shifted(plate, [0, 0, 0.001]))).volumeIoU, 1 / 3, 0.01);
  });

  it('shares volume across a hole, none when apart, and has no answer for sheets', async () => {
    const openBox = keepFaces(cube(), (_, face) => face >= 2);
    assertClose((await compare(bound, openBox, cube())).volumeIoU, 1, 0.01);
    const apart = await compare(bound, cube(), cube([1e12, 0, 0]));
    assertClose([apart.volumeIoU, apart.max / 1e12], [0, 1], 1e-9);
    const sheets = await compare(bound, sheet(1), shifted(sheet(2), [0, 0, 0.5]));
    assert.deepEqual([sheets.volumeIoU, sheets.max], [null, 0.5]);
  });

  it('says so when solids are too small in their box to share a measured volume', async () => {
    const specks = merge(cube(), cube([1e5, 1e5, 1e5]));
    const { volumeIoU, warnings } = await compare(bound, specks, shifted(specks, [0.25, 0, 0]));
    assert.equal(volumeIoU, null);
    assert.match(warnings.join(), /too little of their box/);
  });

  it('maps the distance from each vertex, also of a point cloud, negative inside, in any chunks', async () => {
    const random = seededRandom(3);
    const points = Array.from({ length: 600 }, (): Point => [3 * random() - 1, 3 * random() - 1, random()]);
    const pair = await pairOf(bound, { points, faces: [] }, cube());
    const distances = points.map(distanceTo(cube()));
    assertClose((await bound.run('distanceMap', pair)).layer.values, distances, 1e-6);
    const signed = distances.map((d, v) => (points[v].every((x) => x > 0 && x < 1) ? -d : d));
    for (const memoryLimit of [undefined, 4096]) {
      const { layer } = await bound.run('distanceMap', { ...pair, signed: true }, { memoryLimit });
      assert.equal(layer.meaning, 'signedDistance');
      assertClose(layer.values, signed, 1e-6);
    }
  });

  it("converts to the first mesh's unit where both are known or assumed, and says so", async () => {
    const mesh = await bound.open(casePath('faults/cube-1-inch.3mf'));
    const other = await bound.open(casePath('faults/cube-25.4-mm.3mf'));
    const same = await bound.run('compare', { mesh, other });
    assertClose([same.max, same.volumeIoU], [0, 1], 1e-6);
    assert.deepEqual(same.converted, { from: 'millimeter', to: 'inch' });
    const asTheyStand = await bound.run('compare', { mesh, other, ignoreUnits: true });
    assertClose(asTheyStand.max, 12.2 * Math.sqrt(3), 1e-4);
    assert.equal(asTheyStand.converted, null);

    const bare = { mesh: await bound.load(moved(await bound.shapeOf(mesh), (p) => scale(p, 2.54))), other };
    assert.equal((await bound.run('compare', bare)).converted, null);
    assertClose((await bound.run('compare', { ...bare, assumeUnit: 'centimeter' })).max, 0, 1e-6);
  });

  it('gives signed extremes, percentiles and shares that follow from the shapes', async () => {
    const pair = await pairOf(bound, cube([0.25, 0.25, 0.25], 0.5), cube());
    const nested = await bound.run('compare', { ...pair, tolerance: 0.3 });
    assertClose([nested.signedMin, nested.signedMax, nested.aToB.p99], [-0.25, -0.25, 0.25], 1e-6);
    // On the outer cube, what is near enough is the inner face grown by the rest of the tolerance.
    const margin = Math.sqrt(0.3 ** 2 - 0.25 ** 2);
    const recall = 0.25 + 4 * 0.5 * margin + Math.PI * margin ** 2;
    assertClose(
      [nested.within, nested.bToA.within, nested.fScore],
      [1, recall, (2 * recall) / (1 + recall)],
      0.002,
    );
    assert.equal(nested.partial, null);

    const offset = await compare(bound, cube([0.1, 0, 0]), cube());
    assertClose([offset.signedMin, offset.signedMax], [-0.1, 0.1], 1e-6);
    assert.deepEqual([offset.tolerance, offset.within, offset.fScore], [null, null, null]);
  });

  it('finds a small dent in a face that otherwise stands proud', async () => {
    const pinned = merge(cube([0.01, 0.01, 0.01], 0.98), cube([0.3, 0.6, 0.994], 0.012));
    const pair = await pairOf(bound, cube(), pinned);
    const { signedMin, signedMax } = await bound.run('compare', { ...pair, oneWay: true });
    assertClose([signedMin, signedMax], [-0.006, 0.01 * Math.sqrt(3)], 1e-4);
  });

  it('measures a cloud at its points, and to its points', async () => {
    const points: Point[] = [
      [0.5, 0.5, 0.9],
      [0.5, 0.5, 1.2],
      [0.5, 0.5, 1.3],
      [2, 0.5, 0.5],
    ];
    const { mesh: cloud, other: solid } = await pairOf(bound, { points, faces: [] }, cube());
    const from = await bound.run('compare', { mesh: cloud, other: solid, oneWay: true, tolerance: 0.25 });
    assertClose([from.mean, from.max, from.p95, from.signedMin, from.within], [0.4, 1, 1, -0.1, 0.5], 1e-6);
    assert.deepEqual(
      [from.bToA, from.fScore, from.normalConsistency, from.volumeIoU],
      [null, null, null, null],
    );
    const to = await bound.run('compare', { mesh: solid, other: cloud });
    assertClose([to.aToB.max, to.bToA.mean], [Math.hypot(0.5, 0.5, 0.9), 0.4], 1e-5);
    assert.deepEqual([to.signedMin, to.signedMax], [null, null]);
    const { layer } = await bound.run('distanceMap', { mesh: solid, other: cloud, signed: true });
    assert.equal(layer.meaning, 'distance');
    assertClose(layer.values[0], Math.hypot(0.5, 0.5, 0.9), 1e-6);
  });

  it('knows a partial scan on either side, and takes no closed mesh for one', async () => {
    const [part, whole] = [keepFaces(cube(), (_, face) => face >= 4), cube()];
    const [first, second] = [await compare(bound, part, whole), await compare(bound, whole, part)];
    assert.deepEqual([first.partial.side, second.partial.side], ['A', 'B']);
    assertClose([first.partial.coverage, second.partial.coverage], [2 / 3, 2 / 3], 0.01);
    assert.equal((await compare(bound, cube(), merge(cube(), cube([3, 0, 0])))).partial, null);
  });

  it("takes a tolerance's percentage of the second mesh, and its unit from either", async () => {
    const [mesh, other] = [await bound.load(cube()), await bound.open(casePath('faults/cube-25.4-mm.3mf'))];
    const resolved = async (tolerance) =>
      (await bound.run('compare', { mesh, other, tolerance, oneWay: true })).tolerance;
    assertClose([await resolved('10%'), await resolved('0.1in')], [2.54 * Math.sqrt(3), 2.54], 1e-5);
  });
});

describeAgreement('compare', (cpu, cuda) => {
  it('gives the same figures', async () => {
    const figures = async (bound: Bound) => {
      const result = await compare(bound, torus(60, 30), sphere(4));
      return ['rms', 'mean', 'max', 'volumeIoU', 'p95', 'signedMin', 'normalConsistency'].map(
        (name) => result[name],
      );
    };
    assertClose(await figures(cuda), await figures(cpu), 1e-5);
  });
});
