import assert from 'node:assert/strict';

import type { Params } from '../../extension/protocol/operations';
import { surfaceArea, twoWayDistance } from '../references/distance';
import { surfaceKind } from '../references/surface-kind';
import { type Bound, describeAgreement, describeOnBackends } from '../support/engine';
import { casePath, modelPath } from '../support/files';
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
import { add, assertClose, length, type Point, scale, seededRandom, subtract } from '../support/vectors';
import { latticeSoup } from './flawed';
import { areaVectors, quadSheet, sheet } from './sheets';

const METHODS = ['quadric', 'shortest-edge'] as const;
const lumpy = (shape: Shape) => moved(shape, (p) => scale(p, 1 + 0.1 * Math.sin(4 * p[0] + 2 * p[1] * p[2])));
type Options = Omit<Params<'simplify'>, 'mesh'>;

/** Of a shape or a file. It measures the error only when told to. */
async function simplify(bound: Bound, source: Shape | string, options: Options) {
  const mesh = await (typeof source === 'string' ? bound.open(source) : bound.load(source));
  const result = await bound.run('simplify', { mesh, measure: false, ...options });
  const [before, after] = [await bound.shapeOf(mesh), await bound.shapeOf(result.mesh.id)];
  return { ...result, before, after, triangles: after.faces.length };
}

/** A ring with random holes, flipped faces and fins. */
function flawedRing(seed: number): Shape {
  const random = seededRandom(seed);
  const ring = keepFaces(lumpy(torus(12 + (seed % 20), 10)), () => random() > 0.01 * (seed % 7));
  for (const face of [...ring.faces]) {
    if (random() < 0.01 * (seed % 3)) face.reverse();
    if (random() < 0.01 * (seed % 2)) {
      ring.faces.push([face[0], face[1], ring.points.push(scale(ring.points[face[2]], 1.1 + random())) - 1]);
    }
  }
  return ring;
}

describeOnBackends('simplify', (bound) => {
  for (const method of METHODS) {
    it(`gives N or N − 1 triangles and keeps the genus, by ${method}`, async () => {
      const shape = unwelded(
        merge(
          lumpy(torus(100, 50)),
          moved(sphere(3), (p) => add(p, [4, 0, 0])),
        ),
      );
      for (const target of [10_511, 5000, 333, 60]) {
        const { after, triangles, reachedTarget } = await simplify(bound, shape, {
          triangles: target,
          method,
        });
        assert.deepEqual([triangles, reachedTarget], [target - (target % 2), true]);
        if (target <= 5000)
          assert.deepEqual(surfaceKind(after), { ...surfaceKind(torus(4, 4)), euler: 2, components: 2 });
      }
    });

    it(`turns no triangle of a flat grid over, by ${method}`, async () => {
      for (const ratio of [0.5, 0.2, 0.05, 0.01]) {
        const { before, after, reachedTarget } = await simplify(bound, casePath('flat-grid.obj'), {
          ratio,
          method,
        });
        const [up] = areaVectors(before);
        assert.ok(reachedTarget && areaVectors(after).every((normal) => normal[2] * up[2] > 0));
        if (method === 'quadric') assertClose(surfaceArea(after) / surfaceArea(before), 1, 1e-6);
      }
    });

    it(`changes no topology, however flawed the mesh, by ${method}`, async () => {
      for (let seed = 1; seed <= 40; seed++) {
        const shape = seed % 4 ? flawedRing(seed) : latticeSoup(seed, 30, 9);
        const target = Math.ceil(shape.faces.length * seededRandom(seed)() ** 3);
        const result = await simplify(bound, shape, { triangles: target, method });
        assert.deepEqual(surfaceKind(result.after), surfaceKind(shape), `seed ${seed}`);
        // A ring with its holes and fins can always lose half its faces. A soup may have no collapse to give.
        if (seed % 4) assert.ok(result.triangles <= Math.max(target, shape.faces.length / 2), `seed ${seed}`);
        assert.equal(result.reachedTarget, [target, target - 1].includes(result.triangles), `seed ${seed}`);
        assert.equal(result.warnings.length, result.reachedTarget ? 0 : 1, `seed ${seed}`);
      }
    });
  }

  it('says so when it cannot reach the target', async () => {
    const random = seededRandom(1);
    const soup = moved(unwelded(sphere(1)), () => [random(), random(), random()]);
    for (const [shape, fewest] of [
      [sphere(3), 4],
      [
        merge(
          sheet(5),
          sheet(5, () => 1),
        ),
        2,
      ],
      [soup, 32],
    ] as const) {
      const { triangles, reachedTarget, warnings } = await simplify(bound, shape, { triangles: 1 });
      assert.deepEqual([triangles, reachedTarget], [fewest, false]);
      assert.match(warnings.join(), new RegExp(`Stopped at ${fewest} triangles, short of 1`));
    }
  });

  it('says so when it falls below the target, by dropping triangles of no area', async () => {
    const { points, faces } = sphere(1);
    const padded = { points, faces: [...faces, ...faces.map(([a, b]) => [a, b, b])] };
    const { reachedTarget, warnings } = await simplify(bound, padded, { triangles: 50 });
    assert.equal(reachedTarget, false);
    assert.match(warnings.join(), /Gave 32 triangles, fewer than 50/);
  });

  it('leaves a mesh with no area at all as it is', async () => {
    const collapsed = moved(sheet(2), () => [1, 2, 3]);
    for (const target of [{ triangles: 2 }, { maxError: 1 }]) {
      assert.deepEqual((await simplify(bound, collapsed, { ...target, measure: true })).after, collapsed);
    }
  });

  it('takes a target beyond 32 bits for a large one', async () => {
    const { triangles } = await simplify(bound, sphere(2), { triangles: 2 ** 32 + 20 });
    assert.equal(triangles, sphere(2).faces.length);
  });

  it('leaves a mesh that is small enough as it is', async () => {
    const mesh = await bound.load(quadSheet(3));
    const result = await bound.run('simplify', { mesh, ratio: 1 });
    assert.deepEqual([result.reachedTarget, result.error], [true, { rms: 0, max: 0, colour: 0 }]);
    assert.deepEqual(await bound.shapeOf(result.mesh.id, false), quadSheet(3));
    assert.equal((await simplify(bound, cube(), { triangles: 100 })).triangles, 12);
  });

  it('finds the box in a finely cut one, with its own coordinates', async () => {
    const side = (axis: number, at: number) => {
      const turned = moved(
        sheet(16),
        ([x, y]) => [0, 1, 2].map((k) => 0.1 * [x, y, at][(k + axis) % 3]) as Point,
      );
      return at ? turned : reversed(turned);
    };
    const box = merge(...[0, 1, 2].flatMap((axis) => [side(axis, 0), side(axis, 1)]));
    const { after, error } = await simplify(bound, box, { triangles: 12, measure: true });
    assert.ok(error.max < 1e-6);
    assert.deepEqual([...new Set(after.points.flat())].sort(), [0, 0.1]);
  });

  it('thins out a vertex with hundreds of faces', async () => {
    const rim = Array.from({ length: 600 }, (_, i): Point => [
      Math.cos((Math.PI * i) / 300),
      Math.sin((Math.PI * i) / 300),
      0,
    ]);
    const faces = rim.flatMap((_, i) => [
      [i, (i + 1) % 600, 600],
      [(i + 1) % 600, i, 601],
    ]);
    const cone: Shape = { points: [...rim, [0, 0, 1], [0, 0, 0]], faces };
    const { after, triangles } = await simplify(bound, cone, { triangles: 100 });
    assert.equal(triangles, 100);
    assert.deepEqual(surfaceKind(after), surfaceKind(cube()));
    assert.ok(twoWayDistance(after, cone, 300).max < 0.005);
  });

  it('reports the error that a plain reference finds, at any scale and place', async () => {
    const shape = lumpy(sphere(4));
    const plain = await simplify(bound, shape, { triangles: 200, measure: true });
    const { rms, max } = twoWayDistance(shape, plain.after);
    assertClose([plain.error.rms / rms, plain.error.max / max], [1, 1], 0.03);
    for (const [factor, offset] of [
      [1e-100, 0],
      [1e100, 0],
      [1, 4e6],
    ]) {
      const placed = moved(shape, (p) => add(scale(p, factor), [offset, -offset, 0]));
      const { triangles, error } = await simplify(bound, placed, { triangles: 200, measure: true });
      assertClose([triangles, error.rms / factor / rms], [200, 1], 0.1);
    }
  });

  // In thousandths of the diagonal. Each is under 0.8 of the error of libigl's qslim.
  for (const [name, target, released] of [
    ['igea.ply', 2686, 0.406],
    ['stanford-bunny.obj', 1400, 0.704],
    ['fandisk.obj', 600, 0.091],
    ['fertility.off', 900, 0.803],
  ] as const) {
    it(`has at most 3% more error than the first release on ${name}, and its topology`, async function () {
      const result = await simplify(bound, modelPath(this, name), { triangles: target, measure: true });
      const { min, max } = result.mesh.bounds;
      assert.ok(result.reachedTarget);
      const share = (1000 * result.error.rms) / length(subtract(max, min)) / released;
      // Half the error would be a fault in measuring it.
      assert.ok(share > 0.5 && share <= 1.03, `${share} of the released error`);
      if (result.before.faces.length > 100_000) return;
      assert.deepEqual(surfaceKind(result.after), surfaceKind(result.before));
    });
  }

  it('keeps the topology of an STL file', async function () {
    const { before, after, reachedTarget } = await simplify(bound, modelPath(this, 'conrod.stl'), {
      ratio: 0.2,
    });
    assert.ok(reachedTarget);
    assert.deepEqual(surfaceKind(after), surfaceKind(before));
  });

  for (const [name, shape, maxError, method] of [
    ['a ring', lumpy(torus(60, 30)), 0.01, 'quadric'],
    ['an open sheet', sheet(40, (x, y) => 0.1 * Math.sin(9 * x * y)), 0.002, 'quadric'],
    ['a ball', lumpy(sphere(4)), 0.05, 'shortest-edge'],
  ] as const) {
    it(`holds a largest error on ${name}, with about as few triangles as a search finds`, async () => {
      const { after, triangles, error } = await simplify(bound, shape, { maxError, method, measure: true });
      assert.ok(error.max <= maxError && twoWayDistance(shape, after).max <= maxError);
      assert.deepEqual(surfaceKind(after), surfaceKind(shape));
      const fewer = await simplify(bound, shape, {
        triangles: Math.floor(triangles / 1.2),
        method,
        measure: true,
      });
      assert.ok(fewer.error.max > maxError);
    });
  }

  it('holds a largest error where a coarse face could pass over a hole, a pit or a second layer', async () => {
    const holed = (shape: Shape) => {
      const isInHole = ([x, y]: Point) =>
        Math.hypot(x - 0.4, y - 0.5) < 0.2 || Math.hypot(x - 0.8, y - 0.3) < 0.05;
      return { ...shape, faces: shape.faces.filter((face) => !face.some((v) => isInHole(shape.points[v]))) };
    };
    for (let seed = 1; seed <= 3; seed++) {
      const random = seededRandom(seed);
      const maxError = 0.004 * seed;
      const pitted = sheet(50, (x, y) => 0.05 * Math.sin(5 * x * y) - (random() < 0.005 ? 2 * maxError : 0));
      const above = moved(pitted, (p) => add(p, [0.3, 0, maxError / 2]));
      for (const shape of [holed(pitted), merge(holed(pitted), above)]) {
        const { before, after } = await simplify(bound, shape, { maxError });
        assert.ok(after.faces.length < before.faces.length / 4);
        assert.ok(twoWayDistance(before, after, 4000).max <= maxError, `seed ${seed}`);
      }
    }
  });

  it('holds a largest error on flawed meshes, and at the extremes', async () => {
    for (let seed = 1; seed <= 6; seed++) {
      const { before, after } = await simplify(bound, flawedRing(seed), { maxError: 0.02 * seed });
      assert.ok(after.faces.length < before.faces.length);
      assert.ok(twoWayDistance(before, after, 2000).max <= 0.02 * seed, `seed ${seed}`);
    }
    assert.equal((await simplify(bound, sphere(3), { maxError: 0 })).triangles, 512);
    assert.equal((await simplify(bound, sphere(3), { maxError: 1e300 })).triangles, 4);
    assert.equal((await simplify(bound, sheet(20), { maxError: 1e-5 })).triangles, 2);
  });

  it('says why it removes nothing within an error that rounding dwarfs', async () => {
    assert.deepEqual((await simplify(bound, sheet(20), { maxError: 1e-5 })).warnings, []);
    assert.match(
      (await simplify(bound, sheet(20), { maxError: 1e-7 })).warnings.join(),
      /within the rounding/,
    );
  });

  it('refuses a point cloud and a bad target', async () => {
    await assert.rejects(
      simplify(bound, casePath('points-only.ply'), { ratio: 0.5 }),
      /no faces to simplify/,
    );
    await assert.rejects(simplify(bound, cube(), { ratio: 2 }), /above 0 and at most 1/);
    await assert.rejects(simplify(bound, cube(), { maxError: -1 }), /a length of 0 or more/);
    await assert.rejects(simplify(bound, cube(), { ratio: 0.5, triangles: 4 }), /cannot be used with/);
  });
});

describeAgreement('simplify', (cpu, cuda) => {
  for (const options of [
    { ratio: 0.02 },
    { ratio: 0.1, method: 'shortest-edge' },
    { maxError: 0.005 },
  ] as const) {
    it(`gives the same count and error for ${JSON.stringify(options)}`, async () => {
      const shape = lumpy(torus(200, 80));
      const a = await simplify(cpu, shape, { ...options, measure: true });
      const b = await simplify(cuda, shape, { ...options, measure: true });
      assert.equal(a.triangles, b.triangles);
      assertClose([b.error.rms / a.error.rms, b.error.max / a.error.max], [1, 1], 0.02);
    });
  }
});
