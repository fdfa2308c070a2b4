// Very many holes, shells or rim edges, and far outliers beside them.
import assert from 'node:assert/strict';

import type { MeshId } from '../../extension/protocol/mesh';
import { distanceTo } from '../references/distance';
import { referenceWinding } from '../references/winding';
import {
  cubesInRow,
  nested,
  onGround,
  plateVolume,
  sieve,
  toplessPlate,
  wavyTube,
  withStray,
} from '../support/crowded-shapes';
import { describeAgreement, describeOnBackends } from '../support/engine';
import { cube, keepFaces, merge, moved, reversed, type Shape, sphere, torus } from '../support/shapes';
import { tilted } from '../support/slivers';
import { add, assertClose, cross, type Point, scale, seededRandom, subtract, unit } from '../support/vectors';
import { assertFields, cracked, SOUND } from './flawed';

/** Shells whose winding numbers wander about the sound ones. With `flawed`, some are open, doubled or cross others. */
function randomShells(seed: number, layout: 'nest' | 'tower', flawed: boolean) {
  const random = seededRandom(seed);
  const shells: Shape[] = [];
  for (let i = 0, winding = 0; i < 110; i++) {
    const inward = random() < (layout === 'nest' ? 0.25 + 0.5 * winding : 0.2);
    const flaw = flawed ? Math.floor(30 * random()) : -1;
    const shift: Point = [flaw === 0 ? 0.0271 : 0, 0, layout === 'tower' ? (flawed ? 1.37 : 5) * i : 0];
    let shell = moved(tilted(sphere(0)), (point) => add(scale(point, 2 - i / 110), shift));
    if (inward) shell = reversed(shell);
    if (flaw === 1) shell = keepFaces(shell, (_, face) => face !== i % 8);
    for (let copies = flaw === 2 ? 2 : 1; copies > 0; copies--) {
      shells.push(shell);
      winding += inward ? -1 : 1;
    }
  }
  return merge(...shells);
}

/** At each face's centroid, without the face itself. */
function windingAtFaces(shape: Shape) {
  const [front, back] = [1e-8, -1e-8].map((step) =>
    referenceWinding(
      shape,
      shape.faces.map((face) => {
        const [a, b, c] = face.map((vertex) => shape.points[vertex]);
        return add(scale(add(a, add(b, c)), 1 / 3), scale(unit(cross(subtract(b, a), subtract(c, a))), step));
      }),
    ),
  );
  return front.map((value, i) => (value + back[i]) / 2);
}

const OUTLIERS: [string, (shape: Shape) => Shape][] = [
  ['a vertex at 1e5', (shape) => withStray(shape, 1e5)],
  ['a vertex at 1e9', (shape) => withStray(shape, 1e9)],
  ['a vertex at 1e13', (shape) => withStray(shape, 1e13)],
  ['a vertex at 1e30', (shape) => withStray(shape, 1e30)],
  ['a ground of 1e3', (shape) => onGround(shape, 1e3)],
  ['a ground of 1e9', (shape) => onGround(shape, 1e9)],
];

describeOnBackends('crowded meshes', ({ run, load, shapeOf }) => {
  const inspect = async (source: Shape | MeshId) => {
    const mesh = typeof source === 'number' ? source : await load(source);
    return (await run('inspect', { mesh })).inspection;
  };
  const repaired = async (
    shape: Shape,
    Precision: typeof Float32Array | typeof Float64Array = Float64Array,
  ) => (await run('repair', { mesh: await load(shape, Precision) })).mesh.id;

  for (const layout of ['nest', 'tower'] as const) {
    it(`finds the faces that sums of solid angles call buried or inside out, in a ${layout} of shells`, async () => {
      for (const seed of [1, 2, 3]) {
        const shape = randomShells(seed, layout, seed > 1);
        const values = windingAtFaces(shape);
        const count = (isPast: (value: number) => boolean) => values.filter(isPast).length;
        const expected = { buriedFaces: count((v) => v > 1.01), insideOutFaces: count((v) => v < -0.25) };
        assert.ok(expected.insideOutFaces > 0);
        assertFields(await inspect(shape), expected, `seed ${seed}`);
      }
    });
  }

  it('tells cavities from buried shells, and counts copies', async () => {
    assertFields(await inspect(nested(100, true)), { ...SOUND, cavities: 50 });
    assertFields(await inspect(nested(100, false)), { cavities: 0, buriedFaces: 99 * 128 });
    assertFields(await inspect(cubesInRow(100, [0, 0, 0])), { duplicateTriangles: 1188, buriedFaces: 1200 });
  });

  it('measures through copies, also where they face both ways', async () => {
    const mesh = await load(cubesInRow(200, [0, 0, 0]));
    assert.ok((await run('prepare', { mesh, structure: 'bvh' })).loose);
    const { thickness } = await run('measure', { mesh, minWall: 0.5 });
    assertClose([thickness!.min!, thickness!.median!], [1, 1], 1e-6);
    assertClose(
      (await run('compare', { mesh, other: await load(cube([0, 0, 0], 0.9)) })).max,
      0.1 * 3 ** 0.5,
      1e-6,
    );
    assertFields(await inspect((await run('solidify', { mesh })).mesh.id), { ...SOUND, triangles: 12 });
    // Each face then has a back, and no thickness.
    const films = await load(merge(cubesInRow(100, [0, 0, 0]), reversed(cubesInRow(100, [0, 0, 0]))));
    assertClose((await run('measure', { mesh: films, minWall: 0.5 })).thickness!.median!, 0, 1e-6);
  });

  it('knows which side of a spike the shells inside it are on', async () => {
    for (const count of [5, 100]) {
      const spiked = await load(withStray(nested(count, false), 1e9), Float32Array);
      assertFields(await inspect(spiked), { insideOutFaces: 0, buriedFaces: (count - 1) * 128 });
    }
  });

  for (const [name, withOutlier] of OUTLIERS) {
    it(`finds the same faults beside ${name}`, async () => {
      const flawed = merge(
        sieve(10, 5),
        cube([-1.1, -0.05, -0.05], 0.1),
        reversed(cube([0, 0, 0], 0.01)),
        cracked(cube([0, 0, 1], 0.5), 1e-6),
      );
      const { buriedFaces, insideOutFaces, roundingCracks, selfIntersections, degenerateTriangles } =
        await inspect(flawed);
      assert.deepEqual([buriedFaces, insideOutFaces, roundingCracks], [12, 12, 12]);
      assertFields(await inspect(withOutlier(flawed)), {
        // An open ground takes a half from every winding number above it.
        buriedFaces: name.includes('ground') ? 0 : buriedFaces,
        insideOutFaces,
        roundingCracks,
        selfIntersections,
        degenerateTriangles,
      });
    });

    it(`measures distances and winding numbers as precisely beside ${name}`, async () => {
      const random = seededRandom(1);
      // On the side away from the spike, and nearer to the ring than to the ground.
      const points = Array.from({ length: 100 }, (): Point => [
        -0.5 - random(),
        random() - 0.5,
        random() - 0.4,
      ]);
      const ring = torus(30, 15);
      const mesh = await load(withOutlier(ring));
      const { layer } = await run('distanceMap', { mesh: await load({ points, faces: [] }), other: mesh });
      assertClose(layer.values.map(Math.abs), points.map(distanceTo(ring)), 1e-6);
      const winding = await run('windingAtPoints', { mesh, points: new Float64Array(points.flat()) });
      const ground = name.includes('ground') ? -0.5 : 0;
      assertClose(
        winding.layer.values,
        referenceWinding(ring, points).map((value) => value + ground),
        2e-3,
      );
    });

    it(`fills every hole, and moves no vertex, beside ${name}`, async () => {
      const holed = sieve(10, 5);
      const mesh = await repaired(withOutlier(holed));
      const isGround = name.includes('ground');
      assertFields(await inspect(mesh), isGround ? { holes: 1, components: 2, selfIntersections: 0 } : SOUND);
      const kept = new Set((await shapeOf(mesh)).points.map(String));
      assert.ok(holed.points.slice(1).every((point) => kept.has(String(point))));
    });
  }

  it('finds the nearest point of a cloud that has one at 1e38', async () => {
    const { points } = moved(sphere(3), (point) => scale(point, 0.01));
    const other = await load({ points: [...points, [1e38, 0, 0]], faces: [] });
    const mesh = await load({ points: points.map((point) => scale(point, 2)), faces: [] });
    const { layer } = await run('distanceMap', { mesh, other });
    assertClose(layer.values, Array<number>(points.length).fill(0.01), 1e-8);
  });

  it('drops a large shell that is buried, and keeps one that shows', async () => {
    const beside = (shift: number) => moved(sphere(5), (point) => add(scale(point, 0.5), [shift, 0, 0]));
    assertFields(await inspect(await repaired(merge(sphere(5), beside(0)))), { components: 1 });
    assertFields(await inspect(await repaired(merge(sphere(5), beside(2)))), { components: 2 });
  });

  it('gives a plate its top, around each of its bores', async () => {
    for (const shape of [toplessPlate(12, 9), tilted(toplessPlate(12, 9))]) {
      const after = await inspect(await repaired(shape, Float32Array));
      assertFields(after, { ...SOUND, components: 1 });
      assert.equal(after.vertices - after.edges + after.triangles, 2 - 2 * 108);
      assertClose(after.volume!, plateVolume(108), 1e-3);
    }
  });

  it('spans a long, wavy rim as a soap film would', async () => {
    // Low waves leave a film that is harmonic: r² sin 2θ = 2xy, times their height.
    const height = 0.02;
    const tube = wavyTube(1000, 2, height);
    const mesh = await repaired(tube);
    assertFields(await inspect(mesh), SOUND);
    const inner = (await shapeOf(mesh)).points.filter(([x, y]) => Math.hypot(x, y) < 0.99);
    assert.ok(inner.length > 1000);
    assertClose(
      inner.map(([, , z]) => z - Math.round(z)),
      inner.map(([x, y]) => 2 * x * y * height),
      height / 100,
    );
  });
});

describeAgreement('crowded meshes', (cpu, cuda) => {
  it('have the same findings', async () => {
    for (const shape of [randomShells(4, 'nest', true), withStray(sieve(10, 5), 1e9)]) {
      const [ours, theirs] = await Promise.all(
        [cpu, cuda].map(async ({ run, load }) => run('inspect', { mesh: await load(shape) })),
      );
      const { buriedFaces, insideOutFaces, selfIntersections, cavities } = ours.inspection;
      assertFields(theirs.inspection, { buriedFaces, insideOutFaces, selfIntersections, cavities });
    }
  });
});
