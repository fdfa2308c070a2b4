import assert from 'node:assert/strict';

import type { OptionsOf } from '../../extension/protocol/operations';
import { oneWayDistance, surfaceArea, distanceTo } from '../references/distance';
import { intersectionsOf } from '../references/intersections';
import { surfaceKind } from '../references/surface-kind';
import { type Bound, describeAgreement, describeOnBackends } from '../support/engine';
import { casePath, modelPath, publicPath } from '../support/files';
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
import {
  add,
  assertClose,
  dot,
  length,
  type Point,
  scale,
  seededRandom,
  subtract,
  unit,
} from '../support/vectors';
import { average, loadWith, painted, read } from './attributes';
import { assertFields, cracked, latticeSoup, SOUND } from './flawed';
import { areaVectors, sheet } from './sheets';

const anglesOf = ({ points, faces }: Shape) =>
  faces.flatMap((face) =>
    face.map((vertex, k) => {
      const [u, v] = [1, 2].map((step) => unit(subtract(points[face[(k + step) % 3]], points[vertex])));
      return (Math.acos(dot(u, v)) * 180) / Math.PI;
    }),
  );
const sidesOf = ({ points, faces }: Shape) =>
  faces.flatMap((face) =>
    face.map((vertex, k) => length(subtract(points[vertex], points[face[(k + 1) % 3]]))),
  );
const least = (values: number[]) => values.reduce((a, b) => Math.min(a, b));
const mean = (values: number[]) => values.reduce((a, b) => a + b) / values.length;
const volumeOf = (shape: Shape) =>
  areaVectors(shape).reduce((sum, area, face) => sum + dot(area, shape.points[shape.faces[face][0]]) / 6, 0);
const hasPoints = (shape: Shape, points: Point[]) =>
  points.every((wanted) => shape.points.some((point) => point.join() === wanted.join()));

/** As CAD programs write it: slivers from end to end, and fans at the ends. A `top` of 0 makes a cone. */
function rod(sides: number, height: number, top = 1): Shape {
  const ring = (radius: number, z: number) =>
    Array.from({ length: sides }, (_, i): Point => {
      const angle = (2 * Math.PI * i) / sides;
      return [radius * Math.cos(angle) + 0, radius * Math.sin(angle) + 0, z];
    });
  const faces = Array.from({ length: sides }, (_, a) => {
    const b = (a + 1) % sides;
    const bottom = a > 0 && b > 0 ? [[0, b, a]] : [];
    const lid = bottom.map((face) => face.map((v) => v + sides).reverse());
    return [[a, b, b + sides], ...bottom, ...(top > 0 ? [[a, b + sides, a + sides], ...lid] : [])];
  });
  return { points: [...ring(1, 0), ...ring(top, height)], faces: faces.flat() };
}

/** Two rounds of a ball, `gap` apart, whose corners do not line up. */
const thinShell = (gap: number) =>
  merge(sphere(2), reversed(moved(sphere(2), (point) => scale(point, 1 - gap))));

async function remeshed(bound: Bound, input: Shape, options: OptionsOf<'remesh'>) {
  const mesh = await bound.load(input, Float32Array);
  const result = await bound.run('remesh', { mesh, measure: false, ...options });
  const inspect = async () => (await bound.run('inspect', { mesh: result.mesh.id })).inspection;
  return { ...result, shape: await bound.shapeOf(result.mesh.id), inspect };
}

describeOnBackends('remesh', (bound) => {
  it('covers a ball with even triangles whose corners are on it, and measures them', async () => {
    const ball = sphere(3);
    const { shape, deviation, angles, edgeLength } = await remeshed(bound, ball, {
      edge: 0.25,
      measure: true,
    });
    assert.deepEqual(surfaceKind(shape), surfaceKind(ball));
    assert.ok(least(anglesOf(shape)) > 30);
    assertClose(mean(sidesOf(shape)), 0.25, 0.02);
    assertClose(Math.max(...shape.points.map(distanceTo(ball))), 0, 1e-6);
    assertClose([angles.min, edgeLength.mean], [least(anglesOf(shape)), mean(sidesOf(shape))], 1e-6);
    assertClose(deviation.max / oneWayDistance(ball, shape, 3000).max, 1.1, 0.11);
  });

  it('keeps the corners, edges and planes of a box exactly, also from a soup', async () => {
    for (const input of [cube(), unwelded(cube())]) {
      const { shape } = await remeshed(bound, input, { edge: 0.13 });
      assert.ok(hasPoints(shape, cube().points));
      assertClose([volumeOf(shape), surfaceArea(shape)], [1, 6], 1e-12);
      assert.ok(least(anglesOf(shape)) > 25);
      // Welded in the file too, as a mesher of volumes needs it.
      assert.equal(shape.points.length, shape.faces.length / 2 + 2);
    }
  });

  it('keeps only the creases that are sharper than the feature angle', async () => {
    const prism = rod(18, 2);
    const volumeAt = async (featureAngle: number) =>
      volumeOf((await remeshed(bound, prism, { edge: 0.5, featureAngle })).shape);
    assertClose(await volumeAt(15), volumeOf(prism), 1e-5);
    assert.ok((await volumeAt(25)) < volumeOf(prism) - 0.01);
  });

  it('makes plump triangles of long slivers and wide fans, and keeps the tip of a cone', async () => {
    for (const input of [rod(400, 30), rod(64, 3, 0)]) {
      const { shape, inspect } = await remeshed(bound, input, { edge: 0.4 });
      assertFields(await inspect(), SOUND);
      assert.ok(least(anglesOf(shape)) > 15, `${least(anglesOf(shape))}°`);
      assertClose(volumeOf(shape) / volumeOf(input), 0.98, 0.02);
      assert.equal(Math.max(...shape.points.map(([, , z]) => z)), input.points.at(-1)[2]);
    }
  });

  it('uses shorter edges on the rim of a thin plate', async () => {
    const { shape } = await remeshed(
      bound,
      moved(cube(), ([x, y, z]) => [x, y, z / 64]),
      { edge: 0.2 },
    );
    assert.ok(least(anglesOf(shape)) > 12);
    assertClose(volumeOf(shape), 1 / 64, 1e-12);
    assert.ok(Math.max(...sidesOf(shape)) > 0.15);
  });

  it('keeps the border of a sheet with a hole, coarser and finer', async () => {
    const inHole = (point: Point) => [0, 1].every((axis) => point[axis] > 0.25 && point[axis] < 0.5);
    const holed = keepFaces(sheet(32), (corners) => !inHole(average(corners)));
    for (const edge of [0.2, 0.02]) {
      const { shape } = await remeshed(bound, holed, { edge });
      assert.deepEqual(surfaceKind(shape), surfaceKind(holed));
      assertClose(surfaceArea(shape), 15 / 16, 1e-12);
      assert.ok(areaVectors(shape).every(([, , z]) => z > 0));
    }
  });

  it('gives about as many triangles as were asked for, or says why not', async () => {
    for (const [input, triangles] of [
      [torus(48, 24), 700],
      [cube(), 3000],
      [rod(100, 5), 1500],
    ] as const) {
      const { mesh, warnings } = await remeshed(bound, input, { triangles });
      assertClose(mesh.triangles / triangles, 1, 0.05);
      assert.deepEqual(warnings, []);
    }
    const { shape, warnings } = await remeshed(bound, cube(), { triangles: 2 });
    assertClose(volumeOf(shape), 1, 1e-12);
    assert.match(warnings.join(), /Gave 12 triangles, not 2/);
  });

  it('makes no crossing in a shell that is thinner than its own error', async () => {
    const { shape } = await remeshed(bound, thinShell(0.002), { edge: 0.5 });
    const { pairs, degenerate, duplicate } = intersectionsOf(shape);
    assert.deepEqual([pairs, degenerate, duplicate], [[], 0, 0]);
    assert.deepEqual(surfaceKind(shape), surfaceKind(thinShell(0.002)));
  });

  it('takes that care only where it is needed', async () => {
    const apart = moved(sphere(4), (point) => add(point, [5, 0, 0]));
    const { shape, inspect } = await remeshed(bound, merge(thinShell(0.002), apart), { edge: 0.4 });
    assert.equal((await inspect()).selfIntersections, 0);
    assertClose(mean(sidesOf(keepFaces(shape, ([[x]]) => x > 3))), 0.4, 0.06);
  });

  it('keeps parts that overlap each on its own surface, and says that they cross', async () => {
    const boxes = merge(cube(), cube([0.3, 0.45, 0.4]));
    const { shape, warnings } = await remeshed(bound, boxes, { edge: 0.15 });
    assertClose([volumeOf(shape), surfaceArea(shape)], [2, 12], 1e-5);
    assert.match(warnings.join(), /^The input crosses itself/);
  });

  it('keeps sheets joined along edges and at points that are not manifold', async () => {
    const boxes = merge(cube(), cube([1, 1, 0]), cube([2, 2, 1]));
    const { shape, inspect } = await remeshed(bound, boxes, { edge: 0.2 });
    assertFields(await inspect(), { components: 1, holes: 0, nonManifoldEdges: 4, selfIntersections: 0 });
    assertClose(volumeOf(shape), 3, 1e-12);
    assert.ok(least(anglesOf(shape)) > 20);
    assert.equal(new Set(shape.points.map(String)).size, shape.points.length);
  });

  it('gives both sides of a two-sided sheet the same triangles', async () => {
    const front = sheet(3, (x) => x * x * 0.3);
    const { shape, inspect } = await remeshed(bound, merge(front, reversed(front)), { edge: 0.1 });
    assertFields(await inspect(), { duplicateTriangles: shape.faces.length / 2, selfIntersections: 0 });
    assertClose(areaVectors(shape).reduce(add), [0, 0, 0], 1e-9);
    assertClose(mean(sidesOf(shape)), 0.1, 0.01);
  });

  it('shuts rounding cracks, and turns faces that disagree with the rest', async () => {
    const ball = sphere(2);
    const mixed = { ...ball, faces: ball.faces.map((face, i) => (i % 4 ? face : [...face].reverse())) };
    assertFields(await (await remeshed(bound, cracked(ball, 1e-7), { edge: 0.2 })).inspect(), SOUND);
    const { inspect, warnings } = await remeshed(bound, mixed, { edge: 0.2 });
    assertFields(await inspect(), SOUND);
    assert.match(warnings.join(), new RegExp(`^${ball.faces.length / 4} triangles were turned over`));
  });

  it('stitches an edge that has a vertex on one side only', async () => {
    const { points, faces } = sphere(1);
    const [[a, b, c], ...rest] = faces;
    const middle = points.length;
    const split = {
      points: [...points, average([points[a], points[b]])],
      faces: [[a, middle, c], [middle, b, c], ...rest],
    };
    assertFields(await (await remeshed(bound, split, { edge: 0.2 })).inspect(), SOUND);
  });

  it('keeps the tips of a needle that no crease marks', async () => {
    const needle = moved(sphere(4), ([x, y, z]) => [x, y / 20, z / 20]);
    const { shape } = await remeshed(bound, needle, { edge: 0.08, featureAngle: 180 });
    const xs = shape.points.map(([x]) => x);
    assertClose([Math.min(...xs), Math.max(...xs)], [-1, 1], 0.21 * 0.08);
  });

  it('works alike at any scale and place', async () => {
    for (const [size, place] of [
      [1e-9, 0],
      [1e12, 0],
      [1, 6e6],
    ]) {
      const mesh = await bound.load(cube([place, place, 0], size));
      const result = await bound.run('remesh', { mesh, edge: size / 5, measure: false });
      const shape = moved(await bound.shapeOf(result.mesh.id), (p) =>
        scale(subtract(p, [place, place, 0]), 1 / size),
      );
      assertClose(volumeOf(shape), 1, 1e-6);
      assertClose(mean(sidesOf(shape)), 0.2, 0.03);
    }
  });

  it('keeps random sound shapes sound, of their kind, and near', async () => {
    for (let seed = 1; seed <= 8; seed++) {
      const random = seededRandom(seed);
      const squash = 0.05 + random();
      const base = seed % 2 ? sphere(2) : torus(16, 8);
      const input = moved(base, ([x, y, z]) => scale([x, y, z * squash], 1 + 0.1 * random()));
      const edge = 0.1 + 0.6 * random();
      const { shape, inspect } = await remeshed(bound, input, { edge, featureAngle: 20 * seed });
      assertFields(await inspect(), SOUND, `seed ${seed}`);
      assert.deepEqual(surfaceKind(shape), surfaceKind(input));
      assertClose(Math.max(...input.points.map(distanceTo(shape))) / edge, 0, 0.21);
      // A ridge that is blunter than the feature angle may be cut between its vertices.
      assertClose(oneWayDistance(input, shape, 200).max / edge, 0, 1 / 3);
    }
  });

  it('keeps the area and the joins of random tangles', async () => {
    for (let seed = 1; seed <= 8; seed++) {
      const input = latticeSoup(seed, 12);
      const { shape } = await remeshed(bound, input, { edge: 0.7 });
      assertClose(surfaceArea(shape) / surfaceArea(input), 1, 0.02);
      assert.ok(surfaceKind(shape).components <= surfaceKind(input).components, `seed ${seed}`);
    }
  });

  it('refuses what it cannot do, before any work', async () => {
    const refuses = (input: Shape, options: OptionsOf<'remesh'>, message: RegExp) =>
      assert.rejects(remeshed(bound, input, options), message);
    await refuses(cube(), { edge: 5e-5 }, /would make about 5,500,000,000 triangles.*Use at least 0.00028/);
    await refuses(cube(), { edge: 1e-300 }, /countless triangles/);
    await refuses(cube(), { triangles: 3e9 }, /at most 200,000,000 triangles/);
    await refuses(
      moved(sheet(1), ([x, y]) => [x, y * 1e-9, 0]),
      { edge: 1e-7 },
      /too short for a mesh that is 1 across/,
    );
    await refuses(
      moved(sheet(2), ([x]) => [x, 0, 0]),
      { edge: 1 },
      /no area/,
    );
    await assert.rejects(
      bound.run('remesh', { mesh: await bound.open(casePath('points-only.ply')), edge: 1 }),
      /no faces/,
    );
  });
});

describeOnBackends('remesh, with attributes', (bound) => {
  for (const domain of ['corner', 'vertex'] as const) {
    it(`keeps each UV island in its place, with UVs on each ${domain}`, async () => {
      const hills = sheet(16, (x, y) => 0.03 * Math.sin(5 * x + 3 * y));
      const uvAt = ([x, y]: Point, [cx, cy]: Point) => [x + (cx > 0.5 ? 2 : 0), y + (cy > 0.25 ? 2 : 0)];
      const attributes = [painted(hills, 'uv', domain, uvAt)];
      const source = await loadWith(bound, domain === 'vertex' ? unwelded(hills) : hills, { attributes });
      for (const edge of [0.03, 0.15]) {
        const { mesh } = await bound.run('remesh', { mesh: source.id, edge, measure: false });
        const { shape, cornersOf, valuesAt } = await read(bound, mesh.id);
        assert.deepEqual(surfaceKind(shape), surfaceKind(hills));
        shape.faces.forEach((_, face) => {
          const expected = cornersOf(face).flatMap((p) => uvAt(p, average(cornersOf(face))));
          assertClose(valuesAt('uv', face).flat(), expected, 1e-5);
        });
      }
    });
  }

  it('keeps a seam that has the same patch on both sides', async () => {
    const tube = keepFaces(rod(32, 3), (corners) => new Set(corners.map(([, , z]) => z)).size > 1);
    const around = ([x, y]: Point, [, side]: Point) =>
      x < 0 ? Math.sign(side) * Math.abs(Math.atan2(y, x)) : Math.atan2(y, x);
    const attributes = [painted(tube, 'uv', 'corner', (point, centre) => [around(point, centre), point[2]])];
    const source = await loadWith(bound, tube, { attributes });
    const { mesh } = await bound.run('remesh', { mesh: source.id, edge: 0.3, measure: false });
    const { shape, cornersOf, valuesAt } = await read(bound, mesh.id);
    shape.faces.forEach((_, face) => {
      const expected = cornersOf(face).flatMap((p) => [around(p, average(cornersOf(face))), p[2]]);
      assertClose(valuesAt('uv', face).flat(), expected, 0.001);
    });
  });

  it('keeps the line between two parts on a plane', async () => {
    const flat = sheet(8);
    const partAt = ([x, y]: Point) => Number(x > 0.25 && y > 0.5);
    const faceParts = Uint32Array.from(flat.faces, (face) =>
      partAt(average(face.map((v) => flat.points[v]))),
    );
    const source = await loadWith(bound, flat, { parts: ['a', 'b'], faceParts });
    const result = await read(
      bound,
      (await bound.run('remesh', { mesh: source.id, edge: 0.09, measure: false })).mesh.id,
    );
    const areas = [0, 0];
    areaVectors(result.shape).forEach(([, , z], face) => (areas[result.faceParts[face]] += z / 2));
    assertClose(areas, [0.625, 0.375], 1e-12);
  });

  it('keeps the colours of a game asset, which come from a palette', async function () {
    const source = await bound.open(publicPath(this, 'dirty/game/chest_gold.obj'));
    const { mesh } = await bound.run('remesh', { mesh: source, edge: '4%', measure: false });
    const [before, after] = await Promise.all(
      [source, mesh.id].map(async (id) => {
        const { shape, valuesAt } = await read(bound, id, 'split');
        // The mean UV by area, which any slip into another swatch would move.
        const sums = areaVectors(shape).map((area, face) =>
          scale(average(valuesAt('uv', face).map(([u, v]): Point => [u, v, 1])), length(area)),
        );
        const total = sums.reduce(add);
        return scale(total, 1 / total[2]);
      }),
    );
    assertClose(after, before, 0.001);
  });
});

describeAgreement('remesh', (cpu, cuda) => {
  const assertAlike = async (load: (bound: Bound) => Promise<number>, options: OptionsOf<'remesh'>) => {
    const [first, second] = await Promise.all(
      [cpu, cuda].map(async (bound) => {
        const { mesh, warnings } = await bound.run('remesh', { mesh: await load(bound), ...options });
        return [warnings, (await bound.run('toData', { mesh: mesh.id })).data];
      }),
    );
    assert.deepEqual(first, second);
  };

  it('gives the same mesh in every bit', async () => {
    await assertAlike((bound) => bound.load(rod(400, 30)), { edge: 0.4 });
    await assertAlike((bound) => bound.load(thinShell(0.002)), { edge: 0.5 });
    await assertAlike((bound) => bound.load(sphere(6)), { triangles: 5000 });
  });

  it('does so for a CAD export, a dirty asset and a scan', async function () {
    for (const name of ['featuretype.STL', 'truck.obj', 'stanford-bunny.obj'])
      await assertAlike((bound) => bound.open(modelPath(this, name)), { edge: '2%' });
  });
});
