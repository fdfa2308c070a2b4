// Searches in loose trees, against references that have no tree or a different one.
import assert from 'node:assert/strict';

import { distanceTo, twoWayDistance } from '../references/distance';
import { intersectionsOf } from '../references/intersections';
import { referenceWinding } from '../references/winding';
import { describeAgreement, describeOnBackends } from '../support/engine';
import { cube, merge, moved, type Shape, sphere, torus } from '../support/shapes';
import { fannedCylinder, FAR, gear, stray, tilt, tilted } from '../support/slivers';
import { add, assertClose, length, type Point, scale, seededRandom, subtract } from '../support/vectors';

const rounded = (shape: Shape) => moved(shape, (point) => point.map(Math.fround) as Point);
const stackOf = (shape: Shape, count: number, move: (point: Point, layer: number) => Point) =>
  merge(...Array.from({ length: count }, (_, layer) => moved(shape, (point) => move(point, layer))));

/** A flat fan whose rim now and then steps back, so that it lies on itself, or leaves the plane. */
function foldedFan(seed: number): Shape {
  const random = seededRandom(seed);
  const rim = Array.from({ length: 130 }, (_, i): Point => {
    const angle = (i - (random() < 0.08 ? 2.5 : 0)) / 200;
    return [Math.cos(angle), Math.sin(angle), random() < 0.1 ? 0.004 * (random() - 0.5) : 0];
  });
  return { points: [[0, 0, 0], ...rim], faces: rim.slice(1).map((_, i) => [0, i + 1, i + 2]) };
}

/** Layers of two triangles, of which some lean into their neighbours. */
function leaningStack(seed: number) {
  const random = seededRandom(seed);
  const roof = { ...sphere(0), faces: sphere(0).faces.slice(0, 2) };
  return stackOf(roof, 70, (point, layer) => scale(point, 1 + (layer + (random() < 0.1 ? 2 : 0)) / 1024));
}

/** Parallel needles, of which some end exactly on a side of the next. */
function comb(seed: number) {
  const random = seededRandom(seed);
  const points = Array.from({ length: 130 }, (_, i): Point[] => [
    [0, 4 * i, 0],
    [0, 4 * i + 2, 0],
    random() < 0.2 ? [2048, 4 * i + 4, 0] : [4096, 4 * i, 0],
  ]).flat();
  return {
    points: points.map(([x, y]): Point => [x, x + y, x]),
    faces: Array.from({ length: 130 }, (_, i) => [3 * i, 3 * i + 1, 3 * i + 2]),
  };
}

/** In and around the tilted cylinder, at all distances from its side. */
function pointsAbout(count: number) {
  const random = seededRandom(count);
  return Array.from({ length: count }, () => {
    const [angle, radius] = [7 * random(), 1 + (2 * random() - 1) ** 5];
    return tilt([radius * Math.cos(angle), radius * Math.sin(angle), 5 * random() - 0.5]).map(
      Math.fround,
    ) as Point;
  });
}

describeOnBackends('slivers, fans and stacks', ({ run, load, shapeOf }) => {
  const isLoose = async (mesh) => (await run('prepare', { mesh, structure: 'bvh' })).loose;
  const distancesTo = async (other, points: Point[]) =>
    (await run('distanceMap', { mesh: await load({ points, faces: [] }), other })).layer.values;

  it('make a tree loose, as even surfaces do not', async () => {
    const shells = stackOf(sphere(1), 200, (point, layer) => scale(point, 1 + layer / 400));
    for (const shape of [fannedCylinder(2000), tilted(fannedCylinder(2000, 'corner')), gear(2000), shells])
      assert.equal(await isLoose(await load(shape)), true);
    for (const shape of [
      cube(),
      sphere(5),
      tilted(torus(150, 40)),
      merge(sphere(4), cube([-1e4, -1e4, -3e4], 2e4)),
    ])
      assert.equal(await isLoose(await load(shape)), false);
  });

  for (const make of [foldedFan, leaningStack, comb]) {
    it(`lose no intersection: ${make.name}`, async () => {
      for (const shape of [make(1), rounded(tilted(make(2)))]) {
        const mesh = await load(shape);
        const expected = intersectionsOf(shape).pairs;
        const { pairs, triangles } = await run('selfIntersections', { mesh });
        assert.ok(expected.length > 3 && (await isLoose(mesh)));
        assert.equal(pairs, expected.length);
        assert.deepEqual(new Set(triangles), new Set(expected.flat()));
      }
    });
  }

  it('give the distance to within rounding', async () => {
    const points = pointsAbout(60);
    for (const from of ['centre', 'corner'] as const) {
      const shape = rounded(tilted(fannedCylinder(2000, from)));
      assertClose(await distancesTo(await load(shape), points), points.map(distanceTo(shape)), 2e-6);
    }
  });

  it('give the distance to a needle, from beside it and from past its tip', async () => {
    for (const width of [1e-2, 1e-4, 1e-6, 1e-8]) {
      const needle: Shape = {
        points: [
          [0, 0, 0],
          [1, 0, 0],
          [1, width, 0],
        ],
        faces: [[0, 1, 2]],
      };
      const along = Array.from({ length: 40 }, (_, i) => (i + 0.5) / 20 - 1);
      const points = along.map((x) => tilt([x, (x * width) / 2, x > 0 ? 0.01 : 0]));
      const expected = along.map((x) => (x > 0 ? 0.01 : Math.hypot(x, (x * width) / 2)));
      assertClose(await distancesTo(await load(tilted(needle)), points), expected, 4e-7);
    }
  });

  it('give the winding number', async () => {
    const shape = rounded(tilted(fannedCylinder(2000)));
    const points = pointsAbout(300).filter((_, i) => i % 2);
    const { layer } = await run('windingAtPoints', {
      mesh: await load(shape),
      points: new Float32Array(points.flat()),
    });
    assertClose(layer.values, referenceWinding(shape, points), 1e-5);
  });

  it('are compared out to a stray vertex', async () => {
    const shape = stray(fannedCylinder(200));
    const other = await load(moved(shape, (point) => scale(point, 1.001)));
    const { max } = await run('compare', { mesh: await load(shape), other });
    assertClose(max / FAR, 0.001, 1e-6);
  });

  it('are simplified within an error that is wider than they are', async () => {
    for (const seed of [1, 2]) {
      const random = seededRandom(seed);
      // A few raised ribs, which no face may pass over.
      const cylinder = moved(fannedCylinder(640, seed % 2 ? 'centre' : 'corner'), ([x, y, z]) => {
        const radius = random() < 0.02 ? 1.08 : 1;
        return [radius * x, radius * y, z];
      });
      const [shape, maxError] = [rounded(tilted(cylinder)), 0.02 * seed];
      const { mesh } = await run('simplify', { mesh: await load(shape), maxError, measure: false });
      const { max } = twoWayDistance(shape, await shapeOf(mesh.id), 700);
      assert.ok(mesh.triangles < 250 && max <= maxError, `seed ${seed}: ${mesh.triangles} within ${max}`);
    }
  });

  it('are remeshed where a large fan starts on a crease', async () => {
    const shape = fannedCylinder(320, 'corner');
    const { mesh } = await run('remesh', { mesh: await load(shape), edge: 0.3 });
    assert.ok(twoWayDistance(shape, await shapeOf(mesh.id), 300).max < 0.03);
    const { inspection } = await run('inspect', { mesh: mesh.id });
    assert.ok(inspection.closed && inspection.selfIntersections === 0 && mesh.triangles < 1500);
  });

  it('tile a polygon whose first corner has strayed', async () => {
    const shape = gear(4000);
    const mesh = await load({ ...shape, points: shape.points.with(0, [1e3 * FAR, 0, 0]) });
    assert.equal((await run('selfIntersections', { mesh })).pairs, 0);
  });

  it('bury nothing in one plane, but a speck within another on that plane is buried', async () => {
    const drawing = stackOf(gear(200), 2, (point, layer) => add(point, [4 * layer - 2, 0, 0]));
    const specks = [cube([0, 0, 1e-7], 8e-7), cube([2e-7, 2e-7, 3e-7], 4e-7)];
    const buriedIn = async (shape: Shape) =>
      (await run('inspect', { mesh: await load(shape) })).inspection.buriedFaces;
    assert.equal(await buriedIn(rounded(tilted(drawing))), 0);
    assert.equal(await buriedIn(merge(drawing, ...specks)), 12);
  });

  it('let no ray slip through a vertex', async () => {
    const shape = rounded(tilted(fannedCylinder(1000)));
    const [mesh, origin] = [await load(shape), tilt([0.1, 0.2, 3])];
    for (const point of shape.points.filter((_, i) => i % 5 === 0 || i >= 500)) {
      const { hit } = await run('pick', { mesh, origin, direction: subtract(point, origin) });
      assertClose(hit!.position, point, 1e-4);
    }
  });

  it('are searched in a cloud with detail at every scale, whose tree would be too deep', async () => {
    const axes: Point[] = [
      [1, 0, 0],
      [0, 1, 0],
      [0, 0, 1],
    ];
    const points = Array.from({ length: 60 }, (_, k) => axes.map((axis) => scale(axis, 2 ** -k))).flat();
    const queries = points.slice(0, 40).map((point) => add(scale(point, 1.1), [1e-7, 0, 0]));
    const nearest = (query: Point) => Math.min(...points.map((point) => length(subtract(point, query))));
    assertClose(await distancesTo(await load({ points, faces: [] }), queries), queries.map(nearest), 2e-7);
  });
});

describeAgreement('loose trees', (cpu, cuda) => {
  it('find the same pairs where two cylinders cross', async () => {
    const shape = merge(tilted(fannedCylinder(4000, 'corner')), fannedCylinder(400));
    const [ours, theirs] = [cpu, cuda].map(async ({ run, load }) => {
      const { pairs, triangles } = await run('selfIntersections', { mesh: await load(shape) });
      return { pairs, triangles };
    });
    assert.ok((await ours).pairs > 1000);
    assert.deepEqual(await theirs, await ours);
  });
});
