import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';

import { DEFECT_KINDS, type Inspection } from '../../extension/protocol/operations/inspect';
import { connectionsOf } from '../references/connections';
import { sumOfSolidAngles } from '../references/winding';
import { describeAgreement, describeOnBackends, triples } from '../support/engine';
import { casePath, modelPath } from '../support/files';
import { cube, keepFaces, merge, moved, reversed, type Shape, sphere, unwelded } from '../support/shapes';
import { add, assertClose, dot, length, type Point, scale, seededRandom } from '../support/vectors';
import { assertFields, cracked, latticeSoup, SOUND } from './flawed';

const twoHoles = keepFaces(sphere(4), (corners) => corners.every(([x, , z]) => z < 0.8 && x > -0.97));

describeOnBackends('inspect', ({ run, load, open }) => {
  const inspect = async (shape: Shape) => (await run('inspect', { mesh: await load(shape) })).inspection;

  it('gives every expected field of our own cases', async () => {
    const cases = JSON.parse(readFileSync(casePath('expected.json'), 'utf8')) as Record<string, object>;
    for (const [name, expected] of Object.entries(cases)) {
      if ('error' in expected) continue;
      const { inspection } = await run('inspect', { mesh: await open(casePath(name)) });
      for (const [field, value] of Object.entries(expected)) {
        if (field === 'note' || field === 'winding') continue;
        const actual = inspection[field as keyof Inspection];
        if (field === 'area' || field === 'volume') assertClose(actual as number, value as number, 1e-7);
        else assert.equal(actual, value, `${field} of ${name}`);
      }
    }
  });

  it('counts connections as a flood fill does', async () => {
    for (let seed = 0; seed < 80; seed++) {
      const shape = latticeSoup(seed, 4 + (seed % 30));
      assertFields(await inspect(shape), connectionsOf(shape), `seed ${seed}`);
    }
  });

  it('finds nothing wrong with an unwelded cube, far from zero', async () => {
    const inspection = await inspect(unwelded(cube([500_000, 5_000_000, 0], 0.5)));
    assertFields(inspection, SOUND);
    assertFields(inspection, { vertices: 8, edges: 18, area: 1.5, volume: 0.125, closed: true });
  });

  it('gives zeros for a point cloud', async () => {
    const inspection = await inspect({ ...cube(), faces: [] });
    assertFields(inspection, {
      triangles: 0,
      vertices: 0,
      components: 0,
      area: 0,
      volume: 0,
      bboxMax: [1, 1, 1],
    });
  });

  it('tells a cavity from a shell that is inside out', async () => {
    const shape = merge(cube([0, 0, 0], 3), reversed(cube([1, 1, 1])), reversed(cube([5, 0, 0])));
    assertFields(await inspect(shape), { components: 3, cavities: 1, insideOutFaces: 12, volume: 25 });
  });

  it('finds a buried part that is tiny beside the scene', async () => {
    const tiny = merge(cube([0, 0, 0], 3e-4), cube([1e-4, 1e-4, 1e-4], 1e-4));
    assertFields(await inspect(merge(tiny, cube([1000, 0, 0]))), { buriedFaces: 12, insideOutFaces: 0 });
  });

  it('counts buried and inside-out faces of a ragged mesh as a sum of solid angles does', async () => {
    const random = seededRandom(4);
    const balls = [
      sphere(4),
      moved(sphere(4), (point) => add(point, [0.9, 0, 0])),
      reversed(moved(sphere(4), (point) => add(point, [-1.5, 0.1, 0]))),
    ];
    const shape = keepFaces(merge(...balls), ([[, y]]) => random() > 0.35 + 0.2 * y);
    const centroids = shape.faces.map((face) =>
      scale(face.map((vertex) => shape.points[vertex]).reduce(add), 1 / 3),
    );
    const corners = new Float64Array(shape.faces.flat().flatMap((vertex) => shape.points[vertex]));
    const numbers = centroids.map(
      (centroid, face) => sumOfSolidAngles(corners.slice().fill(9, 9 * face, 9 * face + 9), [centroid])[0],
    );
    const { buriedFaces, insideOutFaces } = await inspect(shape);
    for (const [found, excess] of [
      [buriedFaces, (w: number) => w - 1.01],
      [insideOutFaces, (w: number) => -0.25 - w],
    ] as const) {
      const [least, most] = [1e-3, -1e-3].map((margin) => numbers.filter((w) => excess(w) > margin).length);
      assert.ok(100 < least && least <= found && found <= most, `${found} is not from ${least} to ${most}`);
    }
  });

  it('calls cracks rounding only when they are', async () => {
    const fine = await inspect(cracked(sphere(2), 1e-7));
    assertFields(fine, { holes: 128, roundingCracks: 128 });
    assert.ok(fine.crackTolerance! > 5e-8 && fine.crackTolerance! <= 2e-7);
    assertFields(await inspect(cracked(sphere(2), 1e-2)), { roundingCracks: 0, crackTolerance: null });
    const speck = moved(twoHoles, (point) => scale(point, 1e-6));
    assertFields(await inspect(merge(speck, cube([1, 1, 1]))), { holes: 2, roundingCracks: 0 });
  });

  it('finds that the holes of featuretype.STL are all rounding', async function () {
    const { inspection } = await run('inspect', { mesh: await open(modelPath(this, 'featuretype.STL')) });
    assert.ok(inspection.holes > 0 && inspection.crackTolerance! < 1e-6);
    assert.equal(inspection.roundingCracks, inspection.holes);
  });
});

describeOnBackends('places', ({ run, load }) => {
  it('lists holes from the largest, each seen from outside', async () => {
    const mesh = await load(twoHoles);
    const { total, places } = await run('findings', { mesh, kind: 'holes' });
    assert.equal(total, 2);
    assert.equal(places[0].count + places[1].count, connectionsOf(twoHoles).boundaryEdges);
    assert.ok(places[0].direction[2] > 0.9 && places[1].direction[0] < -0.9);
    assert.ok(places.every(({ hidden }) => !hidden));
    assert.ok(places[0].vertices.every((vertex) => twoHoles.points[vertex][2] > 0.7));
    assert.ok(twoHoles.faces[places[0].faces[0]].includes(places[0].vertices[0]));

    const { highlight } = await run('highlight', { mesh, kind: 'holes', place: 1 });
    assert.equal(highlight.lines.length, 6 * places[1].count);
    assert.ok(triples(highlight.lines).every((point) => add(point, highlight.origin)[0] < -0.9));
  });

  it('says that a buried shell is hidden, and measures parts', async () => {
    const mesh = await load(merge(cube([1, 1, 1]), cube([0, 0, 0], 3)));
    const [buried] = (await run('findings', { mesh, kind: 'buriedFaces' })).places;
    assert.deepEqual([buried.count, buried.hidden, buried.area], [12, true, 6]);
    assert.deepEqual(buried.bounds, { min: [1, 1, 1], max: [2, 2, 2] });
    const { places } = await run('findings', { mesh, kind: 'components' });
    assertClose(
      places.map(({ volume }) => volume!),
      [1, 27],
      1e-12,
    );
  });

  it('groups crossing triangles into one place, and draws the circle where two spheres meet', async () => {
    const shift: Point = [0.8, 0.3, 0.1];
    const mesh = await load(
      merge(
        sphere(4),
        moved(sphere(4), (point) => add(point, shift)),
      ),
    );
    const { inspection } = await run('inspect', { mesh });
    const { places } = await run('findings', { mesh, kind: 'selfIntersections' });
    assert.deepEqual(
      places.map(({ count }) => count),
      [inspection.selfIntersections],
    );
    const { highlight } = await run('highlight', { mesh, kind: 'selfIntersections' });
    assert.equal(highlight.lines.length, 6 * inspection.selfIntersections);
    for (const point of triples(highlight.lines).map((offset) => add(offset, highlight.origin))) {
      assertClose([length(point), dot(point, shift)], [1, dot(shift, shift) / 2], 0.01);
    }
  });

  it('pages through many places, and samples their highlight', async () => {
    const mesh = await load(cracked(sphere(5), 1e-3));
    const { total, places } = await run('findings', { mesh, kind: 'holes', first: 8190, count: 10 });
    assert.deepEqual([total, places.map(({ index }) => index)], [8192, [8190, 8191]]);
    assert.deepEqual(places[1].faces, [8191]);
    const { highlight } = await run('highlight', { mesh, kind: 'holes', limit: 100 });
    assert.deepEqual([highlight.lines.length, highlight.complete], [600, false]);
    await assert.rejects(run('highlight', { mesh, kind: 'holes', place: 8192 }), /only 8,192 places/);
  });

  it('accounts for every finding of every kind', async () => {
    const seen = new Set<string>();
    const spiked = moved(cube(), (point) => scale(point, length(point) > 1.5 ? 1e4 : 1));
    const soups = [latticeSoup(1, 12), latticeSoup(2, 60), latticeSoup(7)];
    for (const shape of [...soups, cube(), spiked, cracked(cube(), 1e-7)]) {
      const mesh = await load(shape);
      const { inspection } = await run('inspect', { mesh });
      for (const kind of DEFECT_KINDS) {
        const { places } = await run('findings', { mesh, kind });
        const counted = places.reduce((sum, { count }) => sum + count, 0);
        const areRims = kind === 'holes' || kind === 'roundingCracks';
        assert.equal(areRims ? places.length : counted, inspection[kind], kind);
        if (kind === 'holes') assert.equal(counted, inspection.boundaryEdges);
        if (counted > 0) seen.add(kind);
        assert.ok(
          places.every(({ radius, direction }) => radius > 0 && Math.abs(length(direction) - 1) < 1e-9),
        );
        const { highlight } = await run('highlight', { mesh, kind });
        assert.equal(
          highlight.triangles.length + highlight.lines.length + highlight.points.length > 0,
          counted > 0,
        );
      }
    }
    assert.deepEqual(seen, new Set(DEFECT_KINDS));
  });
});

describeAgreement('inspect', (cpu, cuda) => {
  for (const name of ['truck.obj', 'teapot.obj', 'featuretype.STL', 'stanford-bunny.obj']) {
    it(`counts the same in ${name}`, async function () {
      const mesh = await cpu.open(modelPath(this, name));
      const { area, volume, ...counts } = (await cpu.run('inspect', { mesh })).inspection;
      const { inspection } = await cuda.run('inspect', { mesh });
      assertFields(inspection, counts);
      assertClose([inspection.area, inspection.volume ?? 0], [area, volume ?? 0], 1e-10);
    });
  }
});
