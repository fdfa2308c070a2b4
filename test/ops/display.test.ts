import assert from 'node:assert/strict';
import type { Vec3 } from '../../extension/protocol/mesh';
import { type DisplayMesh, type PackedLayer, REGIONS } from '../../extension/protocol/operations/display';
import { type Bound, describeAgreement, describeOnBackends, triples } from '../support/engine';
import { modelPath } from '../support/files';
import { cube, merge, moved, quadCube, reversed, sphere, torus, unwelded } from '../support/shapes';
import { add } from '../support/vectors';

function pointsOf({ positions, origin, size }: DisplayMesh) {
  const step = positions instanceof Uint16Array ? size / 0xffff : size;
  return triples(positions).map((point) => point.map((value, axis) => origin[axis] + step * value) as Vec3);
}

const distance = (a: Vec3, b: Vec3) => Math.hypot(...a.map((value, axis) => value - b[axis]));
const radiusOf = (point: Vec3) => Math.hypot(...point);

function cornersOf(display: DisplayMesh) {
  const points = pointsOf(display);
  return triples(display.triangles).map((triangle) => triangle.map((vertex) => points[vertex]));
}

/** By the divergence theorem, so a missing or turned triangle shows. */
const volumeOf = (display: DisplayMesh) =>
  cornersOf(display).reduce(
    (sum, [a, b, c]) =>
      sum +
      [0, 1, 2].reduce(
        (det, k) => det + a[k] * (b[(k + 1) % 3] * c[(k + 2) % 3] - b[(k + 2) % 3] * c[(k + 1) % 3]),
        0,
      ) /
        6,
    0,
  );

async function packedNormals({ run }: Bound, mesh: number, budget: number, key: string) {
  const params = { mesh, budget, key, operation: 'normalLayer' };
  return ((await run('runAndPack', params)) as unknown as { layer: PackedLayer }).layer;
}

/** For normal half floats, and near enough for subnormal ones. */
const fromHalf = (bits: number) =>
  (bits >> 15 ? -1 : 1) * 2 ** (((bits >> 10) & 31) - 15) * (1 + (bits & 1023) / 1024);

const vectorAt = (layer: PackedLayer, element: number) =>
  [0, 1, 2].map((k) => layer.offset + layer.scale * fromHalf(layer.values[3 * element + k])) as Vec3;

const BALL = sphere(6);
const FOCUS = { centre: [0.6, 0, 0.8] as Vec3, radius: 0.2 };

describeOnBackends('the display mesh', (bound) => {
  const { run, load } = bound;
  const display = async (mesh: number, options = {}) => (await run('display', { mesh, ...options })).display;

  it('splits a cube along its creases, and welds a smooth STL', async () => {
    assert.equal(pointsOf(await display(await load(cube()))).length, 24);
    assert.equal(pointsOf(await display(await load(unwelded(sphere(3))))).length, sphere(3).points.length);
  });

  it('hides the diagonals of quads, and no other edge', async () => {
    const drawn = await display(await load(quadCube()));
    cornersOf(drawn).forEach((corners, t) => {
      const hidden = corners.map((_, k) => Boolean(drawn.diagonals[t] & (1 << k)));
      assert.deepEqual(
        hidden,
        corners.map((_, k) => distance(corners[(k + 1) % 3], corners[(k + 2) % 3]) > 1.2),
      );
    });
  });

  it('keeps a millimetre in survey coordinates', async () => {
    const corner: Vec3 = [4_500_000.123, 5_600_000.456, 300];
    const points = pointsOf(await display(await load(cube(corner, 0.001))));
    assert.ok(points.some((point) => distance(point, add(corner, [0.001, 0.001, 0.001])) < 1e-8));
  });

  it('stands in within the budget, on the surface and closed', async () => {
    for (const shape of [BALL, unwelded(BALL)]) {
      const drawn = await display(await load(shape), { budget: 4000 });
      assert.ok(drawn.standIn);
      assert.ok(drawn.triangles.length / 3 <= 4000 && drawn.triangles.length / 3 >= 3600);
      assert.ok(pointsOf(drawn).every((point) => Math.abs(radiusOf(point) - 1) < 1e-6));
      assert.ok(Math.abs(volumeOf(drawn) / ((4 * Math.PI) / 3) - 1) < 0.01);
    }
  });

  it('fills the budget where vertices crowd along edges, as in a CAD export', async () => {
    const rods = [0, 3, 6].map((x) => moved(torus(3, 400, 0.2), (point) => add(point, [x, 0, 0])));
    const count = (await display(await load(merge(...rods)), { budget: 2000 })).triangles.length / 3;
    assert.ok(count >= 1800 && count <= 2000, `${count}`);
  });

  it('draws featuretype.STL with nearly all of a budget of 2,000', async function () {
    const mesh = await bound.open(modelPath(this, 'featuretype.STL'));
    const count = (await display(mesh, { budget: 2000 })).triangles.length / 3;
    assert.ok(count >= 1800 && count <= 2000, `${count}`);
  });

  it('has every triangle of a focus that fits the budget', async () => {
    const drawn = await display(await load(BALL), { budget: 4000, focus: FOCUS });
    const touches = (corners: Vec3[]) =>
      corners.some((point) => distance(point, FOCUS.centre) < FOCUS.radius);
    const expected = BALL.faces.filter((face) => touches(face.map((vertex) => BALL.points[vertex])));
    assert.ok(!drawn.standIn);
    assert.equal(cornersOf(drawn).filter(touches).length, expected.length);
    assert.ok(pointsOf(drawn).every((point) => distance(point, FOCUS.centre) < 1.4 * FOCUS.radius));
  });

  it('thins a focus that does not fit, and has nothing for one in empty space', async () => {
    const mesh = await load(BALL);
    const thinned = await display(mesh, { budget: 100, focus: FOCUS });
    assert.ok(thinned.standIn && thinned.triangles.length > 0 && thinned.triangles.length <= 300);
    assert.equal((await display(mesh, { focus: { centre: [0, 0, 0], radius: 0.1 } })).positions.length, 0);
  });

  it('keeps a large triangle whose corners are all far from the focus', async () => {
    const drawn = await display(await load(cube()), { focus: { centre: [0.5, 0.5, 1], radius: 1e-3 } });
    assert.equal(drawn.triangles.length, 6);
    assert.ok(pointsOf(drawn).every(([, , z]) => z === 1));
  });

  it('thins a point cloud, and has all of its points in a focus', async () => {
    const mesh = await load({ points: BALL.points, faces: [] });
    const thinned = await display(mesh, { budget: 1000 });
    assert.ok(thinned.standIn);
    assert.equal(new Set(pointsOf(thinned).map(String)).size, 1000);
    const inFocus = BALL.points.filter((point) => distance(point, FOCUS.centre) <= FOCUS.radius);
    assert.equal(pointsOf(await display(mesh, { budget: 1000, focus: FOCUS })).length, inFocus.length);
  });

  it("lays a layer onto the whole mesh, a stand-in and a focus: a ball's normals are its points", async () => {
    const mesh = await load(BALL);
    const assertFits = (layer: PackedLayer, drawn: DisplayMesh) => {
      assert.equal(layer.values.length, drawn.positions.length);
      assert.ok(pointsOf(drawn).every((point, i) => distance(point, vectorAt(layer, i)) < 0.02));
    };
    assertFits(await packedNormals(bound, mesh, 1e6, 'a'), await display(mesh));
    const layer = await packedNormals(bound, mesh, 4000, 'b');
    assertFits(layer, await display(mesh, { budget: 4000 }));
    const detail = { budget: 4000, focus: FOCUS };
    const repack = async () => (await run('repackLayer', { mesh, key: layer.key, ...detail })).packed;
    assertFits(await repack(), await display(mesh, detail));

    for (const key of ['c', 'd']) await packedNormals(bound, mesh, 4000, key);
    assert.equal(await repack(), null);
  });

  it("gives a stand-in's layer the range of the full mesh", async () => {
    const values = new Float32Array(BALL.points.length).fill(1);
    values[12_345] = 7;
    const { mesh } = await run('fromData', {
      data: {
        positions: new Float32Array(BALL.points.flat()),
        corners: new Uint32Array(BALL.faces.flat()),
        attributes: [{ name: 'heat', domain: 'vertex', width: 1, values }],
      },
    });
    const params = { mesh: mesh.id, budget: 20, key: 'a', operation: 'attributeLayer', name: 'heat' };
    assert.deepEqual(
      ((await run('runAndPack', params)) as unknown as { layer: PackedLayer }).layer.range,
      [1, 7],
    );
  });

  it('samples arrows that point out of a ball, and keep apart', async () => {
    const { glyphs } = await run('normalGlyphs', { mesh: await load(BALL), count: 200 });
    const feet = pointsOf(glyphs as unknown as DisplayMesh);
    assert.equal(feet.length, 200);
    triples(glyphs.computed).forEach((arrow, i) => {
      assert.ok(distance(arrow.map((value) => value / 127) as Vec3, feet[i]) < 0.03);
      assert.ok(feet.every((other, j) => j === i || distance(other, feet[i]) > 0.08));
    });
  });

  it('sorts cells into inside, overlap and inverted', async () => {
    const shape = merge(cube([0, 0, 0], 2), cube([1, 1, 1], 2), reversed(cube([2.5, 0, 0], 0.5)));
    const { counts, bounds, size } = await run('windingCells', { mesh: await load(shape), resolution: 128 });
    const cell = ((bounds.max[0] - bounds.min[0]) / size[0]) ** 3;
    for (const [region, volume] of [
      ['inside', 14],
      ['overlap', 1],
      ['inverted', 0.125],
      ['leak', 0],
    ] as const) {
      assert.ok(Math.abs(counts[REGIONS.indexOf(region)] * cell - volume) <= 0.1 * volume, region);
    }
  });
});

describeAgreement('the display mesh', (cpu, cuda) => {
  it('has the same vertices and triangles, so that a layer from one back end fits the other', async () => {
    const shape = moved(torus(200, 80), (point) => add(point, [0.1, 0.2, 0.3]));
    for (const options of [
      {},
      { budget: 3000 },
      { budget: 500, focus: { centre: [1, 0, 0] as Vec3, radius: 0.6 } },
    ]) {
      const [a, b] = await Promise.all(
        [cpu, cuda].map(
          async ({ run, load }) => (await run('display', { mesh: await load(shape), ...options })).display,
        ),
      );
      assert.deepEqual([a.positions, a.triangles], [b.positions, b.triangles]);
    }
  });
});
