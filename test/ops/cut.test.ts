import assert from 'node:assert/strict';

import type { MeshId } from '../../extension/protocol/mesh';
import type { OptionsOf } from '../../extension/protocol/operations';
import { describeOnBackends } from '../support/engine';
import { modelPath } from '../support/files';
import { cube, keepFaces, merge, moved, reversed, type Shape, sphere, torus } from '../support/shapes';
import { add, assertClose } from '../support/vectors';
import {
  assertSoundByReference,
  type Box,
  boxShape,
  cellsOf,
  inFloats,
  latticeBoxes,
  soundInspection,
  volumeOf,
} from './solids';

describeOnBackends('cut', (bound) => {
  const { run, load, open, shapeOf } = bound;
  async function cut(source: Shape | MeshId, plane: string, options: Partial<OptionsOf<'cut'>> = {}) {
    const mesh = typeof source === 'number' ? source : await load(source);
    const result = await run('cut', { mesh, plane, ...options });
    return { ...result, after: await soundInspection(bound, result.mesh.id, plane) };
  }

  it('keeps either side, with a cap in the very plane', async () => {
    const below = await cut(cube(), 'z=0.25', { keep: 'below' });
    assert.deepEqual(
      [below.after.volume, below.after.bboxMax, below.capArea, below.error.max],
      [0.25, [1, 1, 0.25], 1, 0],
    );
    const above = await cut(cube([2, 0, 0], 2), ' X = 25% ', { keep: 'above' });
    assertClose([above.after.volume, ...above.after.bboxMin], [6, 2.5, 0, 0], 1e-6);
    assert.deepEqual([above.volumeBelow, above.gap, above.mesh.parts], [null, 0, []]);
  });

  it('keeps both as separate solids that do not touch, also once their names are gone', async () => {
    const { mesh, gap, pieces, volumeBelow, volumeAbove } = await cut(cube(), 'y=0.25', { gap: 0.5 });
    const { parts, partSolids } = (await run('toData', { mesh: mesh.id })).data;
    assert.deepEqual([parts, [...partSolids], gap, pieces], [['below', 'above'], [0, 1], 0.5, 2]);
    assertClose([volumeBelow, volumeAbove], [0.25, 0.75], 1e-6);
    assertSoundByReference(inFloats(await shapeOf((await cut(cube(), 'y=0.3', { gap: 1e-12 })).mesh.id)));
  });

  it('caps outlines that lie within each other, four deep', async () => {
    const shells = [0, 1, 2, 3].map((i) => (i % 2 ? reversed : (s: Shape) => s)(cube([i, i, i], 8 - 2 * i)));
    const { capArea, after, pieces } = await cut(merge(...shells), 'z=4');
    assertClose([capArea, after.volume], [64 - 36 + 16 - 4, 512 - 216 + 64 - 8], 1e-4);
    assert.deepEqual([pieces, after.cavities], [4, 0]);
  });

  it('passes through vertices, along edges, and through a saddle', async () => {
    const ring = torus(16, 8);
    for (const [shape, plane] of [
      [sphere(2), 'z=0'],
      [ring, 'z=0'],
      [ring, 'x=0'],
      [ring, 'x=0.65'],
    ] as const)
      assertClose((await cut(shape, plane)).after.volume, volumeOf(shape), 1e-5);
  });

  it('gives the cells on each side of random unions of boxes, along whose faces it runs', async () => {
    const post: Box = { low: [0, 0, 0], size: [1, 1, 4] };
    for (let seed = 1; seed <= 12; seed++) {
      const boxes = [...latticeBoxes(seed, 4), post];
      const level = 1 + (seed % 3);
      const { volumeBelow, volumeAbove } = await cut(merge(...boxes.map(boxShape)), `z=${level}`);
      const count = (cells: boolean[]) => cells.filter(Boolean).length;
      const cells = cellsOf(boxes);
      assertClose(
        [volumeBelow, volumeAbove],
        [count(cells.slice(0, 16 * level)), count(cells.slice(16 * level))],
        1e-3,
      );
    }
  });

  it('leaves no film where a face lies in the plane only as floats have it', async () => {
    const table = merge(boxShape({ low: [0, 0, 0], size: [3, 3, 0.1] }), cube([1, 1, 0]));
    const mesh = (await run('solidify', { mesh: await load(table, Float32Array) })).mesh.id;
    assertClose((await cut(mesh, 'z=0.1')).after.area, 2 * 9 + 12 * 0.1 + 2 + 4 * 0.9, 1e-4);
  });

  it('is exact far from zero', async () => {
    const far = moved(cube(), (point) => add(point, [5e6, 5e6, 0]));
    const { volumeBelow, precision } = await cut(far, 'x=5000000.3');
    assertClose(volumeBelow, 0.3, 1e-8);
    assert.equal(precision, 'double');
  });

  it("gives each cap to the part that it closes, and keeps a file's objects apart", async () => {
    const { points, faces } = merge(cube(), cube([2, 0, 0]), cube([4, 0, 2]));
    const data = {
      positions: new Float32Array(points.flat()),
      corners: new Uint32Array(faces.flat()),
      parts: ['a', 'b', 'c'],
      faceParts: Uint32Array.from(faces, (_, face) => face / 12),
      partSolids: Uint32Array.of(0, 1, 2),
    };
    const { mesh } = await cut((await run('fromData', { data })).mesh.id, 'z=0.5');
    const made = (await run('toData', { mesh: mesh.id })).data;
    assert.deepEqual(made.parts, ['a below', 'b below', 'a above', 'b above', 'c above']);
    assert.equal(new Set(made.partSolids).size, 5);
    const shape = await shapeOf(mesh.id);
    const volumes = made.parts.map((_, part) =>
      volumeOf(keepFaces(shape, (_, face) => made.faceParts[face] === part)),
    );
    assertClose(volumes, [0.5, 0.5, 0.5, 0.5, 1], 1e-5);
  });

  for (const name of ['featuretype.STL', 'conrod.stl']) {
    it(`cuts ${name}, which is not sound, into all of its volume`, async function () {
      const mesh = await open(modelPath(this, name));
      const { volume } = await soundInspection(bound, (await run('solidify', { mesh })).mesh.id);
      assertClose((await cut(mesh, 'z=50%')).after.volume / volume, 1, 1e-5);
    });
  }

  it('names what is wrong with its input', async () => {
    for (const plane of ['z=2', 'z=1', 'z=0', 'z=-5%'])
      await assert.rejects(cut(cube(), plane), /misses it\. Choose z between 0 and 1\./);
    await assert.rejects(cut(cube(), 'w=1'), /plane must be a plane such as z=40/);
    await assert.rejects(cut(cube(), 'z=1mm'), /has no unit/);
    await assert.rejects(
      cut(
        keepFaces(cube(), (_, face) => face > 0),
        'z=0.5',
      ),
      /is open, so it has no inside to cut/,
    );
    assert.match((await cut(merge(cube(), cube([0, 0, 2])), 'z=1.5')).warnings.join(), /cuts none/);
  });
});
