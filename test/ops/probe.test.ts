import assert from 'node:assert/strict';

import type { MapKind } from '../../extension/protocol/operations/probe';
import { thicknessOn } from '../references/thickness';
import { describeAgreement, describeOnBackends } from '../support/engine';
import { casePath } from '../support/files';
import {
  cube,
  keepFaces,
  merge,
  moved,
  quadCube,
  reversed,
  type Shape,
  sphere,
  torus,
  unwelded,
} from '../support/shapes';
import { add, assertClose, type Point, scale, subtract } from '../support/vectors';

const DOWN: Point = [0, 0, -1];

describeOnBackends('probe', ({ run, load, open }) => {
  it('picks a face and its nearest vertex by their indices in the file', async () => {
    const mesh = await load(unwelded(quadCube([0, 0, 0], 2)));
    const { hit } = await run('pick', { mesh, origin: [1.5, 1.75, 1e9], direction: DOWN });
    assert.ok(hit && !hit.fromBehind);
    assertClose(hit.position, [1.5, 1.75, 2], 1e-6);
    const { index, vertices, normal, area, thickness, overhang } = hit.face;
    assert.deepEqual(
      [index, vertices, normal, area, thickness, overhang],
      [1, [4, 5, 6, 7], [0, 0, 1], 4, 2, -90],
    );
    assert.deepEqual([hit.vertex.index, hit.vertex.position], [6, [2, 2, 2]]);
    assertClose(hit.vertex.normal, scale([1, 1, 1], 3 ** -0.5), 1e-6);
    assert.equal((await run('pick', { mesh, origin: [3, 0, 5], direction: DOWN })).hit, null);
  });

  it('lets no ray slip through a vertex, also far from zero', async () => {
    const centre: Point = [500_000, 5_000_000, 0];
    const ball = moved(sphere(2), (point) => add(point, centre));
    const mesh = await load(ball);
    for (const [index, point] of ball.points.entries()) {
      const { hit } = await run('pick', { mesh, origin: centre, direction: subtract(point, centre) });
      assert.deepEqual([hit?.vertex.index, hit?.fromBehind], [index, true]);
    }
  });

  it('passes through what a clipping plane or a hidden part takes away', async () => {
    const mesh = await load(merge(cube([0, 0, 0], 3), cube([1, 1, 1])));
    const heightWith = async (point: Point, normal: Point) =>
      (await run('pick', { mesh, origin: [1.2, 1.4, 9], direction: DOWN, clip: { point, normal } })).hit
        ?.position[2];
    assert.equal(await heightWith([0, 0, 2.5], DOWN), 2);
    assert.equal(await heightWith([0, 0, 4], [0, 0, 1]), undefined);
    assert.equal(await heightWith([2, 0, 0], [1, 0, 0]), undefined);

    const two = await open(casePath('two-solids.stl'));
    const { face } = await run('probeFace', { mesh: two, index: 0 });
    const ray = {
      mesh: two,
      origin: add(face.position, scale(face.normal, 0.01)),
      direction: scale(face.normal, -1),
    };
    assert.equal((await run('pick', ray)).hit?.face.index, 0);
    assert.ok(((await run('pick', { ...ray, hiddenParts: [0] })).hit?.face.index ?? Infinity) >= 12);
  });

  it('goes to an index, with the values that the file has there', async () => {
    const mesh = await open(casePath('float-colours.ply'));
    const { vertex } = await run('probeVertex', { mesh, index: 7 });
    const colours = (await run('toData', { mesh })).data.attributes.find(({ name }) => name === 'color')!;
    assert.deepEqual(vertex.attributes, [{ name: 'color', values: [...colours.values.subarray(28, 32)] }]);
    await assert.rejects(run('probeVertex', { mesh, index: 8 }), /no vertex 8: .* from 0 to 7/);
  });

  it('picks the first point of a cloud that is near the ray', async () => {
    const mesh = await load({ ...cube(), faces: [] });
    const ray = { mesh, origin: [1.05, 1, 5] as Point, direction: DOWN };
    assert.equal((await run('pickPoint', { ...ray, radius: 0.1 })).vertex?.index, 7);
    assert.equal((await run('pickPoint', { ...ray, spread: 0.011 })).vertex?.index, 3);
    assert.equal((await run('pickPoint', { ...ray, radius: 0.01 })).vertex, null);
    assert.equal((await run('pick', ray)).hit, null);
  });
});

describeOnBackends('maps', ({ run, load }) => {
  const map = async (shape: Shape, kind: MapKind, up?: Point) =>
    run('map', { mesh: await load(shape), kind, up });

  it('measures the wall of a hollow ball, and nothing through a hole', async () => {
    const inner = reversed(moved(sphere(4), (point) => scale(point, 0.9)));
    const ball = merge(sphere(4), inner);
    const { range } = await map(ball, 'thickness');
    // From near a corner, the ray passes beside its own inner face, and goes a little further.
    const reference = thicknessOn(ball);
    const expected = ball.faces.slice(0, 256).flatMap((face, index) => {
      const corners = face.map((vertex) => ball.points[vertex]);
      const middle = scale(corners.reduce(add), 1 / 3);
      const places = corners.map((corner) => add(scale(corner, 0.997), scale(middle, 0.003)));
      return [middle, ...places].map((place) => reference(place, index));
    });
    assertClose([range!.min, range!.max], [Math.min(...expected), Math.max(...expected)], 5e-5);
    assertClose(range!.median, 0.1, 4e-4);
    const lidless = keepFaces(quadCube(), (_, face) => face !== 1);
    assert.deepEqual([...(await map(lidless, 'thickness')).layer.values], [NaN, 1, 1, 1, 1]);
  });

  it('gives overhang in degrees, but not on the build plate', async () => {
    const { values } = (await map(merge(quadCube(), quadCube([0, 3, 0])), 'overhang', [0, 2, 0])).layer;
    const rounded = Array.from(values, (value) => Math.round(value) + 0);
    assert.deepEqual(rounded, [0, 0, NaN, -90, 0, 0, 0, 0, 90, -90, 0, 0]);
  });

  it('gives the mean curvature of a torus, negative when it is inside out', async () => {
    const ring = torus(120, 60, 0.25);
    const expected = ring.points.map(([x, y]) => (4 + (4 * (Math.hypot(x, y) - 1)) / Math.hypot(x, y)) / 2);
    assertClose((await map(ring, 'curvature')).layer.values, expected, 0.02);
    const huge = moved(reversed(sphere(3)), (point) => scale(point, 1000));
    assertClose((await map(huge, 'curvature')).range!.median, -0.001, 1e-5);
    assert.equal(
      (
        await map(
          keepFaces(cube(), (_, face) => face < 2),
          'curvature',
        )
      ).range,
      null,
    );
  });

  it('rates triangles from 1 for equilateral to 0 for flat', async () => {
    const points: Point[] = [...cube().points, [2, 0, 0]];
    const faces = [
      [1, 2, 4],
      [0, 1, 2],
      [0, 1, 8],
    ];
    assertClose((await map({ points, faces }, 'quality')).layer.values, [1, Math.sqrt(3) / 2, 0], 1e-6);
  });
});

describeAgreement('maps', (cpu, cuda) => {
  it('are the same', async () => {
    const mesh = await cpu.load(torus(50, 23));
    for (const kind of ['thickness', 'overhang', 'curvature', 'quality'] as const) {
      const [a, b] = await Promise.all(
        [cpu, cuda].map(({ run }) => run('map', { mesh, kind, up: [1, 2, 3] })),
      );
      assertClose(a.layer.values, b.layer.values, 1e-4);
    }
  });
});
