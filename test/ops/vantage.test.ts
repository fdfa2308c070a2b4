import assert from 'node:assert/strict';
import { Ray, Vector3 } from 'three';
import type { FindingKind } from '../../extension/protocol/operations/inspect';
import { centreOf, vector } from '../../webview/model/vectors';
import { describeOnBackends, triples } from '../support/engine';
import { modelPath } from '../support/files';
import { cube, merge, moved, type Shape } from '../support/shapes';
import { add, type Point, seededRandom } from '../support/vectors';

const box = (corner: Point, [width, depth, height]: Point) =>
  moved(cube(), ([x, y, z]) => add(corner, [x * width, y * depth, z * height]));

/** By testing every triangle. */
function isClear({ points, faces }: Shape, from: Vector3, to: Vector3) {
  const ray = new Ray(from.clone().lerp(to, 1e-3), to.clone().sub(from).normalize());
  return faces.every((face) => {
    const [a, b, c] = face.map((vertex) => vector(points[vertex]));
    return !ray.intersectTriangle(a, b, c, false, new Vector3());
  });
}

describeOnBackends('the side from which a place is shown', ({ run, load, open, shapeOf }) => {
  /** For each place of a kind of edges, the share of them that shows from the worst of several eyes near its own. */
  async function viewsOf(mesh: number, kind: FindingKind) {
    const shape = await shapeOf(mesh);
    const views = [];
    for (const { index, bounds, radius, direction, hidden } of (await run('findings', { mesh, kind }))
      .places) {
      const { highlight } = await run('highlight', { mesh, kind, place: index });
      const ends = triples(highlight.lines).map((offset) => vector(add(offset, highlight.origin)));
      const samples = ends.flatMap((end, k) => [0.1, 0.25, 0.4].map((t) => end.clone().lerp(ends[k ^ 1], t)));
      const shares = [0, 1, 2, 3, 4, 5].map((side) => {
        const nudge = new Vector3().setComponent(side % 3, side < 3 ? 0.05 : -0.05);
        const eye = centreOf(bounds).addScaledVector(nudge.add(vector(direction)), 5 * radius);
        return samples.filter((sample) => isClear(shape, sample, eye)).length / samples.length;
      });
      views.push({ hidden, shown: Math.min(...shares) });
    }
    return views;
  }

  /** A lone triangle, whose rim is a hole. It faces up. */
  const flake = (at: Point): Shape => ({
    points: [at, add(at, [0.2, 0, 0]), add(at, [0, 0.2, 0])],
    faces: [[0, 1, 2]],
  });

  it('is the open side, and not a slit above the place', async () => {
    const roof = [box([-3, -3, 1], [3.05, 6, 0.1]), box([0.15, -3, 1], [3, 6, 0.1])];
    const [view] = await viewsOf(await load(merge(flake([0, 0, 0]), ...roof)), 'holes');
    assert.deepEqual(view, { hidden: false, shown: 1 });
  });

  it('is said to be none where only a tip of the place sticks out', async () => {
    const mesh = await load(
      merge(flake([0, 0, 0]), box([-1, -1, -1], [1.15, 2, 2]), box([0, 0.001, -1], [1, 1, 2])),
    );
    assert.equal((await run('findings', { mesh, kind: 'holes' })).places[0].hidden, true);
  });

  it('finds a way through a clutter of boxes', async () => {
    const random = seededRandom(3);
    for (let trial = 0; trial < 12; trial++) {
      const clutter = Array.from({ length: 30 }, () => {
        const corner = new Vector3(random(), random(), random()).subScalar(0.5).setLength(1.3).subScalar(0.3);
        return box(corner.toArray(), [0.6, 0.6, 0.6]);
      });
      const [view] = await viewsOf(await load(merge(flake([0, 0, 0]), ...clutter)), 'holes');
      assert.ok(!view.hidden && view.shown > 0.8, `trial ${trial}: ${JSON.stringify(view)}`);
    }
  });

  it('shows the non-manifold edges in the folds of sub.obj, or says that they are hidden', async function () {
    const views = await viewsOf(await open(modelPath(this, 'sub.obj')), 'nonManifoldEdges');
    assert.equal(views.length, 4);
    assert.ok(
      views.every(({ hidden, shown }) => hidden || shown > 0.5),
      JSON.stringify(views),
    );
  });
});
