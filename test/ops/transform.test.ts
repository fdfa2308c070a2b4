import assert from 'node:assert/strict';

import { Matrix3, Matrix4, Vector3 } from 'three';
import { sidesOf } from '../../extension/protocol/mesh';
import { describeAgreement, describeOnBackends, triples } from '../support/engine';
import { casePath } from '../support/files';
import { cube, moved, quadCube, sphere } from '../support/shapes';
import { assertClose, length, seededRandom } from '../support/vectors';

/** 1 × 2 × 4, away from zero. */
const brick = moved(cube(), ([x, y, z]) => [x + 1, 2 * y + 1, 4 * z + 1]);

function randomMatrix(seed: number) {
  const random = seededRandom(seed);
  return [...[0, 1, 2].map(() => [0, 1, 2, 3].map(() => 4 * random() - 2)), [0, 0, 0, 1]];
}

describeOnBackends('transform', ({ run, load, open, shapeOf }) => {
  const transform = async (mesh, options) =>
    run('transform', { mesh: typeof mesh === 'number' ? mesh : await load(mesh), ...options });
  const inspect = async ({ mesh }) => (await run('inspect', { mesh: mesh.id })).inspection;

  it("turns each up axis onto each other without mirroring, starting from the format's", async () => {
    for (const [from, fromUp] of ['x', 'y', 'z'].entries()) {
      for (const [to, up] of ['x', 'y', 'z'].entries()) {
        const result = await transform(brick, { fromUp, up });
        assert.deepEqual([result.mesh.bounds.min[to], result.mesh.bounds.max[to]], [1, 1 + 2 ** from]);
        assert.deepEqual([result.mesh.up, (await inspect(result)).volume], [up, 8]);
      }
    }
    const yToZ = await transform(await open(casePath('open-box.obj')), { up: 'z' });
    assert.deepEqual(yToZ.matrix.flat(), [1, 0, 0, 0, 0, 0, -1, 0, 0, 1, 0, 0, 0, 0, 0, 1]);
    const identity = new Matrix4().elements;
    assert.deepEqual((await transform(yToZ.mesh.id, { up: 'z' })).matrix.flat(), identity);
    const stl = await open(casePath('faults/plate.stl'));
    assert.deepEqual((await transform(stl, { up: 'z' })).matrix.flat(), identity);
  });

  it("measures height and the plate along the result's up axis", async () => {
    const { mesh } = await transform(brick, { up: 'z', height: 80, onPlate: true });
    assert.deepEqual([sidesOf(mesh.bounds), mesh.bounds.min[2]], [[40, 160, 80], 0]);
  });

  it('converts units, and reads a height in the unit of the result', async () => {
    const inch = await open(casePath('faults/cube-1-inch.3mf'));
    for (const [source, options, side, unit] of [
      [inch, { unit: 'mm' }, 25.4, 'millimeter'],
      [inch, { height: '50.8mm' }, 2, 'inch'],
      [inch, { height: 3, unit: 'cm' }, 3, 'centimeter'],
      [inch, { scale: 2 }, 2, 'inch'],
      [cube(), { unit: 'm', assumeUnit: 'millimeter' }, 0.001, 'meter'],
      [cube(), { height: '80mm' }, 80, 'millimeter'],
      [cube(), { height: '8cm', unit: 'mm' }, 80, 'millimeter'],
      [cube(), { height: '100%' }, Math.sqrt(3), null],
    ] as const) {
      const { mesh } = await transform(source, options);
      assertClose(sidesOf(mesh.bounds), [side, side, side], 1e-7 * side);
      assert.equal(mesh.unit, unit);
    }
    await assert.rejects(transform(cube(), { unit: 'mm' }), /has no unit.*--assume-unit/);
  });

  it('normalises a mesh by its faces, and a cloud by its points', async () => {
    const withStray = { ...brick, points: [...brick.points, [100, 100, 100]] };
    for (const shape of [withStray, { ...brick, faces: [] }]) {
      const { mesh } = await transform(shape, { normalize: 'cube' });
      assert.deepEqual(mesh.bounds, { min: [-0.125, -0.25, -0.5], max: [0.125, 0.25, 0.5] });
      const { points } = await shapeOf((await transform(shape, { normalize: 'sphere' })).mesh.id);
      assertClose(points.slice(0, 8).map(length), Array(8).fill(1), 1e-15);
    }
  });

  it('moves points and normals as three.js does, and keeps a mirrored solid right side out', async () => {
    const ball = sphere(2);
    const { mesh } = await run('normals', { mesh: await load(ball) });
    const normalsOf = async (id) => triples((await run('toData', { mesh: id })).data.attributes[0].values);
    const [normals, { volume }] = [await normalsOf(mesh.id), await inspect({ mesh })];
    const signs = new Set();
    for (let seed = 0; seed < 12; seed++) {
      const result = await transform(mesh.id, { matrix: randomMatrix(seed) });
      const reference = new Matrix4().fromArray(randomMatrix(seed).flat()).transpose();
      const forNormals = new Matrix3().getNormalMatrix(reference);
      assertClose(
        (await shapeOf(result.mesh.id)).points.flat(),
        ball.points.flatMap((p) => new Vector3(...p).applyMatrix4(reference).toArray()),
        1e-14,
      );
      assertClose(
        (await normalsOf(result.mesh.id)).flat(),
        normals.flatMap((n) => new Vector3(...n).applyNormalMatrix(forNormals).toArray()),
        1e-6,
      );
      assertClose((await inspect(result)).volume, volume * Math.abs(reference.determinant()), 1e-9);
      signs.add(Math.sign(reference.determinant()));
    }
    assert.equal(signs.size, 2);
  });

  it('keeps polygons, and each corner with its UV, through a mirror', async () => {
    const { points, faces } = quadCube();
    const corners = new Uint32Array(faces.flat());
    const values = new Float32Array(faces.flatMap((face, f) => face.flatMap((vertex) => [vertex, f])));
    const data = {
      positions: new Float32Array(points.flat()),
      corners,
      faceStarts: new Uint32Array([0, 4, 8, 12, 16, 20, 24]),
      attributes: [{ name: 'uv', domain: 'corner', width: 2, values }],
    };
    const matrix = new Matrix4().makeScale(-1, 1, 1).elements;
    const rows = [0, 4, 8, 12].map((at) => matrix.slice(at, at + 4));
    const { mesh } = await transform((await run('fromData', { data })).mesh.id, { matrix: rows });
    const after = (await run('toData', { mesh: mesh.id })).data;
    assert.deepEqual([...after.corners.subarray(0, 4)], [0, 1, 3, 2]);
    assert.deepEqual(
      [...after.attributes[0].values],
      [...after.corners].flatMap((vertex, i) => [vertex, i >> 2]),
    );
  });

  it('keeps floats, unless the mesh goes too far from zero for them', async () => {
    const small = await load(sphere(2), Float32Array);
    const positionsAfter = async (x) => {
      const matrix = [
        [1, 0, 0, x],
        [0, 1, 0, 0],
        [0, 0, 1, 0],
        [0, 0, 0, 1],
      ];
      return (await run('arrays', { mesh: (await transform(small, { matrix })).mesh.id })).positions;
    };
    const [near, far] = [await positionsAfter(0), await positionsAfter(1e7)];
    assert.ok(near instanceof Float32Array);
    assertClose(
      far.map((value, i) => (i % 3 ? value : value - 1e7)),
      near,
      1e-8,
    );
  });

  it('refuses what has no answer', async () => {
    const flat = moved(cube(), ([x, , z]) => [x, 0, z]);
    await assert.rejects(transform(flat, { height: 1 }), /has no height along y/);
    await assert.rejects(transform(brick, { scale: 1e200 }), /past the limit/);
    await assert.rejects(transform(brick, { scale: 2, height: 1 }), /scale cannot be used with height/);
    const [a, b, , last] = randomMatrix(0);
    await assert.rejects(transform(brick, { matrix: [a, b, [0, 0, 0, 1], last] }), /would flatten/);
    await assert.rejects(transform(brick, { matrix: [a, b, last, a] }), /last row/);
  });
});

describeAgreement('transform', (cpu, cuda) => {
  it('gives the same bits', async () => {
    const mesh = await cpu.load(sphere(5), Float32Array);
    const options = { mesh, matrix: randomMatrix(1), normalize: 'sphere', onPlate: true };
    const [a, b] = [await cpu.run('transform', options), await cuda.run('transform', options)];
    assert.deepEqual([a.matrix, await cpu.shapeOf(a.mesh.id)], [b.matrix, await cpu.shapeOf(b.mesh.id)]);
  });
});
