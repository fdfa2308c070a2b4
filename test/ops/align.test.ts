import assert from 'node:assert/strict';

import { type Bound, describeAgreement, describeOnBackends } from '../support/engine';
import { modelPath } from '../support/files';
import { randomPose, type ScanOptions, Scanner, under } from '../support/scan';
import { cube, keepFaces, merge, moved, type Shape, torus } from '../support/shapes';
import { add, assertClose, scale, seededRandom } from '../support/vectors';

/** Three blocks, with no symmetry. */
const bracket = merge(cube(), cube([1, 0, 0], 0.6), cube([0.1, 1, 0.3], 0.35));
const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

async function scanOf(bound: Bound, other: number, options: ScanOptions) {
  const scanner = await Scanner.of(bound, other);
  const { arrays, pose } = scanner.scan(options);
  const mesh = (await bound.run('create', arrays)).mesh.id;
  return { mesh, errorOf: (matrix) => scanner.errorOf(matrix, pose), scanner, pose };
}

const align = async ({ run, load }: Bound, a: Shape, b: Shape, fitScale = false) =>
  run('alignment', { mesh: await load(a), other: await load(b), fitScale });

const assertTakesOnto = (matrix, from: Shape, onto: Shape, tolerance: number) =>
  assertClose(moved(from, (point) => under(matrix, point)).points.flat(), onto.points.flat(), tolerance);

describeOnBackends('align', (bound) => {
  for (const name of ['featuretype.STL', 'conrod.stl', 'stanford-bunny.obj']) {
    it(`puts a noisy, partial scan of ${name} back within 0.1%, past its outliers`, async function () {
      const other = await bound.open(modelPath(this, name));
      for (const seed of [1, 2]) {
        const { mesh, errorOf } = await scanOf(bound, other, { seed });
        const { matrix, inliers, warnings } = await bound.run('alignment', { mesh, other });
        assertClose(errorOf(matrix), 0, 0.001);
        assertClose(inliers, 0.95, 0.01);
        assert.deepEqual(warnings, []);
      }
    });
  }

  it('puts a mesh back to rounding, at any scale and place', async () => {
    const pose = randomPose(seededRandom(1), 3);
    for (const [size, x] of [
      [1e-100, 0],
      [1, 4e6],
    ]) {
      const placed = (shape: Shape) => moved(shape, (point) => add(scale(point, size), [x, 0, 0]));
      const [a, b] = [placed(moved(bracket, (point) => under(pose, point))), placed(bracket)];
      const found = await align(bound, a, b);
      assertTakesOnto(found.matrix, a, b, 1e-5 * size);
      assert.deepEqual([found.scale, found.equalPoses], [1, 1]);
    }
  });

  it('takes the first onto the second where the second is the part, or a cloud, or both are clouds', async () => {
    const pose = randomPose(seededRandom(2), 3);
    const posed = moved(bracket, (point) => under(pose, point));
    const part = keepFaces(bracket, (_, face) => face >= 8);
    assertTakesOnto((await align(bound, posed, part)).matrix, posed, bracket, 1e-4);

    const mesh = await bound.load(bracket);
    const scan = await scanOf(bound, mesh, { seed: 3 });
    const scanned = moved(bracket, (point) => under(scan.pose, point));
    assertTakesOnto(
      (await bound.run('alignment', { mesh, other: scan.mesh })).matrix,
      bracket,
      scanned,
      0.002,
    );

    const whole = await scanOf(bound, mesh, { seed: 4, coverage: 1 });
    const { matrix } = await bound.run('alignment', { mesh: scan.mesh, other: whole.mesh });
    assertTakesOnto(
      matrix,
      scanned,
      moved(bracket, (point) => under(whole.pose, point)),
      0.003,
    );
  });

  it('fits the scale when asked, and otherwise says that the sizes differ', async () => {
    const other = await bound.load(bracket);
    const { mesh, errorOf } = await scanOf(bound, other, { seed: 5, size: 1000 });
    const found = await bound.run('compare', { mesh, other, fitScale: true, oneWay: true });
    assertClose([errorOf(found.matrix), 1000 * found.scale], [0, 1], 0.001);
    assertClose(found.p95, 0, 0.05);
    await assert.rejects(bound.run('alignment', { mesh, other }), /times the size .* fit the scale/);
    const larger = await align(
      bound,
      moved(bracket, (point) => scale(point, 1.5)),
      bracket,
    );
    assert.match(larger.warnings.join(), /fits loosely/);
  });

  it('warns of a symmetric part, and leaves one that is in place where it is', async () => {
    for (const shape of [cube(), torus(12, 6)]) {
      const { matrix, equalPoses, warnings } = await align(bound, shape, shape);
      assertClose(matrix.flat(), IDENTITY, 1e-4);
      assert.ok(equalPoses > 4);
      assert.match(warnings.join(), /poses fit equally well/);
    }
  });

  it('tells the poses of a nearly symmetric part apart by a small boss', async () => {
    const other = await bound.load(merge(cube(), cube([0.15, 0.3, 0.9], 0.2)));
    for (const seed of [1, 2]) {
      const { mesh, errorOf } = await scanOf(bound, other, { seed, coverage: 1 });
      const { matrix, equalPoses } = await bound.run('alignment', { mesh, other });
      assertClose([errorOf(matrix), equalPoses], [0, 1], 0.001);
    }
  });

  it("is not misled by a depth camera's missed pixels, nor by a point far away", async () => {
    const other = await bound.load(bracket);
    const scanner = await Scanner.of(bound, other);
    const { arrays, pose } = scanner.scan({ seed: 6 });
    arrays.positions.fill(0, 0, 36_000).fill(1e30, 0, 30);
    const mesh = (await bound.run('create', arrays)).mesh.id;
    assertClose(scanner.errorOf((await bound.run('alignment', { mesh, other })).matrix, pose), 0, 0.001);
  });

  it('refuses what has no shape, and gives numbers for what has little', async () => {
    const dots = (...points): Shape => ({ points, faces: [] });
    await assert.rejects(
      align(bound, dots([1, 2, 3], [1, 2, 3], [0, 0, 0]), cube()),
      /it has fewer than three/,
    );
    await assert.rejects(align(bound, cube(), dots([1, 2, 3])), /the other mesh has fewer than three/);
    const line = dots([0, 0, 0], [0.5, 0, 0], [1, 0, 0]);
    for (const [a, b] of [
      [line, cube()],
      [line, line],
    ])
      assert.ok((await align(bound, a, b, true)).matrix.flat().every(Number.isFinite));
  });
});

describeAgreement('align', (cpu, cuda) => {
  it('finds the same pose', async () => {
    const poseOn = async (bound: Bound) => {
      const other = await bound.load(bracket);
      const { mesh } = await scanOf(bound, other, { seed: 1 });
      return (await bound.run('alignment', { mesh, other })).matrix.flat();
    };
    assertClose(await poseOn(cuda), await poseOn(cpu), 1e-6);
  });
});
