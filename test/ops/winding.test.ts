import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

import { distanceTo } from '../references/distance';
import { cellCentre, referenceWinding } from '../references/winding';
import { type Bound, describeAgreement, describeOnBackends } from '../support/engine';
import { modelPath, scratchFolder } from '../support/files';
import {
  cube,
  keepFaces,
  merge,
  moved,
  reversed,
  type Shape,
  sphere,
  torus,
  unwelded,
} from '../support/shapes';
import { fannedCylinder, tilted } from '../support/slivers';
import { add, assertClose, cross, length, type Point, scale, seededRandom, unit } from '../support/vectors';

const times = <T>(count: number, make: (i: number) => T) => Array.from({ length: count }, (_, i) => make(i));
const randomPoint = (random: () => number, reach = 1.3) =>
  times(3, () => (2 * random() - 1) * reach) as Point;
const bowl = () => keepFaces(sphere(5), (corners) => corners.every(([x, y, z]) => x + 0.3 * y + z < 0.6));

const withStray = ({ points, faces }: Shape): Shape => ({
  points: points.map((point, vertex) => (vertex === faces[0][0] ? [-3e7, 2e7, 1e7] : point)),
  faces,
});

/** A sphere whose triangles have come apart, so that every edge is boundary. */
function soup(levels: number): Shape {
  const random = seededRandom(levels);
  return moved(unwelded(sphere(levels)), (point) => add(point, randomPoint(random, 0.2 / 2 ** levels)));
}

async function windingAt({ run }: Bound, mesh: number, points: Point[], options = {}) {
  return (await run('windingAtPoints', { mesh, points: new Float64Array(points.flat()), ...options })).layer
    .values;
}

/** Holds a grid against the reference, at every cell or at a sample of them. */
async function checkGrid(
  bound: Bound,
  mesh: number,
  shape: Shape,
  params: { size: Point; exact?: boolean },
  samples: number,
  tolerance: number,
) {
  const grid = await bound.run('windingOnGrid', { mesh, ...params });
  const random = seededRandom(7);
  const { values } = grid.layer;
  const cells =
    samples >= values.length
      ? times(values.length, (i) => i)
      : times(samples, () => Math.floor(random() * values.length));
  const centres = cells.map((cell) => cellCentre(grid.bounds, params.size, cell));
  const expected = referenceWinding(shape, centres);
  assertClose(
    cells.map((cell) => values[cell]),
    expected,
    tolerance,
  );
  assertClose(await windingAt(bound, mesh, centres), expected, tolerance);
  return grid;
}

describeOnBackends('winding numbers', (bound) => {
  const { run, load, open, shapeOf } = bound;

  it('are 2 where two cubes overlap, and −1 in a cube that is inside out', async () => {
    const mesh = await load(merge(cube([0, 0, 0], 2), cube([1, 1, 1], 2), reversed(cube([5, 0, 0]))));
    const points: Point[] = [
      [1.5, 1.5, 1.5],
      [0.5, 0.5, 0.5],
      [4, 4, 4],
      [5.5, 0.5, 0.5],
      [1e300, 0, -1e300],
    ];
    assert.deepEqual([...(await windingAt(bound, mesh, points))], [2, 1, 0, -1, 0]);
  });

  it('are 5/6 in the middle of a box with one side missing', async () => {
    for (let side = 0; side < 6; side++) {
      const mesh = await load(keepFaces(cube(), (_, face) => face >> 1 !== side));
      assertClose(await windingAt(bound, mesh, [[0.5, 0.5, 0.5]]), [5 / 6], 1e-6);
    }
  });

  it('are whole on a closed mesh where rays run through its vertices and edges', async () => {
    const mesh = await load(moved(sphere(0), (point) => scale(point, 4.5)));
    const size: Point = [21, 21, 11];
    const bounds = { min: [-5.25, -5.25, -5.5] as Point, max: [5.25, 5.25, 5.5] as Point };
    const { layer, exact } = await run('windingOnGrid', { mesh, size, bounds });
    const centres = times(
      layer.values.length,
      (cell) => cellCentre(bounds, size, cell).map((x) => Math.round(2 * x) / 2) as Point,
    );
    assert.ok(exact);
    for (const values of [layer.values, await windingAt(bound, mesh, centres)]) {
      centres.forEach(([x, y, z], cell) => {
        const depth = 4.5 - Math.abs(x) - Math.abs(y) - Math.abs(z);
        assert.ok((depth === 0 ? [0, 1] : [Number(depth > 0)]).includes(values[cell]), `at ${x}, ${y}, ${z}`);
      });
    }
  });

  it('match the reference on random soups with whole coordinates, where rays meet edges all the time', async () => {
    const size: Point = [5, 5, 7];
    // Rows run through whole x and y; an irrational height keeps cells off the triangles.
    const bounds = { min: [-2.5, -2.5, -Math.PI] as Point, max: [2.5, 2.5, Math.E] as Point };
    const centres = times(
      175,
      (cell) => cellCentre(bounds, size, cell).map((x, axis) => (axis < 2 ? Math.round(x) : x)) as Point,
    );
    for (let seed = 0; seed < 60; seed++) {
      const random = seededRandom(seed);
      const points = times(12, () => randomPoint(random, 2.4).map(Math.round) as Point);
      const faces = times(14, () => times(3, () => Math.floor(random() * 12))).filter(
        // A cell in a vertical triangle's plane may be on that triangle.
        (face) =>
          cross(
            ...([1, 2].map((k) => add(points[face[k]], scale(points[face[0]], -1))) as [Point, Point]),
          )[2] !== 0,
      );
      const mesh = await load({ points, faces });
      const expected = referenceWinding({ points, faces }, centres);
      assertClose(await windingAt(bound, mesh, centres), expected, 1e-4);
      assertClose((await run('windingOnGrid', { mesh, size, bounds })).layer.values, expected, 1e-4);
    }
  });

  it('are right above and below the upright walls of an open box', async () => {
    const shape = keepFaces(cube(), (_, face) => face > 5);
    const points = [0, 0.5, 1].flatMap((x) =>
      [0, 0.5, 1].flatMap((y) => [-0.01, -2, 1.01].map((z): Point => [x, y, z])),
    );
    assertClose(await windingAt(bound, await load(shape), points), referenceWinding(shape, points), 1e-5);
  });

  it('approximate a long boundary to 1e-3 and say so, unless told not to', async () => {
    const shape = bowl();
    const mesh = await load(shape);
    assert.equal((await checkGrid(bound, mesh, shape, { size: [90, 91, 93] }, 1000, 1e-3)).exact, false);
    assert.equal(
      (await checkGrid(bound, mesh, shape, { size: [90, 91, 93], exact: true }, 300, 2e-5)).exact,
      true,
    );
  });

  it('approximate a soup to 1e-3', async () => {
    const shape = soup(5);
    assert.equal(
      (await checkGrid(bound, await load(shape), shape, { size: [24, 24, 24] }, 2500, 1e-3)).exact,
      false,
    );
  });

  it('match the reference on tilted planes', async () => {
    const random = seededRandom(3);
    for (const shape of [bowl(), torus(20, 10), cube([-0.7, -0.6, -0.5], 1.2), soup(3)]) {
      const u = scale(unit(randomPoint(random)), 3);
      const v = scale(unit(cross(u, randomPoint(random))), 2.5);
      const corner = add(scale(add(u, v), -0.5), randomPoint(random, 0.2));
      const [width, height] = [701, 500];
      const { layer } = await run('windingOnPlane', { mesh: await load(shape), corner, u, v, width, height });
      const cells = times(400, () => Math.floor(random() * width * height));
      const points = cells.map((cell) =>
        add(
          corner,
          add(scale(u, ((cell % width) + 0.5) / width), scale(v, (Math.floor(cell / width) + 0.5) / height)),
        ),
      );
      assertClose(
        cells.map((cell) => layer.values[cell]),
        referenceWinding(shape, points),
        1e-3,
      );
    }
  });

  it('do not depend on the scale or the place', async () => {
    const shape = keepFaces(sphere(2), (_, face) => face > 10);
    for (const [size, offset] of [
      [1e-30, 0],
      [1e30, 0],
      [0.01, 4680000],
    ]) {
      const placed = moved(shape, (point) => add(scale(point, size), [offset, -offset, 0]));
      await checkGrid(bound, await load(placed), placed, { size: [9, 8, 7] }, Infinity, 1e-4);
    }
  });

  it('keep every bit when a memory limit forces many chunks, in memory and streamed', async () => {
    const mesh = await load(merge(bowl(), cube([-1, -1, -1], 1.5)));
    const random = seededRandom(1);
    const points = Float32Array.from({ length: 600_000 }, () => 2 * random() - 1);
    type Field = { chunks: number; layer: { values: Float32Array } };
    for (const [name, params] of [
      ['windingOnGrid', { mesh, size: [70, 61, 53] }],
      ['windingOnGrid', { mesh, size: [40, 31, 53], signedDistance: true }],
      ['windingOnPlane', { mesh, corner: [-1, -1, -1], u: [2, 0, 2], v: [0, 2, 0], width: 300, height: 200 }],
      ['windingAtPoints', { mesh, points }],
    ] as [never, never][]) {
      const whole: Field = await run(name, params);
      const pieces: Field = await run(name, params, { memoryLimit: 20_000 });
      assert.equal(whole.chunks, 1);
      assert.ok(pieces.chunks > 10);
      assert.deepEqual(pieces.layer.values, whole.layer.values);
      const streamTo = join(scratchFolder(), 'values');
      await run(name, { ...(params as object), streamTo } as never, { memoryLimit: 100_000 });
      assert.deepEqual(readFileSync(streamTo), Buffer.from(whole.layer.values.buffer));
    }
  });

  it('are the same for a point among many as alone, also by large faces, deep nests and a stray vertex', async () => {
    const nest = merge(...times(130, (i) => cube([0.3 - i / 1e3, -0.9 - i / 1e3, -i / 1e3], 0.2 + i / 500)));
    const slanted = moved(tilted(cube()), (point) => add(scale(point, 0.4), [-0.9, -0.9, -0.9]));
    const random = seededRandom(5);
    // Every other point is at round coordinates, where rays meet edges and vertices.
    const points = Float32Array.from({ length: 3 << 16 }, (_, i) =>
      i % 6 < 3 ? 3 * random() - 1.5 : Math.round(48 * random() - 24) / 16,
    );
    for (const dish of [bowl(), withStray(bowl())]) {
      const mesh = await load(merge(dish, nest, slanted));
      // 2¹⁶ points are the fewest that are looked up in voxels.
      const many = (await run('windingAtPoints', { mesh, points, exact: true })).layer.values;
      const few = await run('windingAtPoints', { mesh, points: points.slice(3), exact: true });
      assert.deepEqual(many.subarray(1), few.layer.values);
      assert.ok(many.some((value) => value > 129));
    }
  });

  it('come with the distance to the nearest triangle, on smooth shapes, soups and needles', async () => {
    const ball = moved(sphere(4), (point) => scale(point, 1 + 0.2 * Math.sin(7 * point[0] * point[1])));
    const triangle = keepFaces(sphere(0), (_, face) => face === 0);
    for (const shape of [ball, soup(3), tilted(fannedCylinder(1200)), triangle]) {
      const mesh = await load(moved(shape, (point) => point.map(Math.fround) as Point));
      const size: Point = [9, 5, 11];
      const { layer, bounds } = await run('windingOnGrid', { mesh, size, signedDistance: true });
      const centres = times(layer.values.length, (cell) => cellCentre(bounds, size, cell));
      assertClose(layer.values.map(Math.abs), centres.map(distanceTo(shape)), 2e-6);
      const scattered = await windingAt(bound, mesh, [...centres, [1e5, 0, 0]], { signedDistance: true });
      assert.deepEqual(scattered.subarray(0, -1), layer.values);
      assertClose(scattered.at(-1)!, distanceTo(shape)([1e5, 0, 0]), 0.02);
    }
  });

  it('keep the distances near a mesh precise beside a stray vertex', async () => {
    const shape = withStray(sphere(4));
    const random = seededRandom(6);
    const points = times(300, () => randomPoint(random));
    const values = await windingAt(bound, await load(shape), points, { signedDistance: true });
    // The reference measures from each face's first corner, which therefore must not be the stray one.
    const faces = shape.faces.map(([a, b, c]) => (length(shape.points[a]) > 2 ? [b, c, a] : [a, b, c]));
    assertClose(values.map(Math.abs), points.map(distanceTo({ ...shape, faces })), 2e-6);
  });

  it('sign the distance to a cube', async () => {
    const mesh = await load(cube([-30, -30, -30], 60));
    const toCube = (point: Point) => {
      const beyond = point.map((x) => Math.abs(x) - 30);
      return length(beyond.map((x) => Math.max(x, 0)) as Point) + Math.min(Math.max(...beyond), 0);
    };
    const size: Point = [9, 10, 11];
    const bounds = { min: [-50, -41, -70] as Point, max: [45, 60, 50] as Point };
    const centres = times(990, (cell) => cellCentre(bounds, size, cell));
    const grid = await run('windingOnGrid', { mesh, size, bounds, signedDistance: true });
    assertClose(grid.layer.values, centres.map(toCube), 1e-4);
    assertClose(await windingAt(bound, mesh, centres, { signedDistance: true }), centres.map(toCube), 1e-4);
    const plane = await run('windingOnPlane', {
      mesh,
      corner: [-60, 0, -80],
      u: [120, 0, 160],
      v: [0, 10, 0],
      width: 20,
      height: 1,
      signedDistance: true,
    });
    assertClose(
      plane.layer.values,
      times(20, (i) => toCube([-57 + 6 * i, 5, -76 + 8 * i])),
      1e-4,
    );
  });

  it('refuse what cannot be answered, and say why', async () => {
    const mesh = await load(cube());
    const cloud = await load({ points: cube().points, faces: [] });
    await assert.rejects(windingAt(bound, cloud, [[0, 0, 0]]), /point cloud/);
    await assert.rejects(
      windingAt(bound, mesh, [
        [0, 0, 0],
        [0, NaN, 0],
      ]),
      /point 1 .* not a finite number/,
    );
    await assert.rejects(run('windingOnGrid', { mesh, size: [4, 0, 4] }), /from 1 to/);
    await assert.rejects(run('windingOnGrid', { mesh, size: [2048, 2048, 2048] }), /Write them to a file/);
    await assert.rejects(
      run('windingOnGrid', { mesh, size: [4, 4, 512] }, { memoryLimit: 1024 }),
      /needs at least 2.5 KiB .* has 1.0 KiB/,
    );
    assert.equal((await windingAt(bound, mesh, [])).length, 0);
  });

  for (const name of ['stanford-bunny.obj', 'teapot.obj', 'truck.obj', 'igea.ply']) {
    it(`match the reference on ${name}`, async function () {
      const mesh = await open(modelPath(this, name));
      const shape = await shapeOf(mesh);
      const { layer } = await checkGrid(
        bound,
        mesh,
        shape,
        { size: [96, 96, 96] },
        Math.ceil(3e7 / shape.faces.length),
        1e-3,
      );
      if (name === 'igea.ply') assert.ok(layer.values.every(Number.isInteger));
    });
  }
});

describeAgreement('winding numbers', (cpu, cuda) => {
  it('agree on closed meshes, open meshes and soups', async () => {
    for (const shape of [torus(200, 100), bowl(), soup(4)]) {
      const mesh = await cpu.load(shape);
      const random = seededRandom(1);
      const points = Float32Array.from({ length: 3 << 17 }, () => 3 * random() - 1.5);
      for (const [name, params] of [
        ['windingOnGrid', { mesh, size: [64, 64, 64] }],
        ['windingOnGrid', { mesh, size: [30, 31, 33], signedDistance: true }],
        ['windingAtPoints', { mesh, points }],
      ] as ['windingOnGrid', never][]) {
        const [onCpu, onGpu] = [await cpu.run(name, params), await cuda.run(name, params)];
        assert.equal(onGpu.backend, 'cuda');
        assertClose(onGpu.layer.values, onCpu.layer.values, 0);
      }
    }
  });
});
