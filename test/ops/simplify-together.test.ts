import assert from 'node:assert/strict';

import { callNative } from '../../extension/engine/addon';
import type { HostCall } from '../../extension/engine/host-call';
import { loadAddon } from '../../extension/engine/load-addon';
import { simplifyTogether } from '../../extension/engine/simplify-together';
import { surfaceArea, twoWayDistance } from '../references/distance';
import { describeOnBackends } from '../support/engine';
import { cube, merge, moved, type Shape, sphere, torus } from '../support/shapes';
import { add, assertClose, scale } from '../support/vectors';
import { loadWith } from './attributes';
import { sheet } from './sheets';

describeOnBackends('one budget for several meshes', (bound) => {
  async function together(members: [Shape, number[]][], options: object) {
    const warnings = [];
    const call = {
      run: async (name, params) =>
        (await callNative(loadAddon(), { name, params, backend: bound.backend })).result,
      warn: (message) => warnings.push(message),
      progress: () => undefined,
    } as unknown as HostCall;
    const given = [];
    for (const [shape, scales] of members) given.push({ mesh: await loadWith(bound, shape), scales });
    const result = await simplifyTogether(call, given, { method: 'quadric', measure: true, ...options });
    const shapes: Shape[] = [];
    for (const { id } of result.meshes) shapes.push(await bound.shapeOf(id));
    const drawn = shapes.reduce((sum, { faces }, i) => sum + faces.length * members[i][1].length, 0);
    return { ...result, given, shapes, drawn, warnings };
  }
  const sized = (shape: Shape, by: number) => moved(shape, (p) => scale(p, by));
  /** Each instance in a place of its own. */
  const sceneOf = (members: [Shape, number[]][]) =>
    merge(
      ...members.flatMap(([shape, scales], row) =>
        scales.map((by, column) => moved(sized(shape, by), (p) => add(p, [10 * row, 10 * column, 0]))),
      ),
    );
  const members: [Shape, number[]][] = [
    [sphere(4), [2]],
    [sized(sphere(4), 1000), [0.0005, 0.0005, 0.0005]],
    [torus(48, 20), [1, 1]],
    [sheet(30), [3]],
    [cube(), [1]],
  ];

  it('meets the count, with no more error than one mesh of the whole scene has', async () => {
    const whole = await bound.load(sceneOf(members));
    const triangles = 1201;
    const { drawn, shapes, meshes, given, error, reachedTarget, warnings } = await together(members, {
      triangles,
    });
    assert.deepEqual(
      [drawn >= triangles - 1, drawn <= triangles, reachedTarget, warnings],
      [true, true, true, []],
    );
    assert.equal(meshes[4], given[4].mesh);
    assert.ok(shapes[3].faces.length < 10);
    assertClose(surfaceArea(shapes[3]), 1, 1e-6);

    const found = twoWayDistance(
      sceneOf(members),
      sceneOf(shapes.map((shape, i) => [shape, members[i][1]])),
      4000,
    );
    assertClose([error.rms / found.rms, error.max / found.max], [1, 1], 0.1);
    const flattened = await bound.run('simplify', { mesh: whole, triangles });
    assert.ok(error.rms < 1.1 * flattened.error.rms, `${error.rms} for ${flattened.error.rms}`);
  });

  it('holds a largest error in world space', async () => {
    const { shapes } = await together(members.slice(0, 2), { maxError: 0.03, measure: false });
    shapes.forEach((shape, i) => {
      const stray = twoWayDistance(members[i][0], shape, 500).max * members[i][1][0];
      assert.ok(stray <= 0.03 && stray > 0.015, `${stray}`);
    });
  });

  it('says once that it fell short', async () => {
    const { drawn, reachedTarget, warnings } = await together(
      [
        [sphere(2), [1, 1]],
        [sphere(2), [0]],
      ],
      { triangles: 5 },
    );
    assert.deepEqual([drawn, reachedTarget, warnings.length], [12, false, 1]);
    assert.match(warnings[0], /Stopped at 12 triangles, short of 5/);
  });
});
