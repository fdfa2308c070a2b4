import assert from 'node:assert/strict';

import type { MeshId } from '../../extension/protocol/mesh';
import { describeAgreement, describeOnBackends } from '../support/engine';
import { casePath, modelPath } from '../support/files';
import { cube, keepFaces, merge, moved, reversed, type Shape, sphere } from '../support/shapes';
import { add, assertClose, length, type Point, scale, seededRandom } from '../support/vectors';
import { assertFields, SOUND } from './flawed';

const capless = keepFaces(sphere(4), (corners) => corners.every(([, , z]) => z < 0.8));

describeOnBackends('rebuild', ({ run, load, open, shapeOf }) => {
  async function rebuild(source: Shape | MeshId, resolution: number, triangles?: number) {
    const mesh = typeof source === 'number' ? source : await load(source);
    const result = await run('rebuild', { mesh, resolution, triangles });
    return { ...result, after: (await run('inspect', { mesh: result.mesh.id })).inspection };
  }

  it('makes overlapping-cubes.obj their union, in few triangles', async () => {
    const { after } = await rebuild(await open(casePath('overlapping-cubes.obj')), 48);
    assertFields(after, { ...SOUND, components: 1 });
    assertClose(after.volume!, 1.75, 0.01);
    assert.ok(after.triangles < 1000);
  });

  for (const name of ['teapot.obj', 'truck.obj']) {
    it(`makes ${name} sound`, async function () {
      const mesh = await open(modelPath(this, name));
      const { after, cellSize } = await rebuild(mesh, 96);
      assertFields(after, SOUND);
      const { bboxMin, bboxMax } = (await run('inspect', { mesh })).inspection;
      assertClose([...after.bboxMin, ...after.bboxMax], [...bboxMin, ...bboxMax], 2 * cellSize);
    });
  }

  it('puts vertices on the surface, spans a hole, and reaches a count', async () => {
    const { mesh, cellSize, after } = await rebuild(capless, 40, 0);
    assertFields(after, { ...SOUND, components: 1 });
    assertClose(cellSize, 0.05, 1e-12);
    const { points } = await shapeOf(mesh.id);
    const radii = points.filter(([, , z]) => z < 0.7).map(length);
    assertClose(
      radii,
      radii.map(() => 1),
      0.005,
    );
    assertClose(after.bboxMax[2], 0.78, 0.04);
    assert.equal((await rebuild(capless, 40, 500)).after.triangles, 500);
  });

  it('keeps a cavity, also of a mesh that is inside out and far from zero', async () => {
    const hollow = merge(cube([0, 0, 0], 3), reversed(cube([1, 1, 1])));
    const { after } = await rebuild(
      moved(reversed(hollow), (point) => add(point, [5e6, 5e6, 0])),
      30,
    );
    assertFields(after, { ...SOUND, cavities: 1 });
    assertClose(after.volume!, 26, 0.1);
  });

  it('is sound for every case of a cube, wherever the edges are cut', async () => {
    const random = seededRandom(2);
    const grains = Array.from({ length: 16 ** 3 }, (_, i) => {
      const middle: Point = [i % 16, (i >> 4) % 16, i >> 8];
      const reach = (side: number) => side * (0.02 + 0.47 * random());
      const [low, high] = [-1, 1].map((side) => middle.map((value) => value + reach(side)));
      return moved(cube(), (point) => point.map((far, axis) => (far ? high : low)[axis]) as Point);
    }).filter(() => random() < 0.5);
    const corners = [cube([-0.5, -0.5, -0.5], 0.005), cube([15.495, 15.495, 15.495], 0.005)];
    const { after } = await rebuild(merge(...grains, ...corners), 16, 0);
    assertFields(after, SOUND);
    assert.ok(after.triangles > 10_000);
  });

  it('gives the same bits in one slab and in many', async () => {
    const params = { mesh: await load(capless), resolution: 33, triangles: 0 };
    const whole = await run('rebuild', params);
    for (const memoryLimit of [30_000, 100_000]) {
      const sliced = await run('rebuild', params, { memoryLimit });
      assert.ok(whole.chunks === 1 && sliced.chunks > 4);
      assert.deepEqual(await shapeOf(sliced.mesh.id), await shapeOf(whole.mesh.id));
    }
    await assert.rejects(run('rebuild', params, { memoryLimit: 1000 }), /needs at least/);
  });

  it('says why it cannot', async () => {
    await assert.rejects(rebuild(await open(casePath('flat-grid.obj')), 16), /flat sheet has no inside/);
    await assert.rejects(rebuild(cube(), 4), { kind: 'usage' });
  });
});

describeAgreement('rebuild', (cpu, cuda) => {
  it('makes the same surface', async () => {
    const mesh = await cpu.load(
      merge(
        capless,
        moved(cube(), (point) => scale(point, 1.1)),
      ),
    );
    const [a, b] = await Promise.all(
      [cpu, cuda].map(async ({ run }) =>
        cpu.shapeOf((await run('rebuild', { mesh, resolution: 50, triangles: 0 })).mesh.id),
      ),
    );
    assert.deepEqual(a.faces, b.faces);
    assertClose(a.points.flat(), b.points.flat(), 1e-4);
  });
});
