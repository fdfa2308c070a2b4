import assert from 'node:assert/strict';

import type { MeshId } from '../../extension/protocol/mesh';
import type { PackedLayer } from '../../extension/protocol/operations/display';
import { distanceTo, nearestOn, samplesOn } from '../references/distance';
import { thicknessOn } from '../references/thickness';
import { type Bound, describeAgreement, describeOnBackends } from '../support/engine';
import { casePath, modelPath } from '../support/files';
import { cube, merge, moved, quadCube, reversed } from '../support/shapes';
import { add, assertClose, type Point, seededRandom } from '../support/vectors';
import { drawnOn, largestDrawn } from './drawn-map';

const fault = (name: string) => casePath(`faults/${name}.stl`);
const box = (corner: Point, [x, y, z]: Point) =>
  moved(cube(), (p) => add(corner, [p[0] * x, p[1] * y, p[2] * z]));
const assertWithin = (share: number, actual: number, expected: number) =>
  assert.ok(Math.abs(actual - expected) <= share * Math.abs(expected), `${actual} is not ${expected}`);

/** The map's own result, and what it draws: on a face, and at the surface's nearest point to a place. */
async function withDrawing<T extends { layer: Parameters<typeof drawnOn>[1] }>(
  bound: Bound,
  mesh: MeshId,
  map: T,
) {
  const shape = await bound.shapeOf(mesh);
  const [drawn, nearest] = [drawnOn(shape, map.layer), nearestOn(shape)];
  const at = (point: Point) => {
    const { face, weights } = nearest(point);
    return drawn(face, weights);
  };
  return { ...map, shape, drawn, at };
}

const thicknessMap = async (bound: Bound, mesh: MeshId) =>
  withDrawing(bound, mesh, await bound.run('map', { mesh, kind: 'thickness' }));
const distanceMap = async (bound: Bound, mesh: MeshId, other: MeshId) =>
  withDrawing(bound, mesh, await bound.run('distanceMap', { mesh, other, signed: true }));

describeOnBackends('wall thickness on large triangles', (bound) => {
  const { run, load, open } = bound;

  it('follows a tapered wall from 3 down to 0.3, in the map, the figures and a click', async () => {
    const mesh = await open(fault('tapered-wall'));
    const { at, range, areas } = await thicknessMap(bound, mesh);
    // The ray leans by the taper's angle, which makes it this much longer than the wall is wide.
    const slant = Math.hypot(1, 0.045) / (1 - 0.045 ** 2);
    for (const z of [-14, -5, 7.2, 12.8, 14.9]) {
      const width = 1.65 - 0.09 * z;
      assertWithin(0.003, at([13, -width / 2, z]), width * slant);
      const { hit } = await run('pick', { mesh, origin: [-7, -9, z], direction: [0, 1, 0] });
      assertWithin(1e-3, hit.face.thickness, width * slant);
    }
    assertWithin(0.01, range.min, 0.3);
    assertWithin(1e-4, range.max, 40);
    // Both sides of the top 7.74, of 2,633 in all, and a hair along the two bottom edges.
    assertClose(areas.quantiles.filter((value) => value < 1).length / 1000, 0.237, 0.003);
  });

  it('finds the skin over a cavity, however small, wherever it lies under a large face', async () => {
    const random = seededRandom(5);
    for (const [width, length] of [
      [30, 30],
      [0.1, 0.1],
      [0.1, 60],
    ]) {
      const [x, y] = [5 + 60 * random(), 5 + 30 * random()];
      const block = merge(box([0, 0, 0], [100, 100, 40]), reversed(box([x, y, 30], [width, length, 9.6])));
      const { at, range } = await thicknessMap(bound, await load(block));
      for (let along = 0.2; along < 0.81; along += 0.02) {
        assertWithin(0.01, at([x + width / 2, y + along * length, 40]), 0.4);
        assertWithin(0.01, at([x + width + 0.1, y + along * length, 40]), 40);
      }
      assertWithin(1e-3, range.min, 0.4);
    }
  });

  it('counts sharp edges as the least where there is no wall, or they are much of the surface', async () => {
    const points: Point[] = [0, 50].flatMap((z): Point[] => [
      [0, 0, z],
      [2, 0, z],
      [1, 1.7, z],
    ]);
    const faces = ['021', '345', '0143', '1254', '2035'].map((face) => [...face].map(Number));
    const { range } = await run('map', { mesh: await load({ points, faces }), kind: 'thickness' });
    assert.ok(range.min < 0.01, `${range.min}`);
    assertClose([range.median, range.max], [0.87, 50], 0.02);
  });

  it('does not widen the hairlines of many sharp edges, when the budget runs out', async () => {
    // Pins with 2° of draft: each is thinner than 0.3 only within 0.0105 of the edges of its foot.
    const pin = (k: number) =>
      moved(cube(), ([x, y, z]) => [
        (k % 50) * 2 + (x - 0.5) * (1 - 0.07 * z),
        Math.floor(k / 50) * 2 + (y - 0.5) * (1 - 0.07 * z),
        z,
      ]);
    const { shape, drawn } = await thicknessMap(
      bound,
      await load(merge(...Array.from({ length: 2000 }, (_, k) => pin(k)))),
    );
    const samples = samplesOn(shape, 20_000);
    const share = samples.filter(({ face, weights }) => drawn(face, weights) < 0.3).length / samples.length;
    assert.ok(share < 0.025, `${share} of the surface is drawn as thin, where 0.015 is`);
  });

  for (const [name, limit] of [
    ['featuretype.STL', 0.2],
    ['conrod.stl', 0.9],
    ['fandisk.obj', 0.8],
  ] as const) {
    it(`colours as thin what independent rays find thin, on ${name}`, async function () {
      const { shape, drawn, layer, range, areas } = await thicknessMap(
        bound,
        await open(modelPath(this, name)),
      );
      const reference = thicknessOn(shape);
      const samples = samplesOn(shape, 4000);
      const tally = { thin: 0, missed: 0, false: 0, most: 0 };
      for (const { point, face, weights } of samples) {
        const thickness = reference(point, face);
        const [isThin, coloured] = [thickness < limit, drawn(face, weights) < limit];
        tally.thin += Number(isThin);
        tally.missed += Number(isThin && !coloured);
        tally.false += Number(coloured && !isThin);
        tally.most = Math.max(tally.most, thickness || 0);
      }
      assert.ok(tally.thin > samples.length / 50, 'the limit leaves enough to judge by');
      assertWithin(0.03, tally.thin - tally.missed + tally.false, tally.thin);
      assert.ok(
        tally.missed + tally.false < samples.length / 100,
        `in the wrong places: ${JSON.stringify(tally)}`,
      );
      const share = ((1 - areas.missing) * areas.quantiles.filter((value) => value < limit).length) / 1000;
      assertClose(share, tally.thin / samples.length, 0.02);
      assert.ok(range.max >= tally.most * 0.999);
      assertWithin(0.02, largestDrawn(layer), range.max);
    });
  }
});

describeOnBackends('distance on large triangles', (bound) => {
  const { run, load, open } = bound;

  /** Both ways: the drawn map against a plain reference, and its largest value against the figure. */
  async function assertTrue(a: MeshId, b: MeshId, tolerance: number) {
    const { aToB, bToA } = await run('compare', { mesh: a, other: b });
    const maps = [await distanceMap(bound, a, b), await distanceMap(bound, b, a)];
    for (const [way, { max }] of [aToB, bToA].entries()) {
      const { shape, drawn, layer } = maps[way];
      const reference = distanceTo(maps[1 - way].shape);
      const errors = samplesOn(shape, 1000).map(({ point, face, weights }) =>
        Math.abs(Math.abs(drawn(face, weights)) - reference(point)),
      );
      assert.ok(Math.max(...errors) <= tolerance * max + 1e-5, `off by ${Math.max(...errors)} of ${max}`);
      assertClose(largestDrawn(layer), max, 0.02 * max + 1e-5);
    }
    return { maps, aToB, bToA };
  }

  it('colours a bore up to 5, and its two discs on the plain plate', async () => {
    const { maps, aToB } = await assertTrue(
      await open(fault('plate-drilled')),
      await open(fault('plate')),
      0.02,
    );
    assertWithin(1e-4, aToB.max, 5);
    assertWithin(0.02, maps[0].at([20, 20, 5]), -5);
    for (const z of [0, 10]) {
      assert.ok(maps[1].at([20, 20, z]) > 3);
      assertClose(maps[1].at([5, 30, z]), 0, 0.005);
    }
  });

  it('leaves the unchanged walls of a box that grew taller', async () => {
    const [tall, low] = [await load(box([0, 0, 0], [10, 10, 12])), await load(cube([0, 0, 0], 10))];
    const { maps } = await assertTrue(tall, low, 0.02);
    assertClose(
      [5, 9.8, 11, 12].map((z) => maps[0].at([0, 3, z])),
      [0, 0, 1, 2],
      0.01,
    );
    assertClose(maps[1].at([5, 5, 10]), -2, 0.01);
  });

  it('finds a pinhole that is smaller than the spacing of the samples', async () => {
    const drilled = await bound.shapeOf(await open(fault('plate-drilled')));
    const isOnBore = ([x, y]: Point) => Math.hypot(x - 20, y - 20) < 15;
    const radius = Math.max(...drilled.points.filter(isOnBore).map(([x]) => x - 20));
    const pinhole = moved(drilled, (p) => {
      const shrunk = (value: number) => ((value - 20) * 0.02) / radius;
      return isOnBore(p) ? [21.3 + shrunk(p[0]), 19.1 + shrunk(p[1]), p[2]] : p;
    });
    const [mesh, other] = [await open(fault('plate')), await load(pinhole)];
    assertWithin(0.02, (await run('compare', { mesh, other })).aToB.max, 0.02);
    const { at } = await distanceMap(bound, mesh, other);
    for (const z of [0, 10]) assertWithin(0.25, Math.abs(at([21.3, 19.1, z])), 0.02);
  });

  for (const name of ['featuretype.STL', 'fandisk.obj']) {
    it(`maps the error of simplifying ${name}, on the original and on the result`, async function () {
      const mesh = await open(modelPath(this, name));
      const { mesh: result, error } = await run('simplify', { mesh, triangles: 400 });
      const { aToB, bToA } = await assertTrue(mesh, result.id, 0.05);
      assert.equal(error.max, Math.max(aToB.max, bToA.max));
    });
  }

  it('gives its tiles to the triangles as they are drawn, also in a stand-in and its detail', async () => {
    const speck = (k: number) => cube([k / 50, 0, -1], 1e-4);
    const shape = merge(...Array.from({ length: 20 }, (_, k) => speck(k)), quadCube([0, 0, 0], 10));
    const [mesh, other] = [await load(shape), await load(box([0, 0, 0], [10, 10, 12]))];
    const request = { mesh, budget: 100 };
    const params = { ...request, other, key: 'tiles', operation: 'distanceMap' };
    const { layer } = (await run('runAndPack', params)) as unknown as { layer: PackedLayer };
    const focus = { centre: [5, 5, 10] as Point, radius: 1 };
    const { packed } = await run('repackLayer', { ...request, key: layer.key, focus });
    for (const [{ tiles, range }, view] of [
      [layer, request],
      [packed, { ...request, focus }],
    ] as const) {
      const { triangles, positions, origin, size } = (await run('display', view)).display;
      const heightsOf = (t: number) =>
        [0, 1, 2].map((k) => origin[2] + size * positions[3 * triangles[3 * t + k] + 2]);
      assertClose([...tiles.triangles].flatMap(heightsOf), Array(6).fill(10), 1e-5);
      assertWithin(0.01, range[1], 2);
    }
  });
});

describeAgreement('maps on large triangles', (cpu, cuda) => {
  it('draw the same', async () => {
    const [plate, drilled] = [await cpu.open(fault('plate')), await cpu.open(fault('plate-drilled'))];
    for (const map of [
      (bound: Bound) => thicknessMap(bound, drilled),
      (bound: Bound) => distanceMap(bound, plate, drilled),
    ]) {
      const [a, b] = [await map(cpu), await map(cuda)];
      const differ = samplesOn(a.shape, 2000).filter(
        ({ face, weights }) => !(Math.abs(a.drawn(face, weights) - b.drawn(face, weights)) < 0.05),
      );
      assert.ok(differ.length <= 2, `${differ.length} places differ`);
    }
  });
});
