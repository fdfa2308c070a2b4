import assert from 'node:assert/strict';

import { describeOnBackends } from '../support/engine';
import { cube, keepFaces, merge, reversed, type Shape, sphere } from '../support/shapes';
import { assertClose, type Point } from '../support/vectors';

describeOnBackends('signed distance to a flawed solid', ({ run, load }) => {
  async function distanceAt(shape: Shape, point: Point) {
    const params = { mesh: await load(shape), points: new Float64Array(point), signedDistance: true };
    const asItIs = await run('windingAtPoints', params);
    const solid = await run('windingAtPoints', { ...params, toSolid: true });
    const again = await run('windingAtPoints', { ...params, toSolid: true });
    assert.deepEqual([again.layer.values, again.warnings], [solid.layer.values, []]);
    return { values: [asItIs.layer.values[0], solid.layer.values[0]], warnings: asItIs.warnings.join() };
  }

  it('warns of buried faces, and measures past them to the solid', async () => {
    const { values, warnings } = await distanceAt(merge(cube([0, 0, 0], 2), cube([1, 0, 0], 2)), [1.1, 1, 1]);
    assertClose(values, [-0.1, -1], 1e-6);
    assert.match(warnings, /overlap.*buried.*--to-solid/);
  });

  it('warns of a shell that is inside out, which as a solid has an inside', async () => {
    const { values, warnings } = await distanceAt(reversed(cube()), [0.5, 0.5, 0.4]);
    assertClose(values, [0.4, -0.4], 1e-6);
    assert.match(warnings, /inside out.*--to-solid/);
  });

  it('does not warn of a cavity or a hole', async () => {
    const holed = keepFaces(sphere(3), (corners) => corners.every(([, , z]) => z < 0.8));
    assert.equal((await distanceAt(merge(holed, reversed(cube([0, 0, 0], 0.3))), [2, 0, 0])).warnings, '');
  });
});
