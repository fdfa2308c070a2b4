// Repairs that once distorted a shape and called it watertight.
import assert from 'node:assert/strict';
import { join } from 'node:path';

import type { MeshId } from '../../extension/protocol/mesh';
import type { RepairOptions } from '../../extension/protocol/operations/repair';
import { describeOnBackends } from '../support/engine';
import { casePath, modelPath, scratchFolder } from '../support/files';
import { cube, fanned, keepFaces, merge, moved, quadCube, type Shape, sphere } from '../support/shapes';
import { add, assertClose, length, scale } from '../support/vectors';
import { assertFields, SOUND } from './flawed';
import { sheet } from './sheets';

describeOnBackends('the shape of a repair', ({ run, load, open, shapeOf }) => {
  const fault = (name: string) => open(casePath(`faults/${name}`));
  const inspect = async (mesh: MeshId) => (await run('inspect', { mesh })).inspection;
  async function repair(source: Shape | MeshId, options: RepairOptions = {}) {
    const mesh = typeof source === 'number' ? source : await load(source);
    const result = await run('repair', { mesh, ...options });
    return { ...result, before: await inspect(mesh), after: await inspect(result.mesh.id) };
  }

  it('gives a noisy base a flat cap, and a dome only when asked, with a warning', async () => {
    const { before, after, warnings } = await repair(await fault('noisy-base.stl'));
    assertFields(after, { ...SOUND, bboxMin: before.bboxMin, bboxMax: before.bboxMax });
    assert.deepEqual(warnings, []);
    const domed = await repair(await fault('noisy-base.stl'), { fill: 'smooth' });
    assert.ok(domed.after.bboxMin[2] < before.bboxMin[2] - 5);
    assert.match(domed.warnings.join(), /size changed from 40 × 40 × 40 to 40 × 40 × 50/);
  });

  it('does not grow Laurana50k.ply', async function () {
    const { before, after } = await repair(await open(modelPath(this, 'Laurana50k.ply')));
    assertFields(after, { closed: true, bboxMin: before.bboxMin, bboxMax: before.bboxMax });
  });

  it('covers a hole in a ball flat when asked', async () => {
    const capless = keepFaces(sphere(4), (corners) => corners.every(([, , z]) => z < 0.8));
    assertClose((await repair(capless)).after.bboxMax[2], 1, 0.04);
    const { before, after } = await repair(capless, { fill: 'flat' });
    assertFields(after, { ...SOUND, bboxMax: before.bboxMax });
  });

  it('leaves open the bore of a pipe whose rims are uneven', async () => {
    const { after } = await repair(await fault('pipe-with-uneven-rims.obj'));
    assertFields(after, { ...SOUND, components: 1 });
    assertClose(after.volume!, 2036, 2);
  });

  it('joins an island to the curved hole that it is in', async () => {
    const { mesh, after } = await repair(await fault('island-in-curved-hole.obj'));
    assertFields(after, { ...SOUND, components: 1 });
    const radii = (await shapeOf(mesh.id)).points.map(length);
    assert.ok(Math.min(...radii) > 0.97 * Math.max(...radii));
  });

  it('joins two cubes that share a face, which each cuts its own way', async () => {
    const other = quadCube([1, 0, 0]);
    other.faces = other.faces.map(([a, b, c, d]) => [b, c, d, a]);
    const { after, deviation } = await repair(merge(cube(), fanned(other)));
    assertFields(after, { ...SOUND, components: 1, volume: 2 });
    assert.deepEqual(deviation, { max: 0, lostArea: 0, addedArea: 0 });
  });

  it('names the parts that it drops, and counts them as lost', async () => {
    const { droppedParts, warnings, deviation } = await repair(
      await fault('plate-with-small-named-parts.obj'),
    );
    assert.deepEqual(droppedParts, ['nut0', 'nut1', 'nut2', 'nut3']);
    assert.match(warnings.join(), /“nut0”, “nut1”, “nut2”, “nut3”/);
    assertClose(deviation.max, 4.5, 0.01);
  });

  it('measures what was added and lost, but not what was buried', async () => {
    const open = await repair(keepFaces(quadCube(), (_, face) => face > 0));
    assertClose(Object.values(open.deviation), [0, 0, 1 / 6], 0.003);
    const buried = await repair(merge(cube([0, 0, 0], 3), cube([1, 1, 1])));
    assert.deepEqual([buried.steps.dropBuried, buried.deviation], [1, { max: 0, lostArea: 0, addedArea: 0 }]);
    const dropped = await repair(merge(cube([0, 0, 0], 4), cube([5, 0, 0])), { debrisSize: 0.3 });
    assertClose(Object.values(dropped.deviation), [2, 1 / 17, 0], 0.003);
    assert.match(dropped.warnings.join(), /from 6 × 4 × 4 to 4 × 4 × 4.*6% of the outer surface was lost/);
  });

  it('points to solidify when crossings remain', async () => {
    assert.match(
      (await repair(merge(cube(), cube([0.5, 0.4, 0.3])))).warnings.join(),
      /still cross.*solidify/,
    );
  });

  it('keeps the volume of float cubes that share a corner a million from zero', async () => {
    const far = moved(merge(cube(), cube([1, 1, 1])), (point) => add(point, [1e6, 1e6, 1e6]));
    const { mesh, warnings } = await repair(await load(far, Float32Array));
    assert.match(warnings.join(), /double precision/);
    const path = join(scratchFolder(), 'far.ply');
    await run('save', { mesh: mesh.id, path });
    const written = await inspect(await open(path));
    assertFields(written, { ...SOUND, components: 2 });
    assertClose(written.volume!, 2, 1e-3);
  });

  it('drops the spike of a stray vertex, whichever way it points', async () => {
    const holed = keepFaces(sphere(3), (_, face) => face !== 300);
    const { volume } = await inspect(await load(sphere(3)));
    for (const far of [1e9, -1e9]) {
      const points = holed.points.map((point, vertex) => (vertex === 20 ? scale(point, far) : point));
      const { after, warnings } = await repair(await load({ ...holed, points }, Float32Array));
      assertFields(after, { ...SOUND, components: 1 });
      assertClose(after.volume!, volume!, 0.005);
      assert.match(warnings.join(), /stray/i);
    }
  });

  it('says what a rebuild loses', async () => {
    const flag = moved(sheet(2), ([x, y]) => [x + 1.5, y, 0.5]);
    const { deviation, warnings } = await run('rebuild', {
      mesh: await load(merge(cube(), flag)),
      resolution: 50,
    });
    assertClose([deviation.max, deviation.lostArea], [1.5, 1 / 7], 0.03);
    assert.match(warnings.join(), /14% of the outer surface was lost/);
  });

  it('refuses, before any work, a rebuild that cannot fit', async () => {
    const plates = Array.from({ length: 60 }, (_, i) =>
      moved(cube(), ([x, y, z]) => [x, y, (2 * i + z) / 120]),
    );
    const stages = new Set<string>();
    const params = { mesh: await load(merge(...plates)), resolution: 2048 };
    await assert.rejects(
      run('rebuild', params, { onProgress: ({ stage }) => stages.add(stage) }),
      /at 2,048 cells needs about [\d.]+ GiB.* resolution of at most/,
    );
    assert.ok(!stages.has('Rebuilding'));
  });
});
