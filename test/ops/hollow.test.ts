import assert from 'node:assert/strict';

import type { OptionsOf } from '../../extension/protocol/operations';
import { referenceWinding } from '../references/winding';
import { describeOnBackends } from '../support/engine';
import { cube, keepFaces, merge, moved, quadCube, reversed, type Shape, sphere } from '../support/shapes';
import { add, assertClose, length, type Point, scale } from '../support/vectors';
import { boxShape, soundInspection, turned, volumeOf } from './solids';

describeOnBackends('hollow', (bound) => {
  const { run, load, shapeOf } = bound;
  async function hollow(shape: Shape, options: OptionsOf<'hollow'>) {
    const result = await run('hollow', { mesh: await load(shape), cellSize: 0.06, ...options });
    return { ...result, after: await soundInspection(bound, result.mesh.id) };
  }
  const placesOf = ({ points, faces }: Shape) => faces.map((face) => face.map((vertex) => points[vertex]));

  it('leaves every outer face as it was, polygons and digits too', async () => {
    const shape = quadCube([0.1, 0.2, 0.3]);
    const { mesh, after, volume, saved, wall, cavities } = await hollow(shape, { wall: 0.125 });
    assert.deepEqual(placesOf(await shapeOf(mesh.id, false)).slice(0, 6), placesOf(shape));
    assert.deepEqual([cavities, after.cavities], [1, 1]);
    assertClose([volume, after.volume, 1 - saved], Array(3).fill(1 - 0.75 ** 3), 0.001);
    assertClose([wall.min, wall.max], [0.125, 0.125], 0.05 * 0.125);
  });

  it("makes a ball's cavity a smaller ball", async () => {
    const { mesh } = await hollow(sphere(4), { wall: 0.3, cellSize: 0.15 });
    const radii = (await shapeOf(mesh.id)).points.map(length).filter((radius) => radius < 0.99);
    assert.ok(radii.length > 100);
    assertClose(radii, Array(radii.length).fill(0.7), 0.015);
  });

  it('drills in the middle of a level floor, along the up axis, and takes just that much', async () => {
    for (const [up, position, direction] of [
      ['z', [0.5, 0.5, 0], [0, 0, -1]],
      ['x', [0, 0.5, 0.5], [-1, 0, 0]],
    ] as const) {
      const { after, drains } = await hollow(cube(), { wall: 0.125, drain: 0.2, up });
      assert.deepEqual([after.cavities, after.components, drains.length], [0, 1, 1]);
      assertClose([...drains[0].position, ...drains[0].direction], [...position, ...direction], 0.03);
      assertClose(after.volume, 1 - 0.75 ** 3 - Math.PI * 0.1 ** 2 * 0.125, 0.001);
    }
  });

  it('opens each cavity low down, in any pose, and leaves what lies below alone', async () => {
    const below = boxShape({ low: [-1, -1, -0.12], size: [5, 3, 0.05] });
    const slanting = moved(turned(cube(), [1, 0.3, 0.2], 0.6), (point) => add(point, [2, 0, 1]));
    const options = { wall: 0.125, drain: 0.15, up: 'z' } as const;
    const { mesh, after, drains } = await hollow(merge(below, cube(), slanting), options);
    assert.deepEqual([after.cavities, after.components, drains.length], [0, 3, 2]);
    const shape = await shapeOf(mesh.id);
    for (const { position, direction, rise } of drains) {
      const way = Array.from(
        { length: 20 },
        (_, i) => add(position, scale(direction, 0.02 - i / 100)) as Point,
      );
      assertClose(referenceWinding(shape, way), Array(20).fill(0), 1e-6);
      assert.ok(rise < 0.15);
    }
    assertClose(volumeOf(keepFaces(shape, (corners) => corners.every(([, , z]) => z < -0.01))), 0.75, 1e-6);
  });

  it('leaves solid a cavity that the drain does not fit', async () => {
    const { after, cavities, warnings } = await hollow(merge(cube(), cube([2, 0, 0], 0.5)), {
      wall: 0.125,
      drain: 0.4,
    });
    assert.deepEqual([cavities, after.cavities], [1, 0]);
    assert.match(warnings.join(), /too narrow for the drain, and were left solid: 1/);
  });

  it('swallows a cavity that was there, and drains a part that is hollow already', async () => {
    const withVoid = (size: number) =>
      merge(cube(), reversed(cube([0.5, 0.5, 0.5].map((x) => x - size / 2) as Point, size)));
    assertClose((await hollow(withVoid(0.2), { wall: 0.125 })).volume, 1 - 0.75 ** 3, 0.001);
    await assert.rejects(hollow(withVoid(0.9), { wall: 0.125 }), /is hollow already/);
    assert.equal((await hollow(withVoid(0.9), { wall: 0.125, drain: 0.2 })).after.cavities, 0);
  });

  it('names what is wrong with its input', async () => {
    const open = keepFaces(cube(), (_, face) => face > 0);
    await assert.rejects(hollow(open, { wall: 0.1 }), /is open, so it has no inside to hollow/);
    await assert.rejects(
      hollow(cube(), { wall: 0.6 }),
      /too thin for a wall of 0.6: it is about (1|0\.9\d?) thick/,
    );
    await assert.rejects(hollow(cube(), { wall: 0.2, drain: 0.7 }), /no cavity that a drain of 0.7 fits/);
    await assert.rejects(hollow(cube(), { wall: 0.2, drain: 1e-9 }), /too narrow for its coordinates/);
    await assert.rejects(hollow(cube(), { wall: 1e-6, cellSize: undefined }), /a wall of 1e-06 would need/);
  });
});
