import assert from 'node:assert/strict';

import { encode } from 'jpeg-js';
import { PNG } from 'pngjs';

import type { Progress } from '../../extension/protocol/engine';
import type { MaterialData, MeshData, TextureData } from '../../extension/protocol/mesh-data';
import { nearestOn, samplesOn } from '../references/distance';
import { surfaceKind } from '../references/surface-kind';
import { type Bound, describeOnBackends } from '../support/engine';
import { modelPath } from '../support/files';
import { type Shape, sphere, unwelded } from '../support/shapes';
import { assertClose, dot, length, type Point, subtract, unit } from '../support/vectors';
import { average, blend, loadWith, MIDDLE, painted, read } from './attributes';
import { areaVectors, sheet } from './sheets';

async function simplified(bound: Bound, shape: Shape, extras: Partial<MeshData>, triangles: number) {
  const source = await loadWith(bound, shape, extras);
  const { mesh, reachedTarget, warnings } = await bound.run('simplify', {
    mesh: source.id,
    triangles,
    measure: false,
  });
  assert.ok(reachedTarget);
  const result = await read(bound, mesh.id);
  assert.deepEqual(surfaceKind(result.shape), surfaceKind(shape));
  return { ...result, warnings };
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

  it('keeps the faces of each part together', async () => {
    const faceParts = Uint32Array.from(hills.faces, (_, face) => Math.floor(face / 800));
    const result = await simplified(bound, hills, { parts: ['a', 'b', 'c', 'd'], faceParts }, 200);
    assert.deepEqual(result.faceParts, result.faceParts.slice().sort());
    assert.deepEqual([...new Set(result.faceParts)], [0, 1, 2, 3]);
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

  /** A texture that is red along x and green along y, cut up so that each face has an island of its own. */
  function scattered(texture: Partial<TextureData> = {}, slot = 'colorTexture') {
    const image = new PNG({ width: 128, height: 128 });
    for (let i = 0; i < 128 * 128; i++) image.data.set([2 * (i % 128), 2 * (127 - (i >> 7)), 9, 255], 4 * i);
    const uvAt = (p: Point, centre: Point) =>
      [0, 1].map((k) => 0.1 + 0.8 * p[k] + (Math.round(120 * centre[k]) % 7));
    const plain = {
      name: 'ramp',
      mimeType: 'image/png',
      wrapU: 'repeat',
      wrapV: 'repeat',
      nearest: false,
    } as const;
    return {
      attributes: [painted(hills, 'uv', 'corner', uvAt)],
      textures: [{ ...plain, bytes: PNG.sync.write(image), ...texture }],
      materials: [{ name: 'paint', [slot]: 0 } as unknown as MaterialData],
      faceMaterials: new Uint32Array(hills.faces.length),
    };
  }

  it('bakes a texture whose every face is an island, right up to the corners', async () => {
    const result = await simplified(bound, hills, scattered(), 101);
    assert.match(result.warnings.join(), /new UVs, and its texture was baked/);
    result.shape.faces.forEach((_, face) => {
      for (const weights of [[1, 0, 0], [0, 1, 0], [0, 0, 1], MIDDLE] as Point[]) {
        const [x, y] = blend(result.cornersOf(face), weights);
        assertClose(result.colourAt(face, weights), [25 + 204.8 * x, 25 + 204.8 * y, 9], 3);
      }
    });
  });

  it('bakes a JPEG as a JPEG', async () => {
    const bytes = encode(PNG.sync.read(Buffer.from(scattered().textures[0].bytes)), 100).data;
    const result = await simplified(bound, hills, scattered({ mimeType: 'image/jpeg', bytes }), 101);
    assert.equal(result.textures[0].mimeType, 'image/jpeg');
    result.shape.faces.forEach((_, face) => {
      const [x, y] = blend(result.cornersOf(face), MIDDLE);
      assertClose(result.colourAt(face, MIDDLE), [25 + 204.8 * x, 25 + 204.8 * y, 9], 12);
    });
  });

  it('can be cancelled while it decodes a texture', async () => {
    const stop = new AbortController();
    const onProgress = ({ stage }: Progress) =>
      stage.startsWith('Decoding') && setImmediate(() => stop.abort());
    const run: Bound['run'] = (name, params) => bound.run(name, params, { signal: stop.signal, onProgress });
    await assert.rejects(simplified({ ...bound, run }, hills, scattered(), 1000), { kind: 'cancelled' });
  });

  it('says why when it cannot bake one, and keeps the old', async () => {
    for (const [extras, cause] of [
      [scattered({ mimeType: 'image/webp' }), /stretched.*neither PNG nor JPEG/],
      [scattered({ mimeType: 'image/jpeg' }), /stretched.*cannot be decoded/],
      [scattered({}, 'normalTexture'), /stretched.*normal map/],
    ] as const) {
      const result = await simplified(bound, hills, extras, 1000);
      assert.match(result.warnings.join(), cause);
      assert.equal(result.textures[0].name, 'ramp');
    }
  });

  for (const [name, isBaked] of [
    ['sub.obj', true],
    ['CesiumMilkTruck.glb', false],
  ] as const) {
    it(`shows the same colours on ${name} at 25%`, async function () {
      const source = await bound.open(modelPath(this, name));
      const { mesh, reachedTarget } = await bound.run('simplify', {
        mesh: source,
        ratio: 0.25,
        measure: false,
      });
      const [before, after] = [await read(bound, source, 'split'), await read(bound, mesh.id, 'split')];
      assert.ok(reachedTarget);
      assert.deepEqual(after.materials, before.materials);
      assert.equal(Buffer.compare(after.textures[0].bytes, before.textures[0].bytes) !== 0, isBaked);
      assert.deepEqual(surfaceKind(after.shape), surfaceKind(before.shape));

      const nearest = nearestOn(before.shape);
      const samples = samplesOn(after.shape, 1500);
      const wrong = samples.filter(({ point, face, weights }) => {
        const old = nearest(point);
        const uvs = [
          blend(after.valuesAt('uv', face), weights),
          blend(before.valuesAt('uv', old.face), old.weights),
        ];
        const colours = [after.colourAt(face, weights), before.colourAt(old.face, old.weights)];
        // A hairline that has slid by its own width changes colours, and is no smear.
        return length(subtract(colours[0], colours[1])) > 16 && length(subtract(uvs[0], uvs[1])) > 0.005;
      });
      assert.ok(wrong.length < 0.02 * samples.length, `${wrong.length} of ${samples.length}`);
    });
  }
});
