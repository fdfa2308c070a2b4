import assert from 'node:assert/strict';

import { introducedDefects } from '../../extension/protocol/findings';
import { verdictOf } from '../../extension/protocol/verdict';
import { describeOnBackends, triples } from '../support/engine';
import { cube, keepFaces, merge, moved, reversed, type Shape, sphere, unwelded } from '../support/shapes';
import { add, assertClose, cross, dot, type Point, scale } from '../support/vectors';
import { assertFields, cracked, SOUND } from './flawed';
import { sheet } from './sheets';

const withVertex = ({ points, faces }: Shape, vertex: number, at: Point): Shape => ({
  faces,
  points: points.map((point, v) => (v === vertex ? at : point)),
});

/** Summed about the origin, so a single far vertex costs it no digits. */
const volumeOf = ({ points, faces }: Shape) =>
  faces.reduce((sum, [a, b, c]) => sum + dot(points[a], cross(points[b], points[c])) / 6, 0);

describeOnBackends('the verdict', ({ run, load }) => {
  const inspect = async (shape: Shape) => (await run('inspect', { mesh: await load(shape) })).inspection;

  it('names a stray vertex, and gives the true volume beside it', async () => {
    for (const far of [1e3, 1e9, 1e15]) {
      const spiked = withVertex(sphere(2), 0, [far, 0.3 * far, 0.1 * far]);
      const inspection = await inspect(spiked);
      assert.equal(inspection.strayVertices, 1);
      assertClose(inspection.volume! / volumeOf(spiked), 1, 1e-9);
      assert.equal(verdictOf(inspection).level, 'unsound');
      assert.match(verdictOf(inspection).text, /^1 stray vertex/);
    }
  });

  it('finds stray vertices at different distances, and one in a single face of a soup', async () => {
    const two = withVertex(withVertex(sphere(2), 0, [1e9, 0, 0]), 1, [-1e4, 0, 0]);
    assert.equal((await inspect(two)).strayVertices, 2);
    assert.equal((await inspect(withVertex(unwelded(sphere(2)), 5, [0, 0, 1e6]))).strayVertices, 1);
  });

  it('places and marks a stray vertex', async () => {
    const mesh = await load(withVertex(sphere(2), 4, [0, 0, 1e6]));
    const { places } = await run('findings', { mesh, kind: 'strayVertices' });
    assert.deepEqual(
      places.map(({ vertices, bounds, hidden }) => [vertices, bounds.max, hidden]),
      [[[4], [0, 0, 1e6], false]],
    );
    const { highlight } = await run('highlight', { mesh, kind: 'strayVertices' });
    assertClose(add(triples(highlight.points)[0], highlight.origin), [0, 0, 1e6], 0.1);
    assert.equal(highlight.lines.length, 6);
  });

  it('takes no ground plane, distant part, rod, spire or unused vertex for a stray', async () => {
    const ground = moved(sheet(1), ([x, y]) => [1e5 * (x - 0.5), 1e5 * (y - 0.5), -2]);
    const rod = moved(cube(), ([x, y, z]) => [x, y, 1e5 * z]);
    const base = Array.from({ length: 200 }, (_, i): Point => [
      Math.cos((i * Math.PI) / 100),
      Math.sin((i * Math.PI) / 100),
      0,
    ]);
    const spire: Shape = {
      points: [...base, [0, 0, 100]],
      faces: base.map((_, i) => [i, (i + 1) % 200, 200]),
    };
    const unused: Shape = { points: [[1e9, 0, 0]], faces: [] };
    for (const other of [ground, cube([1e6, 0, 0]), rod, spire, unused])
      assert.equal((await inspect(merge(sphere(2), other))).strayVertices, 0);
  });

  it('never calls a negative volume sound', async () => {
    const inverted = await inspect(reversed(withVertex(sphere(2), 0, [1e9, 0, 0])));
    assert.ok(inverted.volume! < 0);
    assert.equal(inverted.insideOutFaces, 128);
    assert.deepEqual(verdictOf({ ...inverted, ...SOUND, volume: -2 }), {
      level: 'unsound',
      text: 'Inside out, with a volume of -2',
    });
  });

  it('counts rounding cracks among the holes, and lists them last', async () => {
    const crackedBall = cracked(sphere(1), 1e-7);
    const allCracks = await inspect(crackedBall);
    assert.match(verdictOf(allCracks).text, /^32 holes \(all rounding cracks\)/);
    assert.equal(verdictOf({ ...allCracks, selfIntersections: 0 }).level, 'minor');

    const openBox = keepFaces(cube([3, 0, 0]), (_, face) => face > 0);
    const mesh = await load(merge(crackedBall, openBox));
    const { inspection } = await run('inspect', { mesh });
    assertFields(inspection, { holes: 33, roundingCracks: 32 });
    assert.match(verdictOf(inspection).text, /^33 holes \(32 are rounding cracks\)/);
    assert.equal(verdictOf({ ...inspection, selfIntersections: 0 }).level, 'unsound');
    const { total, places } = await run('findings', { mesh, kind: 'holes' });
    assert.deepEqual([total, places[0].bounds.min[0]], [33, 3]);

    const torn = await inspect(moved(cracked(sphere(1), 1e-2), (point) => scale(point, 2)));
    assert.equal(introducedDefects(allCracks, torn)[0], '32 more holes wider than rounding');
  });
});
