import assert from 'node:assert/strict';

import type { MeshId } from '../../extension/protocol/mesh';
import type { OptionsOf } from '../../extension/protocol/operations';
import { describeAgreement, describeOnBackends, triples } from '../support/engine';
import { casePath } from '../support/files';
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
import { add, assertClose, type Point, seededRandom } from '../support/vectors';
import {
  assertSoundByReference,
  boxShape,
  cellsOf,
  inFloats,
  latticeBoxes,
  soundInspection,
  turned,
  volumeOf,
} from './solids';

const KINDS = ['union', 'difference', 'intersection'] as const;

function randomPair(seed: number, fineness = 1): [Shape, Shape] {
  const random = seededRandom(seed);
  const point = (): Point => [random() - 0.5, random() - 0.5, random() - 0.5];
  const offset = point();
  return [
    torus(24 * fineness, 12 * fineness),
    moved(turned(torus(20 * fineness, 10 * fineness, 0.5), point(), 3 * random()), (p) => add(p, offset)),
  ];
}

describeOnBackends('boolean', (bound) => {
  const { run, load, open, shapeOf } = bound;

  async function combine(
    a: Shape | MeshId,
    b: Shape | MeshId,
    options: OptionsOf<'boolean'>,
    message?: string,
  ) {
    const [mesh, other] = await Promise.all(
      [a, b].map(async (source) => (typeof source === 'number' ? source : load(source))),
    );
    const result = await run('boolean', { mesh, other, ...options });
    assert.equal(result.rebuiltParts, 0, message);
    return { ...result, ...(await soundInspection(bound, result.mesh.id, message)) };
  }

  async function volumes(a: Shape, b: Shape, options: OptionsOf<'boolean'> = {}, message?: string) {
    const found = [];
    for (const kind of KINDS) found.push((await combine(a, b, { kind, ...options }, message)).volume);
    return found;
  }

  it('joins, subtracts and intersects two cubes', async () => {
    const [a, b] = [cube([0, 0, 0], 2), cube([1, 1, 1], 2)];
    assertClose(await volumes(a, b), [15, 7, 1], 1e-12);
    for (const kind of KINDS) assertSoundByReference(await shapeOf((await combine(a, b, { kind })).mesh.id));
  });

  it('leaves a cavity where what is subtracted lies inside', async () => {
    const { volume, cavities } = await combine(cube([0, 0, 0], 3), cube([1, 1, 1]), { kind: 'difference' });
    assertClose([volume, cavities], [26, 1], 1e-12);
  });

  it('agrees with the cells of boxes on a lattice', async () => {
    for (let seed = 1; seed <= 25; seed++) {
      const [a, b] = [latticeBoxes(seed, 1 + (seed % 4)), latticeBoxes(100 + seed, 1 + (seed % 3))];
      const [inA, inB] = [cellsOf(a), cellsOf(b)];
      const cells = {
        union: inA.filter((held, i) => held || inB[i]),
        difference: inA.filter((held, i) => held && !inB[i]),
        intersection: inA.filter((held, i) => held && inB[i]),
      };
      for (const kind of KINDS) {
        const result = combine(
          merge(...a.map(boxShape)),
          merge(...b.map(boxShape)),
          { kind },
          `${kind} ${seed}`,
        );
        if (cells[kind].length === 0) await assert.rejects(result, /nothing would be left/);
        else assertClose((await result).volume, cells[kind].length, 1e-4);
      }
    }
  });

  it('gives a shape back from itself', async () => {
    const shape = inFloats(torus(24, 12));
    for (const kind of ['union', 'intersection'] as const)
      assert.deepEqual(await shapeOf((await combine(shape, shape, { kind })).mesh.id), shape);
    await assert.rejects(combine(shape, shape, { kind: 'difference' }), /lies within the other mesh/);
  });

  for (const precision of ['single', 'double'] as const) {
    it(`joins a shape with itself turned by 1e-7, in ${precision} precision`, async () => {
      const shapes = [cube([1, 2, 3]), sphere(3), torus(24, 12), merge(...latticeBoxes(5, 3).map(boxShape))];
      for (const [i, shape] of shapes.entries()) {
        const { volume: own } = await combine(shape, shape, { precision });
        for (const kind of ['union', 'intersection'] as const) {
          const { volume } = await combine(
            shape,
            turned(shape, [1, 2 * i, 3 - i], 1e-7),
            { kind, precision },
            `${kind} ${i}`,
          );
          assertClose(volume / own, 1, 1e-5);
        }
      }
    });
  }

  it('keeps the sum of the volumes', async () => {
    for (let seed = 1; seed <= 8; seed++) {
      // The last is fine enough for the screen to clear most of it.
      const [a, b] = randomPair(seed, seed === 8 ? 8 : 1);
      const [precision, tolerance] = seed % 2 ? (['double', 1e-11] as const) : (['single', 1e-6] as const);
      const [union, difference, intersection] = await volumes(a, b, { precision }, `seed ${seed}`);
      assertClose(
        [union + intersection, difference + intersection],
        [volumeOf(a) + volumeOf(b), volumeOf(a)],
        tolerance,
      );
    }
  });

  it('takes inputs that are open, inside out, unwelded or overlapping', async () => {
    const lidless = keepFaces(cube([0, 0, 0], 2), (corners) => corners.some(([, , z]) => z < 2));
    const tangled = merge(reversed(cube([1, 1, 1], 2)), reversed(cube([2, 1, 1], 2)));
    assertClose(await volumes(unwelded(lidless), tangled), [19, 7, 1], 1e-6);
  });

  it("converts the second mesh to the first one's unit", async () => {
    const [inches, millimetres] = await Promise.all(
      ['cube-1-inch', 'cube-25.4-mm'].map((name) => open(casePath(`faults/${name}.3mf`))),
    );
    const { mesh, volume, warnings } = await combine(inches, millimetres, { kind: 'union' });
    assertClose(volume, 1, 1e-6);
    assert.deepEqual([mesh.unit, warnings.length], ['inch', 1]);
  });

  it('keeps the colours of one mesh, and leaves the other plain', async () => {
    const { points, faces } = cube([1, 1, 1], 2);
    const values = new Float32Array(points.flatMap(() => [1, 0, 0, 1]));
    const painted = await run('fromData', {
      data: {
        positions: new Float32Array(points.flat()),
        corners: new Uint32Array(faces.flat()),
        attributes: [{ name: 'color', domain: 'vertex', width: 4, values }],
      },
    });
    const { mesh } = await combine(cube([0, 0, 0], 2), painted.mesh.id, { kind: 'difference' });
    const { positions, corners, attributes } = (await run('toData', { mesh: mesh.id })).data;
    const places = triples(positions);
    for (const face of triples(corners)) {
      const isNotch = [0, 1, 2].some((axis) => face.every((vertex) => places[vertex][axis] === 1));
      for (const vertex of face)
        assertClose(
          attributes[0].values.subarray(4 * vertex, 4 * vertex + 3),
          isNotch ? [1, 0, 0] : [0.8, 0.8, 0.8],
          1e-6,
        );
    }
  });

  it('says why nothing is left', async () => {
    await assert.rejects(
      combine(cube(), cube([2, 0, 0]), { kind: 'intersection' }),
      /does not overlap the other mesh/,
    );
    await assert.rejects(combine(cube(), await open(casePath('points-only.ply')), {}), /point cloud/);
  });
});

describeAgreement('boolean', (cpu, cuda) => {
  it('gives the same solid', async () => {
    for (const [a, b] of [randomPair(1), randomPair(2, 8)]) {
      for (const kind of KINDS) {
        const [first, second] = await Promise.all(
          [cpu, cuda].map(async ({ run, load, shapeOf }) =>
            shapeOf((await run('boolean', { mesh: await load(a), other: await load(b), kind })).mesh.id),
          ),
        );
        assert.deepEqual(second, first);
      }
    }
  });
});
