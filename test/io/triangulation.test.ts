import assert from 'node:assert/strict';

import fc from 'fast-check';

import { on } from '../support/engine';
import { assertClose, dot, type Point, seededRandom } from '../support/vectors';
import { areaVector } from './support';

type Outline = number[][];
const cpu = on('cpu');

async function cut(points: Point[]) {
  const mesh = await cpu.load({ points, faces: [[...points.keys()]] });
  return (await cpu.shapeOf(mesh)).faces;
}

/** Triangles of an outline's corners tile it exactly when none is turned over and its sides are theirs. */
async function assertTiled(outline: Outline, place = ([x, y]: number[]): Point => [x, y, 0]) {
  const triangles = await cut(outline.map(place));
  assert.equal(triangles.length, outline.length - 2);
  const areas = triangles.map(
    (triangle) => areaVector(triangle.map((corner): Point => [outline[corner][0], outline[corner][1], 0]))[2],
  );
  const shoelace = outline.reduce(
    (sum, [x, y], at) => sum + outline.at(at - 1)![0] * y - outline.at(at - 1)![1] * x,
    0,
  );
  assertClose(
    areas.reduce((sum, area) => sum + Math.abs(area), 0),
    Math.abs(shoelace),
    1e-9 * Math.abs(shoelace),
  );
  const sides = new Set(
    triangles.flatMap((triangle) => triangle.map((corner, k) => `${corner} ${triangle[(k + 1) % 3]}`)),
  );
  assert.ok(outline.every((_, corner) => sides.has(`${corner} ${(corner + 1) % outline.length}`)));
  return areas;
}

/** Around a random tree of grid cells, with every grid point on the way: concave, collinear and touching itself. */
function mazeOutline(seed: number, cells: number): Outline {
  const random = seededRandom(seed);
  const outline = [
    [0, 0],
    [1, 0],
    [1, 1],
    [0, 1],
  ];
  const taken = new Set(['0.5,0.5']);
  while (taken.size < cells) {
    const at = Math.floor(random() * outline.length);
    const [[ax, ay], [bx, by]] = [outline[at], outline[(at + 1) % outline.length]];
    const [dx, dy] = [by - ay, ax - bx];
    const cell = String([(ax + bx + dx) / 2, (ay + by + dy) / 2]);
    if (!taken.has(cell)) outline.splice(at + 1, 0, [ax + dx, ay + dy], [bx + dx, by + dy]);
    taken.add(cell);
  }
  return outline;
}

const around = (count: number, radius: (corner: number) => number): Outline =>
  Array.from({ length: count }, (_, corner) => {
    const [length, angle] = [radius(corner), (2 * Math.PI * corner) / count];
    return [length * Math.cos(angle), length * Math.sin(angle)];
  });

describe('cutting a face into triangles', () => {
  it('splits a convex quad from its first corner, and a dart through its notch', async () => {
    assert.deepEqual(
      await cut([
        [0, 0, 0],
        [3, 0, 0],
        [4, 4, 1],
        [0, 1, 0],
      ]),
      [
        [0, 1, 2],
        [0, 2, 3],
      ],
    );
    assert.deepEqual(
      await cut([
        [0, 0, 0],
        [2, 1, 0],
        [4, 0, 0],
        [2, 3, 0],
      ]),
      [
        [0, 1, 3],
        [1, 2, 3],
      ],
    );
  });

  it('tiles large convex outlines, with few triangles at any corner', async () => {
    for (const count of [33, 63, 64, 65, 1000]) {
      const outline = around(count, () => 1);
      await assertTiled(outline);
      const corners = (await cut(outline.map(([x, y]) => [x, y, 0]))).flat();
      assert.ok(corners.filter((corner) => corner === 0).length <= 2 * Math.log2(count));
    }
  });

  it('tiles stars, either way round and in a tilted plane far from the origin', async () => {
    const radii = fc.array(fc.double({ min: 0.01, max: 1, noNaN: true }), { minLength: 4, maxLength: 60 });
    const property = fc.asyncProperty(radii, fc.boolean(), async (lengths, backward) => {
      const outline = around(lengths.length, (corner) => lengths[corner]);
      await assertTiled(backward ? outline.reverse() : outline, ([x, y]) => [
        5e5 + x + y,
        4e6 - y,
        2 * x - y,
      ]);
    });
    await fc.assert(property, { seed: 1, numRuns: 150 });
  });

  it('tiles outlines that run straight and touch themselves, without a triangle of no area', async () => {
    for (let seed = 0; seed < 150; seed++) {
      const areas = await assertTiled(mazeOutline(seed, 2 + (seed % 40)));
      assert.ok(
        areas.every((area) => area > 0),
        `seed ${seed}`,
      );
    }
  });

  it('tiles an outline with a spike of no width', async () => {
    await assertTiled([
      [0, 0],
      [2, 0],
      [2, 1],
      [5, 1],
      [2, 1],
      [2, 2],
      [0, 2],
    ]);
  });

  it('leaves open a hole that the outline reaches by a bridge', async () => {
    await assertTiled([
      [0, 0],
      [4, 0],
      [4, 4],
      [0, 4],
      [0, 0],
      [1, 1],
      [1, 3],
      [3, 3],
      [3, 1],
      [1, 1],
    ]);
  });

  it('keeps a bent face facing one way', async () => {
    const points = around(24, (corner) => (corner % 2 ? 1 : 0.4)).map(([x, y]): Point => [x, y, 0.3 * x * y]);
    for (const triangle of await cut(points))
      assert.ok(dot(areaVector(triangle.map((corner) => points[corner])), [0, 0, 1]) > 0);
  });

  it('gives n − 2 triangles for a line, a point and a scribble', async () => {
    const random = seededRandom(2);
    const places: ((corner: number) => Point)[] = [
      (corner) => [corner % 7, 0, 0],
      () => [1, 1, 1],
      () => [random(), random(), random()],
    ];
    for (const place of places)
      assert.equal((await cut(Array.from({ length: 3000 }, (_, corner) => place(corner)))).length, 2998);
  });

  it('tiles a star and a comb of 50,000 corners', async () => {
    const random = seededRandom(3);
    await assertTiled(around(50_000, () => 0.5 + random()));
    await assertTiled([
      [50_000, -1],
      ...Array.from({ length: 50_000 }, (_, at) => [50_000 - at, at % 2 ? 1000 : 0]),
      [0, -1],
    ]);
  });
});
