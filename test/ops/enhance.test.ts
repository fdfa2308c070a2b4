import assert from 'node:assert/strict';

import { highBoost } from '../references/high-boost';
import { type Bound, describeAgreement, describeOnBackends, triples } from '../support/engine';
import { casePath, modelPath } from '../support/files';
import { cube, merge, moved, type Shape, sphere, unwelded } from '../support/shapes';
import { add, assertClose, dot, length, scale, seededRandom, subtract, unit } from '../support/vectors';
import { latticeSoup } from './flawed';
import { areaVectors, quadSheet, sheet } from './sheets';

const wave = (x: number) => Math.sin(12 * Math.PI * x);
const ripple = (x: number) => 0.004 * wave(x);
const bumpyBall = moved(sphere(3), (p) =>
  scale(p, 1 + 0.03 * Math.sin(7 * p[0]) * Math.cos(5 * p[1] + p[2])),
);

async function enhanced(bound: Bound, shape: Shape, boost?: number) {
  const { mesh } = await bound.run('enhance', { mesh: await bound.load(shape), boost });
  return bound.shapeOf(mesh.id, false);
}

/** The ripple's own Fourier coefficient, away from the border. */
function amplitudeOf({ points }: Shape) {
  const inner = points.filter(([x, y]) => Math.abs(x - 0.5) < 0.34 && Math.abs(y - 0.5) < 0.3);
  const total = (term: (x: number, z: number) => number) =>
    inner.reduce((sum, p) => sum + term(p[0], p[2]), 0);
  return total((x, z) => z * wave(x)) / total((x) => wave(x) ** 2);
}

const movedShare = (before: Shape, after: Shape) =>
  after.points.filter((point, v) => length(subtract(point, before.points[v])) > 1e-4).length /
  after.points.length;

function assertNoneTurned(before: Shape, after: Shape) {
  const old = areaVectors(before);
  const turned = areaVectors(after).filter((now, f) => length(old[f]) > 0 && !(dot(now, old[f]) > 0));
  assert.equal(turned.length, 0);
}

describeOnBackends('high-boost filtering', (bound) => {
  for (const [name, shape, boost] of [
    ['a bumpy ball', bumpyBall, undefined],
    ['a bumpy ball, smoothing', bumpyBall, -0.7],
    ['an open sheet', sheet(14, (x, y) => 0.02 * Math.sin(15 * x * y)), 3],
  ] as const) {
    it(`matches a serial double-precision reference on ${name}`, async () => {
      const expected = highBoost(shape, boost ?? 1.5);
      const largestMove = Math.max(...expected.map((point, v) => length(subtract(point, shape.points[v]))));
      assert.ok(largestMove > 0.01);
      assertClose((await enhanced(bound, shape, boost)).points.flat(), expected.flat(), 1e-3 * largestMove);
    });
  }

  it('multiplies a ripple by about 1 + boost', async () => {
    for (const boost of [-1, -0.5, 0.5, 1.5, 3]) {
      const gain = amplitudeOf(await enhanced(bound, sheet(72, ripple), boost)) / 0.004;
      assertClose(gain, 1 + boost, 0.2 * Math.abs(boost));
    }
  });

  it('gives the same shape at any scale and place', async () => {
    const expected = (await enhanced(bound, bumpyBall)).points.flat();
    for (const [factor, offset] of [
      [1000, 0],
      [1e-30, 0],
      [1e30, 0],
      [1, 5e6],
    ]) {
      const placed = moved(bumpyBall, (p) => add(scale(p, factor), [offset, 0, 0]));
      const back = moved(await enhanced(bound, placed), (p) =>
        scale(subtract(p, [offset, 0, 0]), 1 / factor),
      );
      assertClose(back.points.flat(), expected, 5e-5);
    }
  });

  it('changes nothing at a boost of 0, nor on a plane', async () => {
    assert.deepEqual(await enhanced(bound, bumpyBall, 0), bumpyBall);
    assert.deepEqual(await enhanced(bound, quadSheet(7)), quadSheet(7));
    const collapsed = moved(sheet(1), () => [1, 2, 3]);
    assert.deepEqual(await enhanced(bound, collapsed), collapsed);
  });

  it('leaves a part of few faces as it is', async () => {
    const boxes = moved(merge(cube(), cube([0.5, 0.5, 0.5], 2)), ([x, y, z]) => [2 * x, y, z]);
    assertClose((await enhanced(bound, boxes, 5)).points.flat(), boxes.points.flat(), 1e-4);
  });

  it('keeps an unwelded mesh together, and leaves unused vertices alone', async () => {
    const result = await enhanced(bound, merge(unwelded(bumpyBall), { points: [[7, 8, 9]], faces: [] }));
    assert.deepEqual(result.points.pop(), [7, 8, 9]);
    assert.equal(new Set(result.points.map(String)).size, bumpyBall.points.length);
    assertClose(result.points.flat(), unwelded(await enhanced(bound, bumpyBall)).points.flat(), 5e-5);
  });

  it('pays no heed to which way faces are wound', async () => {
    const faces = bumpyBall.faces.map((face, f) => (f % 200 < 70 ? [...face].reverse() : face));
    const result = await enhanced(bound, { ...bumpyBall, faces });
    assert.deepEqual(result.faces, faces);
    assertClose(result.points.flat(), (await enhanced(bound, bumpyBall)).points.flat(), 5e-5);
  });

  it('reports how far each vertex rose or sank', async () => {
    const before = moved(sheet(36, ripple), (p) => scale(p, 50));
    const { mesh, displacement } = await bound.run('enhance', { mesh: await bound.load(before) });
    const moves = (await bound.shapeOf(mesh.id)).points.map((p, v) => subtract(p, before.points[v]));
    assertClose(displacement.values.map(Math.abs), moves.map(length), 1e-6);
    const signs = moves.flatMap(([, , z], v) =>
      Math.abs(z) < 0.05 ? [] : Math.sign(z * displacement.values[v]),
    );
    assert.ok(signs.length > moves.length / 2 && signs.every((sign) => sign > 0));
  });

  it('turns stored normals with the surface, and keeps other attributes', async () => {
    const before = sheet(72, ripple);
    const normalAt = (x: number, gain: number) =>
      unit([-gain * 0.048 * Math.PI * Math.cos(12 * Math.PI * x), 0, 1]);
    const onVertices = (name: string, rows: number[][]) =>
      ({ name, domain: 'vertex', width: rows[0].length, values: new Float32Array(rows.flat()) }) as const;
    const attributes = [
      onVertices(
        'normal',
        before.points.map(([x]) => normalAt(x, 1)),
      ),
      onVertices(
        'uv',
        before.points.map(([x, y]) => [x, y]),
      ),
    ];
    const [positions, corners] = [
      new Float32Array(before.points.flat()),
      new Uint32Array(before.faces.flat()),
    ];
    const source = await bound.run('fromData', { data: { positions, corners, attributes } });
    const { mesh } = await bound.run('enhance', { mesh: source.mesh.id });
    const [normals, uvs] = (await bound.run('toData', { mesh: mesh.id })).data.attributes;
    const middle = 36 * 73 + 36;
    assertClose(triples(normals.values)[middle], normalAt(0.5, 2.5), 0.05);
    assert.deepEqual(uvs.values, attributes[1].values);
  });

  it('turns no face over, on noise and on soups, however strong', async () => {
    for (let seed = 1; seed <= 12; seed++) {
      const random = seededRandom(seed);
      const shape = seed % 2 ? latticeSoup(seed) : moved(sphere(3), (p) => scale(p, 1 + 0.4 * random()));
      const result = await enhanced(bound, shape, [-1, 5, 1000][seed % 3]);
      assertNoneTurned(shape, result);
      if (seed % 2 === 0) assert.ok(movedShare(shape, result) > 0.8, `seed ${seed}`);
    }
  });

  it('turns no face of the teapot over', async function () {
    const source = await bound.open(modelPath(this, 'teapot.obj'));
    const { mesh } = await bound.run('enhance', { mesh: source, boost: 4 });
    const [before, after] = [await bound.shapeOf(source), await bound.shapeOf(mesh.id)];
    assertNoneTurned(before, after);
    assert.ok(movedShare(before, after) > 0.8);
  });

  it('refuses a point cloud, and a boost out of range', async () => {
    const cloud = await bound.open(casePath('points-only.ply'));
    await assert.rejects(bound.run('enhance', { mesh: cloud }), /point cloud.*no faces to enhance/);
    await assert.rejects(enhanced(bound, bumpyBall, -1.5), /boost must be a number from -1 to/);
  });
});

describeAgreement('high-boost filtering', (cpu, cuda) => {
  it('moves the vertices alike', async () => {
    const shape = sheet(100, (x, y) => ripple(x) * wave(y));
    assertClose(
      (await enhanced(cuda, shape)).points.flat(),
      (await enhanced(cpu, shape)).points.flat(),
      1e-5,
    );
  });
});
