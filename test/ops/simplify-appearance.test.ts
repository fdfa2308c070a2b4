import assert from 'node:assert/strict';

import type { MaterialData } from '../../extension/protocol/mesh-data';
import { nearestOn, samplesOn, twoWayDistance } from '../references/distance';
import { type Bound, describeOnBackends } from '../support/engine';
import { casePath } from '../support/files';
import { fanned, keepFaces, merge, moved, reversed, type Shape, sphere } from '../support/shapes';
import { add, assertClose, dot, length, type Point, scale, subtract } from '../support/vectors';
import { average, blend, loadWith, painted, read } from './attributes';
import { areaVectors, quadSheet, sheet } from './sheets';

const centresOf = ({ points, faces }: Shape) => faces.map((face) => average(face.map((v) => points[v])));
const materialsOn = (shape: Shape, at: (centre: Point, face: number) => boolean) => ({
  materials: [{ name: 'ground' }, { name: 'patch' }] as MaterialData[],
  faceMaterials: Uint32Array.from(centresOf(shape), (centre, face) => Number(at(centre, face))),
});
const inDisc = ([x, y]: Point) => Math.hypot(x - 0.45, y - 0.55) < 0.3;

async function simplify(bound: Bound, mesh: number, options: object) {
  const result = await bound.run('simplify', { mesh, measure: false, ...options });
  return { ...result, before: await read(bound, mesh), after: await read(bound, result.mesh.id) };
}

type Read = Awaited<ReturnType<typeof read>>;

/** The farthest that the faces of one kind are from those of that kind in the other mesh. */
function driftOf(before: Read, after: Read, kindOf: (mesh: Read, face: number) => unknown) {
  const only = (mesh: Read, kind) => keepFaces(mesh.shape, (_, face) => kindOf(mesh, face) === kind);
  const kinds = new Set(before.shape.faces.map((_, face) => kindOf(before, face)));
  return Math.max(
    ...[...kinds].map((kind) => twoWayDistance(only(before, kind), only(after, kind), 300).max),
  );
}
const materialOf = (mesh: Read, face: number) => mesh.faceMaterials[face];

describeOnBackends('simplify keeps appearance', (bound) => {
  const flat = sheet(24);
  const withMaterial = () => loadWith(bound, flat, materialsOn(flat, inDisc));

  it('keeps a label on a plane', async () => {
    const label = await bound.open(casePath('faults/label.obj'));
    const { before, after, error } = await simplify(bound, label, { maxError: 0.001, measure: true });
    assert.ok(after.shape.faces.length < before.shape.faces.length);
    assert.ok(driftOf(before, after, materialOf) <= 0.001 && error.max <= 0.001);
  });

  it('says what a count cost the label', async () => {
    const label = await bound.open(casePath('faults/label.obj'));
    const { error, warnings } = await simplify(bound, label, { triangles: 2, measure: true });
    // Its corners had this far to go to its centre.
    assertClose(error.max, Math.SQRT2 / 6, 0.003);
    assert.match(warnings.join(), /vanished from a mesh: .r./);
  });

  const kinds = {
    'a material': [() => materialsOn(flat, inDisc), materialOf],
    'a UV island': [
      () => ({ attributes: [painted(flat, 'uv', 'corner', ([x, y], c) => [x + 4 * Number(inDisc(c)), y])] }),
      (mesh: Read, face: number) => mesh.valuesAt('uv', face)[0][0] > 2,
    ],
    'an island of the second UVs': [
      () => ({ attributes: [painted(flat, 'uv1', 'corner', ([x, y], c) => [x, y + 4 * Number(inDisc(c))])] }),
      (mesh: Read, face: number) => mesh.valuesAt('uv1', face)[0][1] > 2,
    ],
    'a flat colour': [
      () => ({ attributes: [painted(flat, 'color', 'corner', (_, c) => [1, Number(inDisc(c)), 0, 1])] }),
      (mesh: Read, face: number) => mesh.valuesAt('color', face)[0][1],
    ],
    'a label on faces': [
      () => {
        const values = Float32Array.from(centresOf(flat), (centre) => 7 * Number(inDisc(centre)));
        return { attributes: [{ name: 'paint', domain: 'face' as const, width: 1, values, whole: true }] };
      },
      (mesh: Read, face: number) => mesh.valuesAt('paint', face)[0][0],
    ],
  } as const;
  for (const [name, [extras, kindOf]] of Object.entries(kinds)) {
    it(`holds a largest error on the border of ${name}, and uses it`, async () => {
      const { id } = await loadWith(bound, flat, extras());
      const counts = [];
      for (const maxError of [0.002, 0.04]) {
        const { before, after } = await simplify(bound, id, { maxError });
        assert.ok(driftOf(before, after, kindOf) <= maxError);
        counts.push(after.shape.faces.length);
      }
      // The border has about 50 corners, and a polygon of 8 is within the larger error.
      assert.ok(counts[0] < 150 && counts[1] < 50, `${counts}`);
    });
  }

  it('opens no seam of the texture along a hard edge', async () => {
    const roof = sheet(24, (x, y) => 0.3 * Math.abs(x - 0.5) + 0.05 * Math.sin(7 * y));
    const attributes = [
      painted(roof, 'uv', 'corner', ([x, y], [, cy]) => [x + x * y, y * y + 4 * Number(cy > 0.5)]),
      painted(roof, 'normal', 'corner', ([, y], [cx]) => [cx > 0.5 ? -0.3 : 0.3, 0.1 * y, 1]),
    ];
    const { after } = await simplify(bound, (await loadWith(bound, roof, { attributes })).id, {
      triangles: 60,
    });
    const uvsAt = new Map<string, string>();
    after.shape.faces.forEach((_, face) =>
      after.valuesAt('uv', face).forEach((uv, k) => {
        const place = `${after.cornersOf(face)[k]} ${uv[1] > 2}`;
        assert.equal(String(uv), uvsAt.get(place) ?? String(uv));
        uvsAt.set(place, String(uv));
      }),
    );
  });

  it('reports how far a border moved', async () => {
    const { before, after, error } = await simplify(bound, (await withMaterial()).id, {
      triangles: 24,
      measure: true,
    });
    assertClose(error.max / driftOf(before, after, materialOf), 1, 0.1);
    assert.ok(error.rms < 1e-6);
  });

  it('keeps a decal that lies on the surface, and lets a speck go', async () => {
    const decal = moved(sheet(4), (p) => add(scale(p, 0.3), [0.11, 0.13, 0]));
    const both = merge(flat, decal);
    const onDecal = materialsOn(both, (_, face) => face >= flat.faces.length);
    const kept = await simplify(bound, (await loadWith(bound, both, onDecal)).id, { maxError: 0.01 });
    assert.ok(kept.mesh.triangles === 4 && driftOf(kept.before, kept.after, materialOf) <= 0.01);
    const speck = await loadWith(
      bound,
      flat,
      materialsOn(flat, (_, face) => face === 600),
    );
    assert.equal((await simplify(bound, speck.id, { maxError: 0.1 })).mesh.triangles, 2);
  });

  it('keeps a patch of vertex colour, or says by how much it changed', async () => {
    const values = new Float32Array(
      flat.points.flatMap((p) => [1, Number(!inDisc(p)), Number(!inDisc(p)), 1]),
    );
    const { id } = await loadWith(bound, flat, {
      attributes: [{ name: 'color', domain: 'vertex', width: 4, values }],
    });
    const { before, after, error } = await simplify(bound, id, { maxError: 0.001, measure: true });
    const nearest = nearestOn(after.shape);
    for (const { point, face, weights } of samplesOn(before.shape, 2000)) {
      const found = nearest(point);
      assertClose(
        blend(after.valuesAt('color', found.face), found.weights),
        blend(before.valuesAt('color', face), weights),
        0.25,
      );
    }
    assert.ok(
      after.shape.faces.length < 250 && error.colour <= 0.11,
      `${after.shape.faces.length} ${error.colour}`,
    );
    assertClose((await simplify(bound, id, { triangles: 2, measure: true })).error.colour, 1, 0.3);
  });

  it('spends triangles on a patch of colour, also where the shape wants them', async () => {
    const ball = sphere(5);
    const colourAt = (p: Point) =>
      length(subtract(p, [0.6, 0.48, 0.64])) < 0.15 ? [1, 0, 0, 1] : [1, 1, 1, 1];
    const { id } = await loadWith(bound, ball, { attributes: [painted(ball, 'color', 'corner', colourAt)] });
    const { after } = await simplify(bound, id, { triangles: 200 });
    const greenAt = (point: Point) => {
      const { face, weights } = nearestOn(after.shape)(point);
      return blend(after.valuesAt('color', face), weights)[1];
    };
    assertClose(
      [greenAt([0.6, 0.48, 0.64]), greenAt([0.8, 0.2, 0.56]), greenAt([0.35, 0.7, 0.62])],
      [0, 1, 1],
      0.25,
    );
  });
});

describeOnBackends('simplify, on two-sided sheets', (bound) => {
  const keyOf = (corners: Point[]) => {
    const names = corners.map(String);
    const first = names.indexOf([...names].sort()[0]);
    return [0, 1, 2].map((k) => names[(first + k) % 3]).join(' ');
  };
  /** The faces that have no face behind them. */
  const oneSided = (mesh: Read) => {
    const all = new Set(mesh.shape.faces.map((_, face) => keyOf(mesh.cornersOf(face))));
    return keepFaces(mesh.shape, (corners) => !all.has(keyOf(corners.reverse())));
  };
  const wave = quadSheet(16, (x, y) => 0.1 * Math.sin(4 * x + 2 * y * y));

  it('reaches a count, and stays two-sided', async () => {
    const mesh = await bound.open(casePath('faults/two-sided-sheet.obj'));
    for (const triangles of [200, 102, 100, 41, 8]) {
      const { after, reachedTarget } = await simplify(bound, mesh, { triangles });
      assert.deepEqual([after.shape.faces.length, reachedTarget], [triangles - (triangles % 2), true]);
      assert.deepEqual(oneSided(after).faces, []);
    }
  });

  for (const [name, back] of [
    ['the same diagonals', reversed(fanned(wave))],
    ['the other diagonals', fanned(reversed(wave))],
  ] as const) {
    it(`keeps each side's own material, normals and UVs, with ${name} behind`, async () => {
      // In an order that does not give the sides away.
      const both = merge(fanned(wave), back);
      both.faces.sort((a, b) => Math.sin(99 * a[0] + a[2]) - Math.sin(99 * b[0] + b[2]));
      const isBack = (vertex: number) => vertex >= wave.points.length;
      const on = (name: string, at: (p: Point, back: boolean) => number[]) => {
        const rows = both.points.map((p, vertex) => at(p, isBack(vertex)));
        return {
          name,
          domain: 'vertex' as const,
          width: rows[0].length,
          values: new Float32Array(rows.flat()),
        };
      };
      const uvAt = ([x, y]: Point, back: boolean) => (back ? [3 - x, y] : [x, y]);
      const { id } = await loadWith(bound, both, {
        ...materialsOn(both, (_, face) => isBack(both.faces[face][0])),
        attributes: [on('uv', uvAt), on('normal', ([x], back) => [0.01 * x, 0, back ? -1 : 1])],
      });
      const single = await simplify(bound, (await loadWith(bound, fanned(wave))).id, { triangles: 60 });
      for (const goal of [{ triangles: 120 }, { maxError: 0.01 }]) {
        const { after } = await simplify(bound, id, goal);
        assert.deepEqual(oneSided(after).faces, []);
        assert.ok(after.shape.faces.length <= 150);
        const { rms, max } = twoWayDistance(both, after.shape, 500);
        assert.ok(
          goal.maxError
            ? max <= goal.maxError
            : rms < 1.3 * twoWayDistance(both, single.after.shape, 500).rms,
        );
        areaVectors(after.shape).forEach((normal, face) => {
          assert.equal(after.faceMaterials[face], Number(normal[2] < 0));
          assert.ok(dot(normal, after.valuesAt('normal', face)[0] as Point) > 0);
          assertClose(
            after.valuesAt('uv', face).flat(),
            after.cornersOf(face).flatMap((p) => uvAt(p, normal[2] < 0)),
            0.02,
          );
        });
      }
    });
  }

  it('keeps the line where a second side ends', async () => {
    const front = fanned(wave);
    const half = merge(front, reversed(keepFaces(front, (corners) => corners.every(([x]) => x <= 0.5))));
    const { before, after } = await simplify(bound, (await loadWith(bound, half)).id, { maxError: 0.01 });
    assert.ok(after.shape.faces.length < half.faces.length / 4);
    assert.ok(twoWayDistance(oneSided(before), oneSided(after), 500).max <= 0.01);
  });
});
