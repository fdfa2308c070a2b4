// The objects of a 3MF are judged and mended one by one.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

import { verdictOf } from '../../extension/protocol/verdict';
import { ball, box, objectsOf } from '../io/3mf/projects';
import { folderWith } from '../io/support';
import { intersectionsOf } from '../references/intersections';
import { withStray } from '../support/crowded-shapes';
import { describeOnBackends } from '../support/engine';
import { casePath } from '../support/files';
import { cube, keepFaces, merge, moved, reversed, type Shape, sphere } from '../support/shapes';
import { assertClose, type Point, seededRandom } from '../support/vectors';
import { latticeSoup } from './flawed';

describeOnBackends('separate solids', ({ run, open, load }) => {
  const inspect = async (mesh: number) => (await run('inspect', { mesh })).inspection;
  const openObjects = (...shapes: Shape[]) =>
    open(join(folderWith({ 'a.3mf': objectsOf(...shapes) }), 'a.3mf'));
  const save = (mesh: number, name: string) =>
    run('save', { mesh, path: join(folderWith(), name), inspect: true });

  it('may touch: an inlay is sound, and a repair leaves its file as it is', async () => {
    const path = casePath('faults/two-colour-inlay.3mf');
    const mesh = await open(path);
    assert.equal(verdictOf(await inspect(mesh)).text, 'Watertight, 2 parts, 1.6 cm³');
    const repaired = await run('repair', { mesh });
    const { files, inspection } = await save(repaired.mesh.id, 'a.3mf');
    assert.deepEqual([repaired.changed, verdictOf(inspection).level], [false, 'sound']);
    assert.deepEqual(readFileSync(files[0]), readFileSync(path));
  });

  it('are one surface in other formats, and one solid once that is asked for', async () => {
    const mesh = await open(casePath('faults/two-colour-inlay.3mf'));
    const { inspections } = await run('inspectAs', { mesh, formats: ['stl', 'obj'] });
    for (const format of ['stl', 'obj'] as const) {
      const { nonManifoldEdges } = (await save(mesh, `a.${format}`)).inspection;
      assert.ok(nonManifoldEdges > 0);
      assert.equal(inspections[format].nonManifoldEdges, nonManifoldEdges);
    }
    const solid = await inspect((await run('solidify', { mesh })).mesh.id);
    assert.equal(verdictOf(solid).text, 'Watertight, one part, 1.6 cm³');
  });

  it('count only their own crossings, however many lie in one place', async () => {
    const soups = Array.from({ length: 60 }, (_, i) => latticeSoup(i, 12, 4));
    const { selfIntersections } = await inspect(await openObjects(...soups));
    const own = soups.map((soup) => intersectionsOf(soup).pairs.length);
    assert.equal(
      selfIntersections,
      own.reduce((sum, pairs) => sum + pairs),
    );
    const copies = await inspect(await openObjects(...Array.from({ length: 60 }, () => cube())));
    assert.deepEqual([copies.overlappingObjects, copies.selfIntersections, copies.buriedFaces], [60, 0, 0]);
  });

  it('overlap or not, whether or not one has a stray vertex', async () => {
    const spiked = withStray(sphere(3), 1e6);
    const overlaps = async (corner: Point) =>
      (await inspect(await openObjects(spiked, cube(corner, 0.1)))).overlappingObjects;
    assert.deepEqual([await overlaps([0.2, 0.2, 0.2]), await overlaps([0.8, 0.8, 0.8])], [2, 0]);
  });

  it('are each mended and simplified alone', async () => {
    const lidless = keepFaces(cube([0, 0, 1]), (corners) => corners.some(([, , z]) => z > 1));
    const mesh = await openObjects(cube(), lidless, reversed(cube([0.2, 0.2, 0.2], 0.5)));
    const { holes, insideOutFaces, cavities } = await inspect(mesh);
    assert.deepEqual([holes, insideOutFaces, cavities], [1, 12, 0]);
    const { inspection } = await save((await run('repair', { mesh })).mesh.id, 'a.3mf');
    assert.deepEqual([verdictOf(inspection).level, inspection.components], ['sound', 3]);
    assertClose(inspection.volume, 2.125, 1e-9);

    const twins = await openObjects(ball(3, 1), ball(3, 1));
    const simpler = await save((await run('simplify', { mesh: twins, triangles: 200 })).mesh.id, 'a.3mf');
    assert.match(verdictOf(simpler.inspection).text, /^Watertight, 2 parts, 2 overlapping objects/);
    assert.equal(simpler.inspection.triangles, 200);
  });

  it('have the sum of the findings that each has alone, and overlap where boxes do', async () => {
    const random = seededRandom(3);
    const whole = (most: number) => Math.floor(random() * most);
    const KINDS = [
      'vertices',
      'edges',
      'components',
      'holes',
      'nonManifoldEdges',
      'selfIntersections',
      'buriedFaces',
      'insideOutFaces',
    ];
    for (let round = 0; round < 12; round++) {
      const boxes = Array.from({ length: 4 }, () => ({
        low: [whole(4), whole(4), whole(3)] as Point,
        sides: [1 + whole(3), 1 + whole(3), 1 + whole(3)] as Point,
      }));
      const sound = boxes.map(({ low, sides }) => box(low, sides));
      const overlap = (a, b) =>
        a !== b && a.low.every((low, k) => low < b.low[k] + b.sides[k] && b.low[k] < low + a.sides[k]);
      // Turned, faces that touch are no longer exactly in one plane.
      const turned = sound.map((shape) =>
        moved(shape, ([x, y, z]) => [(x - 2 * y) / 5 ** 0.5, (2 * x + y) / 5 ** 0.5, z]),
      );
      for (const shapes of [sound, turned]) {
        const found = await inspect(await openObjects(...shapes));
        assert.deepEqual(
          [verdictOf(found).level, found.overlappingObjects],
          ['sound', boxes.filter((a) => boxes.some((b) => overlap(a, b))).length],
          JSON.stringify(boxes),
        );
      }

      const flawed = [
        reversed(sound[0]),
        keepFaces(sound[1], (_, face) => face > 0),
        merge(sound[2], sound[3]),
      ];
      const together = await inspect(await openObjects(...flawed));
      const alone = await Promise.all(flawed.map(async (shape) => inspect(await load(shape))));
      for (const kind of KINDS)
        assert.equal(
          together[kind],
          alone.reduce((sum, found) => sum + found[kind], 0),
          `${kind} of ${JSON.stringify(boxes)}`,
        );
    }
  });

  it('overlap where they only cross, and the place is listed', async () => {
    const mesh = await openObjects(
      box([-9, 0, 0], [18, 1, 1]),
      box([0, -9, 0], [1, 18, 1]),
      cube([20, 0, 0]),
    );
    assert.equal((await inspect(mesh)).overlappingObjects, 2);
    const { places } = await run('findings', { mesh, kind: 'overlappingObjects' });
    assert.ok(places.length > 0 && places.every(({ faces }) => faces.every((face) => face < 24)));
  });
});
