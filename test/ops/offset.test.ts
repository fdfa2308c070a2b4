import assert from 'node:assert/strict';

import { distanceTo, samplesOn } from '../references/distance';
import { describeAgreement, describeOnBackends } from '../support/engine';
import { cube, keepFaces, merge, moved, reversed, type Shape, sphere, torus } from '../support/shapes';
import { add, assertClose, scale } from '../support/vectors';
import { cracked } from './flawed';
import { boxShape, soundInspection, turned } from './solids';

describeOnBackends('offset', (bound) => {
  const { run, load, shapeOf } = bound;
  async function offset(shape: Shape, distance: number | string, cellSize?: number) {
    const result = await run('offset', { mesh: await load(shape), distance, cellSize });
    return { ...result, after: await soundInspection(bound, result.mesh.id) };
  }

  it("rounds a cube's edges outward, to Steiner's volume, and reports its true error", async () => {
    const { mesh, after, error, within, warnings } = await offset(cube(), 0.2);
    assertClose(after.volume, 1 + 6 * 0.2 + 3 * Math.PI * 0.2 ** 2 + (4 / 3) * Math.PI * 0.2 ** 3, 0.005);
    const toCube = distanceTo(cube());
    const errors = samplesOn(await shapeOf(mesh.id), 4000).map(({ point }) => Math.abs(toCube(point) - 0.2));
    assertClose(error.rms / (Math.hypot(...errors) / Math.sqrt(errors.length)), 1, 0.1);
    assert.ok(Math.max(...errors) < 0.01 && error.max < 0.01);
    assert.deepEqual([within, warnings], [1, []]);
  });

  it('keeps edges and corners sharp inward, on a slant to the grid', async () => {
    const { after, error } = await offset(turned(cube(), [1, 2, 3], 0.7), -0.2, 0.05);
    assertClose(after.volume, 0.6 ** 3, 2e-4);
    assertClose(after.area, 6 * 0.6 ** 2, 0.01);
    assert.ok(error.max < 0.01 && after.triangles < 400);
  });

  it('follows a clearance that is far smaller than its cells', async () => {
    const { after, within, lostArea } = await offset(cube(), 0.01, 0.04);
    assertClose([...after.bboxMin, ...after.bboxMax], [-0.01, -0.01, -0.01, 1.01, 1.01, 1.01], 1e-3);
    assert.ok(within > 0.99 && lostArea === 0);
  });

  it('joins what comes to touch, closes a hole, and shrinks a cavity', async () => {
    assert.equal((await offset(merge(cube(), cube([1.3, 0, 0])), 0.2, 0.1)).after.components, 1);
    const { vertices, edges, triangles } = (await offset(torus(24, 12), 0.8, 0.2)).after;
    assert.equal(vertices - edges + triangles, 2);
    const box = merge(cube([0, 0, 0], 3), reversed(cube([1, 1, 1])));
    assert.equal((await offset(box, 0.2, 0.15)).after.cavities, 1);
    assert.equal((await offset(box, 0.6, 0.3)).after.cavities, 0);
  });

  it('takes no notice of buried faces or rounding cracks, and says that it mended them', async () => {
    const { after, warnings } = await offset(cracked(merge(cube(), cube([0.5, 0, 0])), 1e-7), -0.2, 0.1);
    assertClose(after.volume, 1.1 * 0.6 * 0.6, 0.002);
    assert.match(warnings.join(), /mended first/);
  });

  it('is the same far from zero, and at a tiny size', async () => {
    for (const [size, away] of [
      [1, 5e6],
      [1e-9, 0],
    ]) {
      const shape = moved(cube(), (point) => add(scale(point, size), [away, away, 0]));
      assertClose((await offset(shape, -0.2 * size, 0.1 * size)).after.volume / size ** 3, 0.216, 0.001);
    }
  });

  it('says how much was too thin for the cells', async () => {
    const finned = merge(cube(), boxShape({ low: [2, 0, 0.6], size: [1, 1, 0.001] }));
    const { lostArea, warnings } = await offset(finned, 0.01, 0.2);
    assertClose(lostArea, 0.25, 0.02);
    assert.match(warnings.join(), /thinner than a cell/);
  });

  it('names what is wrong with its input', async () => {
    const open = keepFaces(sphere(2), (_, face) => face > 0);
    await assert.rejects(offset(open, 0.1), /is open.*Make it solid first/);
    await assert.rejects(
      offset(sphere(3), -0.999),
      /too thin for an inward offset of 0.999: it is about (2|1\.[89])/,
    );
    await assert.rejects(offset(cube(), 1e-7), /would need about [\d,]{15,} cells.*Choose at least/);
    await assert.rejects(offset(cube(), 0.1, 1e-5), /a cell size of 1e-05 would need/);
    await assert.rejects(offset(cube(), 1e9), /a thousand times its size/);
    await assert.rejects(offset(cube(), '0mm'), /other than 0/);
  });
});

describeAgreement('offset', (...both) => {
  it('is the same in every bit', async () => {
    const shapes = [];
    for (const { run, load, shapeOf } of both)
      shapes.push(
        await shapeOf((await run('offset', { mesh: await load(torus(40, 20)), distance: -0.1 })).mesh.id),
      );
    assert.deepEqual(shapes[1], shapes[0]);
  });
});
