import assert from 'node:assert/strict';
import { Triangle, Vector3 } from 'three';
import { boundsOfPart, outlineOf } from '../../webview/model/extent';
import { findPart, identityOf } from '../../webview/model/part-identity';
import { Projection } from '../../webview/scene/projection';
import { reachesIntoPane } from '../../webview/scene/sight';
import { cube, merge, type Shape, sphere } from '../support/shapes';
import { type Point, seededRandom } from '../support/vectors';

/** A display mesh with one part for each shape. */
function drawn(...shapes: Shape[]) {
  const { points, faces } = merge(...shapes);
  const groups = shapes.map((shape, part) => ({
    start: shapes.slice(0, part).flatMap(({ faces }) => faces).length,
    count: shape.faces.length,
    part,
    material: null,
  }));
  const positions = new Float32Array(points.flatMap(([x, y, z]) => [(x - 10) / 2, y / 2, z / 2]));
  return {
    positions,
    triangles: new Uint32Array(faces.flat()),
    groups,
    origin: [10, 0, 0] as Point,
    size: 2,
  };
}

describe("a mesh's outline", () => {
  it('reaches a small far part that an even sample would miss, unless that is left out', () => {
    const mesh = drawn(sphere(4), cube([7, 0, 0], 0.25));
    assert.deepEqual(outlineOf(mesh, mesh.groups, 3).bounds, { min: [-1, -1, -1], max: [7.25, 1, 1] });
    assert.deepEqual(outlineOf(mesh, [mesh.groups[0]], 3).bounds, { min: [-1, -1, -1], max: [1, 1, 1] });
    assert.deepEqual(boundsOfPart(mesh, 1), { min: [7, 0, 0], max: [7.25, 0.25, 0.25] });
    assert.equal(outlineOf(mesh, []), null);
  });
});

describe('an empty picture', () => {
  it('is never claimed where a point of a triangle shows, and is noticed nearly always otherwise', () => {
    const random = seededRandom(5);
    const point = (reach: number) => [0, 1, 2].map(() => reach * (2 * random() - 1)) as Point;
    const counts = { seen: 0, unseen: 0, noticed: 0 };
    for (let trial = 0; trial < 600; trial++) {
      const points = [point(1), point(1), point(1)];
      const mesh = drawn({ points, faces: [[0, 1, 2]] });
      const view = new Projection(
        { target: point(2), radius: 0.1 + random(), yaw: 6 * random(), pitch: 2 * random() - 1 },
        { up: 'z', orthographic: trial % 2 === 0, width: 300, height: 200 },
      );
      const { a, b, c } = new Triangle(...points.map((corner) => new Vector3(...corner)));
      const seen = Array.from({ length: 400 }).some((_, k) => {
        const at = view.project(
          a
            .clone()
            .lerp(b, (k % 20) / 19)
            .lerp(c, Math.floor(k / 20) / 19),
        );
        return at && at.x > 0 && at.x < 300 && at.y > 0 && at.y < 200;
      });
      const reaches = reachesIntoPane(mesh, mesh.groups, view);
      assert.ok(reaches || !seen, `trial ${trial}`);
      counts[seen ? 'seen' : 'unseen']++;
      if (!reaches) counts.noticed++;
    }
    assert.ok(counts.seen > 100 && counts.noticed > 0.85 * counts.unseen, JSON.stringify(counts));
  });
});

describe('a part in another version of its file', () => {
  /** Unit cubes, each with its name and its place along x. */
  const list = (...parts: [string, number][]) => ({
    names: parts.map(([name]) => name),
    boundsOf: (index: number) => boundsOfPart(drawn(...parts.map(([, x]) => cube([x, 0, 0]))), index),
  });

  it('is found by its name, wherever it has moved, and not taken for one that is in its place', () => {
    const lid = identityOf(list(['box', 0], ['lid', 2]), 1);
    assert.equal(findPart(list(['knob', 2], ['box', 0], ['lid', 9]), lid), 2);
    assert.equal(findPart(list(['box', 0], ['knob', 2]), lid), undefined);
  });

  it('is found among its namesakes by order while they move, and by place when one comes or goes', () => {
    const second = identityOf(list(['wheel', 0], ['wheel', 2]), 1);
    assert.equal(findPart(list(['door', 9], ['wheel', 2], ['wheel', 4]), second), 2);
    assert.equal(findPart(list(['wheel', 4], ['wheel', 0], ['wheel', 2.1]), second), 2);
    assert.equal(findPart(list(['wheel', 0]), second), undefined);
  });

  it('is not known by a number that the reader gave it', () => {
    const second = identityOf(list(['solid 1', 0], ['solid 2', 2]), 1);
    assert.equal(findPart(list(['solid 1', 4], ['solid 2', 0], ['solid 3', 2]), second), 2);
  });
});
