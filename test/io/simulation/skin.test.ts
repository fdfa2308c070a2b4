import assert from 'node:assert/strict';
import { join } from 'node:path';

import fc from 'fast-check';

import { assertClose, cross, dot } from '../../support/vectors';
import { areaOf, assertRefused, facesOf, folderWith, type Opened, read, trianglesOf } from '../support';
import { examine, legacyGrid } from './support';

const [TRIANGLE, QUAD, TETRA, HEXAHEDRON, WEDGE, POLYHEDRON] = [5, 9, 10, 12, 13, 42];
const CORNERS = [0, 1].flatMap((z) => [
  [0, 0, z],
  [1, 0, z],
  [1, 1, z],
  [0, 1, z],
]);
const pick = (nodes: number[], digits: string) => [...digits].map((digit) => nodes[+digit]);
const ALL = [0, 1, 2, 3, 4, 5, 6, 7];

const volumeOf = (mesh: Opened) =>
  trianglesOf(mesh).reduce((sum, [a, b, c]) => sum + dot(a, cross(b, c)) / 6, 0);
const readGrid = (...grid: Parameters<typeof legacyGrid>) => read('grid.vtk', legacyGrid(...grid));

/** Ways to fill a cube, of which any two neighbours fit. With `mirrored`, some cells are inside out. */
const FILLINGS: Record<string, (nodes: number[], mirrored: boolean) => number[][]> = {
  hexahedra: (nodes, mirrored) => [[HEXAHEDRON, ...pick(nodes, mirrored ? '45670123' : '12305674')]],
  tetrahedra: (nodes) =>
    ['0126', '0156', '0326', '0376', '0456', '0476'].map((one) => [TETRA, ...pick(nodes, one)]),
  wedges: (nodes, mirrored) =>
    ['012456', mirrored ? '032476' : '023467'].map((one) => [WEDGE, ...pick(nodes, one)]),
  'collapsed hexahedra': (nodes) => ['01224566', '02334677'].map((one) => [HEXAHEDRON, ...pick(nodes, one)]),
  polyhedra: (nodes, mirrored) => {
    const sides = mirrored
      ? ['0374', '1265', '0154', '3267', '0123', '4567']
      : ['0473', '1265', '0154', '3762', '0321', '4567'];
    return [[POLYHEDRON, 6, ...sides.flatMap((side) => [4, ...pick(nodes, side)])]];
  },
};

describe('the skin of volume cells', () => {
  const SIDE = 7;
  const cubes = fc.uniqueArray(
    fc.record({ at: fc.tuple(fc.nat(SIDE - 1), fc.nat(SIDE - 1), fc.nat(2)), mirrored: fc.boolean() }),
    {
      selector: ({ at }) => at.join(),
      minLength: 1,
      maxLength: 120,
      size: 'max',
    },
  );

  for (const [name, fill] of Object.entries(FILLINGS)) {
    it(`is the outside of any heap of cubes, as ${name}, with shared points or their own`, () =>
      fc.assert(
        fc.asyncProperty(cubes, fc.boolean(), async (heap, shared) => {
          const places: number[][] = [];
          const numbers = new Map<string, number>();
          const nodeAt = (place: number[]) => {
            if (!shared || !numbers.has(place.join())) numbers.set(place.join(), places.push(place) - 1);
            return numbers.get(place.join());
          };
          const cells = heap.flatMap(({ at, mirrored }) =>
            fill(
              CORNERS.map((corner) => nodeAt(corner.map((step, axis) => at[axis] + step))),
              mirrored,
            ),
          );
          const taken = new Set(heap.map(({ at }) => at.join()));
          const touching = heap.flatMap(({ at }) =>
            [0, 1, 2].filter((axis) => taken.has(at.with(axis, at[axis] + 1).join())),
          );
          const mesh = await readGrid(places, cells);
          assertClose(
            [areaOf(mesh), volumeOf(mesh)],
            [6 * heap.length - 2 * touching.length, heap.length],
            1e-9,
          );
          assert.equal(new Set(mesh.corners).size, mesh.positions.length / 3);
          assert.ok(facesOf(mesh).every((face) => new Set(face).size === face.length));
        }),
        { seed: 16, numRuns: 8 },
      ));
  }

  it('counts the cells that are inside out among others', async () => {
    const { warnings } = await readGrid(CORNERS, FILLINGS.tetrahedra(ALL, false));
    assert.match(warnings[0], /faces outward, though the file has 3 cells there inside out/);
  });

  it('turns a flat cell as its neighbours are turned', async () => {
    // A sliver on the top of a tetrahedral cube, which rounding has pushed through itself.
    const points = CORNERS.with(5, [1, 0, 1 - 1e-9]);
    const cells = ['0126', '0516', '0236', '0376', '0456', '0746', '4756'].map((one) => [
      TETRA,
      ...pick(ALL, one),
    ]);
    const inverted = cells.map(([type, a, b, c, d]) => [type, b, a, c, d]);
    for (const listed of [cells, inverted]) assertClose(volumeOf(await readGrid(points, listed)), 1, 1e-8);
  });

  it('has a surface element once, facing outward, with its own values or else those of its volume', async () => {
    const cells = [
      [QUAD, 0, 1, 2, 3],
      [HEXAHEDRON, ...ALL],
      [QUAD, 3, 2, 1, 0],
      [TRIANGLE, 0, 1, 8],
    ];
    const fields = 'CELL_DATA 4\nFIELD f 2\ngroup 1 4 int\n7 1 8 9\nstress 1 4 double\nnan 2.5 nan nan\n';
    const text = legacyGrid([...CORNERS, [0, -1, 0]], cells, fields);
    const mesh = await examine(join(folderWith({ 'a.vtk': text }), 'a.vtk'));
    assertClose([areaOf(mesh), volumeOf(mesh)], [6.5, 1], 1e-12);
    assert.deepEqual(mesh.fields.group[0], [1, 1, 1, 1, 7, 1, 9]);
    assert.deepEqual(mesh.fields.stress[0], [2.5, 2.5, 2.5, 2.5, 2.5, 2.5, NaN]);
  });

  it('reads a Lagrange hexahedron in the order of VTK 8 and of VTK 9', async () => {
    const edges = '01 12 32 03 45 56 76 47 04 15';
    for (const last of ['26 37', '37 26']) {
      const middles = `${edges} ${last} 07 16 05 36 02 46 06`.split(' ');
      const points = [
        ...CORNERS,
        ...middles.map(([a, b]) => CORNERS[a].map((x, axis) => (x + CORNERS[b][axis]) / 2)),
      ];
      const mesh = await readGrid(points, [[72, ...points.keys()]]);
      assertClose([areaOf(mesh), volumeOf(mesh), facesOf(mesh).length], [6, 1, 24], 1e-12);
    }
  });

  it('says when cells are listed twice, or are of a type that it does not know', async () => {
    const cells = FILLINGS.wedges(ALL, false);
    assert.match(
      (await readGrid(CORNERS, [...cells, cells[0]])).warnings.join(),
      /1 face that more than two cells share/,
    );
    await assertRefused(readGrid(CORNERS, [cells[0], cells[0]]), /listed twice/);
    assert.match((await readGrid(CORNERS, [...cells, [41, ...ALL]])).warnings.join(), /1 cell of type 41/);
  });
});
