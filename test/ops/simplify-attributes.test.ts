import assert from 'node:assert/strict';

import type { MeshId } from '../../extension/protocol/mesh';
import type { AttributeData, MeshData } from '../../extension/protocol/mesh-data';
import { nearestOn } from '../references/distance';
import { surfaceKind } from '../references/surface-kind';
import { type Bound, describeOnBackends, triples } from '../support/engine';
import { modelPath } from '../support/files';
import { type Shape, sphere, unwelded } from '../support/shapes';
import { add, assertClose, dot, length, type Point, scale, unit } from '../support/vectors';
import { areaVectors, sheet } from './sheets';

const average = (points: Point[]) => scale(points.reduce(add), 1 / points.length);

/** A mesh of triangles, and its values corner by corner. */
async function read(bound: Bound, mesh: MeshId, layout?: 'split') {
  const { data } = await bound.run('toData', { mesh, layout });
  const shape: Shape = { points: triples(data.positions), faces: triples(data.corners) };
  const valuesAt = (name: string, face: number) => {
    const { domain, width, values } = data.attributes.find((attribute) => attribute.name === name);
    return [0, 1, 2].map((k) => {
      const at = { vertex: shape.faces[face][k], corner: 3 * face + k, face }[domain];
      return [...values.subarray(at * width, (at + 1) * width)];
    });
  };
  const cornersOf = (face: number) => shape.faces[face].map((vertex) => shape.points[vertex]);
  return { ...data, shape, valuesAt, cornersOf };
}

/** valueAt(point, the face's centroid) on each corner, or on each vertex of an unwelded shape. */
function painted(
  shape: Shape,
  name: string,
  domain: 'corner' | 'vertex',
  valueAt: (p: Point, centre: Point) => number[],
) {
  const rows = unwelded(shape).points.map((p, i) =>
    valueAt(p, average(shape.faces[Math.floor(i / 3)].map((v) => shape.points[v]))),
  );
  return {
    name,
    domain,
    width: rows[0].length,
    values: new Float32Array(rows.flat()),
  } satisfies AttributeData;
}

async function simplified(bound: Bound, shape: Shape, extras: Partial<MeshData>, triangles: number) {
  const data = {
    positions: new Float32Array(shape.points.flat()),
    corners: new Uint32Array(shape.faces.flat()),
    ...extras,
  };
  const source = await bound.run('fromData', { data });
  const { mesh, reachedTarget } = await bound.run('simplify', {
    mesh: source.mesh.id,
    triangles,
    measure: false,
  });
  assert.ok(reachedTarget);
  const result = await read(bound, mesh.id);
  assert.deepEqual(surfaceKind(result.shape), surfaceKind(shape));
  return result;
}

describeOnBackends('simplify, with attributes', (bound) => {
  const hills = sheet(40, (x, y) => 0.03 * Math.sin(5 * x + 3 * y));

  for (const domain of ['corner', 'vertex'] as const) {
    it(`keeps each UV island in its place, with UVs on each ${domain}`, async () => {
      const uvAt = ([x, y]: Point, [cx, cy]: Point) => [x + (cx > 0.5 ? 2 : 0), y + (cy > 0.25 ? 2 : 0)];
      const attributes = [painted(hills, 'uv', domain, uvAt)];
      const result = await simplified(
        bound,
        domain === 'vertex' ? unwelded(hills) : hills,
        { attributes },
        150,
      );
      result.shape.faces.forEach((_, face) => {
        const corners = result.cornersOf(face);
        assertClose(
          result.valuesAt('uv', face).flat(),
          corners.flatMap((p) => uvAt(p, average(corners))),
          0.002,
        );
      });
    });
  }

  it('keeps a line between parts on a plane, and labels whole', async () => {
    const flat = sheet(32);
    const partAt = ([x, y]: Point) => Number(x > 0.25 && y > 0.5);
    const faceParts = new Uint32Array(
      flat.faces.map((face) => partAt(average(face.map((v) => flat.points[v])))),
    );
    const label = {
      name: 'label',
      domain: 'face',
      width: 1,
      values: Float32Array.from(faceParts, (p) => 7 * p),
    } as const;
    const result = await simplified(bound, flat, { parts: ['a', 'b'], faceParts, attributes: [label] }, 16);
    const areas = [0, 0];
    areaVectors(result.shape).forEach((normal, face) => {
      areas[result.faceParts[face]] += normal[2] / 2;
      assert.equal(result.valuesAt('label', face)[0][0], 7 * result.faceParts[face]);
    });
    assertClose(areas, [0.625, 0.375], 1e-5);
  });

  it('spends triangles where the colour changes on a plane', async () => {
    const colourAt = ([x, y]: Point) => [Math.exp(-60 * ((x - 0.4) ** 2 + (y - 0.6) ** 2)), x, 0.5, 1];
    const result = await simplified(
      bound,
      sheet(48),
      { attributes: [painted(sheet(48), 'color', 'corner', colourAt)] },
      200,
    );
    result.shape.faces.forEach((_, face) => {
      const [a, b, c] = result.valuesAt('color', face);
      assertClose(
        a.map((value, k) => (value + b[k] + c[k]) / 3),
        colourAt(average(result.cornersOf(face))),
        0.1,
      );
    });
  });

  it('blends smooth normals, and recomputes flat ones', async () => {
    const smooth = await simplified(
      bound,
      sphere(4),
      { attributes: [painted(sphere(4), 'normal', 'corner', (p) => p)] },
      200,
    );
    const flat = await simplified(
      bound,
      sphere(4),
      { attributes: [painted(sphere(4), 'normal', 'corner', (_, c) => unit(c))] },
      200,
    );
    areaVectors(flat.shape).forEach((normal, face) => {
      assertClose(flat.valuesAt('normal', face)[0], unit(normal), 1e-5);
      const blended = smooth.valuesAt('normal', face)[0] as Point;
      assertClose([length(blended), dot(blended, unit(smooth.cornersOf(face)[0]))], [1, 1], 1e-3);
    });
  });

  for (const name of ['CesiumMilkTruck.glb']) {
    it(`keeps the textures and materials of ${name} in place at 25%`, async function () {
      const source = await bound.open(modelPath(this, name));
      const { mesh, reachedTarget } = await bound.run('simplify', {
        mesh: source,
        ratio: 0.25,
        measure: false,
      });
      const [before, after] = [await read(bound, source, 'split'), await read(bound, mesh.id, 'split')];
      assert.ok(reachedTarget);
      assert.deepEqual([after.materials, after.textures], [before.materials, before.textures]);
      assert.deepEqual(surfaceKind(after.shape), surfaceKind(before.shape));

      // Each face's middle should show what the nearest place on the original showed.
      const nearest = nearestOn(before.shape);
      const uvAt = (from: typeof before, face: number, weights: Point) =>
        from
          .valuesAt('uv', face)
          .map(([u, v], k) => scale([u, v, 0], weights[k]))
          .reduce(add);
      let [total, right] = [0, 0];
      areaVectors(after.shape).forEach((normal, face) => {
        const old = nearest(average(after.cornersOf(face)));
        const slip = add(uvAt(after, face, [-1 / 3, -1 / 3, -1 / 3]), uvAt(before, old.face, old.weights));
        total += length(normal);
        if (length(slip) < 0.005 && after.faceMaterials[face] === before.faceMaterials[old.face])
          right += length(normal);
      });
      assert.ok(right / total > 0.97, `${right / total} of the area`);
    });
  }
});
