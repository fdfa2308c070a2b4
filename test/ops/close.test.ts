// The first step to a solid, judged by brute force: edges that cancel, and winding numbers by solid angles.
import assert from 'node:assert/strict';

import type { MeshId, MeshInfo } from '../../extension/protocol/mesh';
import { describeAgreement, describeOnBackends, type Bound } from '../support/engine';
import { casePath } from '../support/files';
import {
  cube,
  fanned,
  keepFaces,
  merge,
  moved,
  quadCube,
  reversed,
  type Shape,
  sphere,
} from '../support/shapes';
import { add, assertClose, cross, dot, length, type Point, scale, subtract, unit } from '../support/vectors';
import { latticeSoup } from './flawed';
import { quadSheet, sheet } from './sheets';

const THICKNESS = 0.01;

const trianglesOf = (shape: Shape) => fanned(shape).faces.map((face) => face.map((v) => shape.points[v]));
const volumeOf = (shape: Shape) =>
  trianglesOf(shape).reduce((sum, [a, b, c]) => sum + dot(a, cross(b, c)) / 6, 0);

function openEdges(shape: Shape) {
  const surplus = new Map<string, number>();
  for (const corners of trianglesOf(shape)) {
    corners.forEach((corner, k) => {
      const [from, to] = [corner.join(), corners[(k + 1) % 3].join()];
      const key = [from, to].sort().join(' ');
      if (from !== to) surplus.set(key, (surplus.get(key) ?? 0) + (from < to ? 1 : -1));
    });
  }
  return [...surplus.values()].filter(Boolean).length;
}

/** Van Oosterom and Strackee 1983. */
function windingAt(shape: Shape, point: Point) {
  const angles = trianglesOf(shape).map((corners) => {
    const [a, b, c] = corners.map((corner) => unit(subtract(corner, point)));
    return 2 * Math.atan2(dot(a, cross(b, c)), 1 + dot(a, b) + dot(b, c) + dot(c, a));
  });
  return Math.round(angles.reduce((a, b) => a + b) / (4 * Math.PI)) + 0;
}

/** Whether one of many rays from a point on the shape meets no other face (Möller and Trumbore 1997). */
function shows(shape: Shape, point: Point) {
  const blocks = (direction: Point, [a, b, c]: Point[]) => {
    const [ab, ac, from] = [b, c, point].map((corner) => subtract(corner, a));
    const [p, q] = [cross(direction, ac), cross(from, ab)];
    const [u, v, distance] = [dot(from, p), dot(direction, q), dot(ac, q)].map((x) => x / dot(ab, p));
    return u >= 0 && v >= 0 && u + v <= 1 && distance > 1e-9;
  };
  const triangles = trianglesOf(shape);
  const directions = sphere(3).points.map((direction) => add(direction, [0.013, 0.029, 0.007]));
  return directions.some((direction) => !triangles.some((corners) => blocks(direction, corners)));
}

/** Each face of `input` has solid on just one side. */
function assertInPlace(result: Shape, input: Shape) {
  for (const [a, b, c] of trianglesOf(input)) {
    const middle = scale(add(a, add(b, c)), 1 / 3);
    const step = scale(unit(cross(subtract(b, a), subtract(c, a))), THICKNESS / 20);
    const sides = [add(middle, step), subtract(middle, step)].map((point) => windingAt(result, point));
    assert.equal(sides.filter(Boolean).length, 1, `at ${middle.join(', ')}`);
  }
}

async function closeOn({ run, load, shapeOf }: Bound, source: Shape | MeshId) {
  const mesh = typeof source === 'number' ? source : await load(source);
  const result = (await run('close' as never, { mesh, thickness: THICKNESS } as never)) as {
    mesh: MeshInfo;
    holes: number;
    thickenedSheets: number;
  };
  const shape = await shapeOf(result.mesh.id);
  assert.equal(openEdges(shape), 0);
  return { shape, id: result.mesh.id, counts: [result.holes, result.thickenedSheets] };
}

const bottomless = (shape: Shape) => {
  const lowest = Math.min(...shape.points.map(([, , z]) => z));
  return keepFaces(shape, (corners) => corners.some(([, , z]) => z > lowest));
};
const box = (corner: Point, size: Point) =>
  moved(cube(), (point) => add(corner, point.map((share, axis) => share * size[axis]) as Point));
const banner = sheet(8, (x, y) => 0.08 * Math.sin(9 * x) * y);
const fin: Shape = {
  points: [
    [1, 0, 0],
    [1, 0, 1],
    [2, -1, 0.5],
  ],
  faces: [[0, 1, 2]],
};

describeOnBackends('closing for a solid', (bound) => {
  const close = (source: Shape | MeshId) => closeOn(bound, source);

  it('leaves closed shells as they are, crossing or hollow, and turns those that are inside out', async () => {
    const shells = merge(cube([0, 0, 0], 3), reversed(cube([1, 1, 1])), cube([2.5, 2.5, 2.5]));
    assert.deepEqual((await close(shells)).shape, shells);
    assertClose(volumeOf((await close(reversed(cube()))).shape), 1, 1e-12);
  });

  it('covers a hole although the cover crosses another part', async () => {
    const { shape, counts } = await close(merge(bottomless(cube()), box([0.4, 0.4, -1], [0.2, 0.2, 1.05])));
    assert.deepEqual(counts, [1, 0]);
    assertClose(volumeOf(shape), 1 + 0.04 * 1.05, 1e-12);
  });

  it('thickens a flat sheet behind its front, by the thickness', async () => {
    const { shape, counts } = await close(sheet(4));
    assert.deepEqual(counts, [0, 1]);
    assert.deepEqual([...new Set(shape.points.map(([, , z]) => z))], [0, -THICKNESS]);
    assertClose(volumeOf(shape), THICKNESS, 1e-12);
  });

  it('thickens a banner, and each leaf of foliage', async () => {
    const leaf = sheet(3, (x) => 0.3 * x * (1 - x));
    const leaves = [1, 2, 3].map((i) => moved(leaf, (point) => add(point, [1.2 * i, 0, 0])));
    const { shape, counts } = await close(merge(banner, ...leaves));
    assert.deepEqual(counts, [0, 4]);
    assertInPlace(shape, merge(banner, ...leaves));
    assertClose(volumeOf(shape), 4.1 * THICKNESS, 0.1 * THICKNESS);
  });

  it('thickens a double-sided sheet once, however its sides are cut', async () => {
    const quads = quadSheet(4, (x) => 0.5 * x * x);
    const otherCut = { ...quads, faces: quads.faces.map(([a, b, c, d]) => [b, a, d, c]) };
    for (const back of [reversed(fanned(quads)), fanned(otherCut)]) {
      const { shape, counts } = await close(merge(fanned(quads), back));
      assert.deepEqual(counts, [0, 1]);
      assertInPlace(shape, quads);
      assertClose(volumeOf(shape), 1.148 * THICKNESS, 0.02 * THICKNESS);
    }
    assert.deepEqual((await close(await bound.open(casePath('faults/two-sided-sheet.obj')))).counts, [0, 1]);
  });

  it('thickens a fin, single or double-sided, without tearing the solid that it is on', async () => {
    for (const fins of [fin, reversed(fin), merge(fin, reversed(fin))]) {
      const { shape, counts } = await close(merge(cube(), fins));
      assert.deepEqual(counts, [0, 1]);
      assertInPlace(shape, merge(cube(), fin));
      assert.equal(windingAt(shape, [0.5, 0.5, 0.5]), 1);
    }
  });

  it('thickens a flange that runs all round a solid, and drops a wall inside it', async () => {
    const ball = sphere(2);
    const equator = ball.points
      .filter(([, , z]) => z === 0)
      .sort(([a, b], [c, d]) => Math.atan2(b, a) - Math.atan2(d, c));
    const count = equator.length;
    const flange = fanned({
      points: [...equator, ...equator.map((point) => scale(point, 1.5))],
      faces: equator.map((_, i) => [i, i + count, ((i + 1) % count) + count, (i + 1) % count]),
    });
    const flanged = await close(merge(flange, ball));
    assert.deepEqual(flanged.counts, [0, 1]);
    assert.deepEqual(
      [0.5, -0.5].map((z) => windingAt(flanged.shape, [0, 0, z])),
      [1, 1],
    );
    const walled = await close(merge({ points: equator, faces: [[...equator.keys()]] }, ball));
    assert.deepEqual([walled.counts, walled.shape.faces.length], [[0, 0], ball.faces.length]);
  });

  it('thickens a cloth whose cover would swallow the table in plain view under it', async () => {
    const cloth = bottomless(box([0, 0, 0], [3, 3, 1]));
    const table = box([0.3, 0.3, 0.1], [2.4, 2.4, 0.5]);
    const { shape, counts } = await close(merge(cloth, table));
    assert.deepEqual(counts, [0, 1]);
    assertInPlace(shape, merge(cloth, table));
  });

  it('covers a shallow boss whose back is against a solid', async () => {
    const boss = keepFaces(sphere(3), (corners) => corners.every(([, , z]) => z > 0.85));
    assert.deepEqual((await close(merge(boss, box([-1, -1, 0], [2, 2, 0.95])))).counts, [1, 0]);
    assert.deepEqual((await close(boss)).counts, [0, 1]);
  });

  it('bridges a gap between two halves, but caps the ends of a short tube', async () => {
    const ball = sphere(4);
    const halves = await close(
      keepFaces(ball, (corners) => corners.every(([x, , z]) => Math.abs(z + 0.3 * x) > 0.08)),
    );
    assert.deepEqual(halves.counts, [1, 0]);
    assertClose(volumeOf(halves.shape), volumeOf(ball), 0.04);
    const tube = moved(
      keepFaces(quadCube(), (_, face) => face > 1),
      ([x, y, z]) => [x, y, z / 10],
    );
    assertClose(volumeOf((await close(tube)).shape), 0.1, 1e-12);
  });

  it('thickens a Möbius strip', async () => {
    const points = Array.from({ length: 48 }, (_, i): Point => {
      const [angle, across] = [(Math.PI * (i >> 1)) / 12, i % 2 ? 0.2 : -0.2];
      const radius = 1 + across * Math.cos(angle / 2);
      return [radius * Math.cos(angle), radius * Math.sin(angle), across * Math.sin(angle / 2)];
    });
    const faces = Array.from({ length: 24 }, (_, i) => [
      2 * i,
      2 * i + 1,
      ...(i < 23 ? [2 * i + 3, 2 * i + 2] : [0, 1]),
    ]);
    const strip = fanned({ points, faces });
    const { shape, counts } = await close(strip);
    assert.deepEqual(counts, [0, 1]);
    assertInPlace(shape, strip);
  });

  it("gives a sheet's back its front's colours and texture", async () => {
    const { points, faces } = sheet(3);
    const corners = new Uint32Array(faces.flat());
    const attributes = [
      { name: 'shade', domain: 'vertex' as const, width: 1, values: Float32Array.from(points, ([x]) => x) },
      {
        name: 'uv',
        domain: 'corner' as const,
        width: 2,
        values: new Float32Array([...corners].flatMap((v) => points[v].slice(0, 2))),
      },
    ];
    const { data } = await bound.run('toData', { mesh: await bound.load({ points, faces }) });
    const { mesh } = await bound.run('fromData', { data: { ...data, attributes } });
    const { shape, id } = await close(mesh.id);
    const [shade, uv] = (await bound.run('toData', { mesh: id })).data.attributes;
    assertClose(
      shade.values,
      shape.points.map(([x]) => x),
      1e-7,
    );
    assertClose(
      uv.values,
      shape.faces.flat().flatMap((v) => shape.points[v].slice(0, 2)),
      1e-7,
    );
  });

  it('closes any soup, and keeps its faces that show', async () => {
    const lost: string[] = [];
    for (let seed = 0; seed < 60; seed++) {
      const soup = latticeSoup(seed, 4 + seed / 2);
      const { shape } = await close(soup);
      for (const [a, b, c] of trianglesOf(soup)) {
        const normal = cross(subtract(b, a), subtract(c, a));
        const middle = add(scale(a, 0.31), add(scale(b, 0.33), scale(c, 0.36)));
        const sides = [1, -1].map((side) => windingAt(shape, add(middle, scale(unit(normal), side * 2e-4))));
        if (length(normal) > 0 && !sides.some(Boolean) && shows(soup, middle)) lost.push(`seed ${seed}`);
      }
    }
    // A known limit: films are found at four places a face, and in this flat soup one lies between them.
    assert.deepEqual(lost, ['seed 45']);
  });
});

describeAgreement('closing for a solid', (cpu, cuda) => {
  it('makes the same surface', async () => {
    const shape = merge(
      bottomless(cube()),
      fin,
      moved(banner, (point) => add(point, [0, 0, 2])),
    );
    assert.deepEqual((await closeOn(cuda, shape)).shape, (await closeOn(cpu, shape)).shape);
  });
});
