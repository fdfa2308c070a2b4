import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

import fc from 'fast-check';
import type { Mesh } from 'three';

import { plainMaterial } from '../../extension/engine/files/materials';
import type { Domain } from '../../extension/protocol/mesh';
import { type MeshData, NO_MATERIAL } from '../../extension/protocol/mesh-data';
import { engine, triples } from '../support/engine';
import { casePath, modelPath } from '../support/files';
import { assertClose, seededRandom, unit } from '../support/vectors';
import { plyFile, SQUARE } from './samples';
import { areaOf, atCorners, attribute, facesOf, folderWith, open, png, save } from './support';

const NAMES = ['<img src=x>', 'Material #25', 'a & "b"', 'tête 日本'];
const domains = fc.option(fc.constantFrom<Domain>('vertex', 'corner', 'face'), { nil: undefined });

/** Parts and materials come in runs, since glTF and 3MF keep faces in order only within each. */
const meshes = (largestFace: number, coordinate: fc.Arbitrary<number>) =>
  fc
    .record({
      points: fc.uniqueArray(fc.tuple(coordinate, coordinate, coordinate), {
        minLength: 8,
        maxLength: 8,
        selector: String,
      }),
      faces: fc.array(
        fc.shuffledSubarray([0, 1, 2, 3, 4, 5, 6, 7], { minLength: 3, maxLength: largestFace }),
        { minLength: 4, maxLength: 9 },
      ),
      on: fc.record({ normal: domains, color: domains, uv: domains }),
      painted: fc.boolean(),
      seed: fc.nat(),
    })
    .map(({ points, faces, on, painted, seed }): MeshData => {
      const random = seededRandom(seed);
      const byte = () => Math.ceil(255 * random()) / 255;
      const rows = {
        normal: () => unit([random() - 0.5, random() - 0.5, random()]),
        color: () => [byte(), byte(), byte(), 1],
        uv: () => [random(), 3 * random()],
      };
      const counts = { vertex: points.length, corner: faces.flat().length, face: faces.length };
      const attributes = Object.entries(rows).flatMap(([name, row]) => {
        const domain = on[name as keyof typeof on];
        if (!domain) return [];
        return {
          name,
          domain,
          width: row().length,
          values: new Float32Array(Array.from({ length: counts[domain] }, row).flat()),
        };
      });
      const runs = Uint32Array.from(faces, (_, face) => Math.floor((4 * face) / faces.length));
      return {
        positions: new Float64Array(points.flat()),
        corners: new Uint32Array(faces.flat()),
        faceStarts: Uint32Array.from([...faces, []], (_, face) => faces.slice(0, face).flat().length),
        attributes,
        parts: NAMES,
        faceParts: runs,
        materials: painted
          ? NAMES.map((name) => plainMaterial(name, { color: [byte(), byte(), byte(), byte()] }))
          : [],
        faceMaterials: painted ? runs : new Uint32Array(),
        textures: [],
        unit: 'inch',
      };
    });

const doubles = fc.double({ min: -1e30, max: 1e30, noNaN: true }).map((value) => value + 0);
const floats = fc.float({ min: -(2 ** 40), max: 2 ** 40, noNaN: true }).map((value) => value + 0);

const cornerPoints = (data: MeshData) =>
  facesOf(data).map((face) => face.map((vertex) => triples(data.positions)[vertex]));
const has = (data: MeshData, name: string) => data.attributes.some((candidate) => candidate.name === name);

async function resaved(data: Parameters<typeof save>[0], format: string, text = false) {
  const path = join(folderWith(), `my mesh.${format}`);
  const { warnings } = await save(data, path, text);
  const mesh = await open(path);
  assert.deepEqual(mesh.warnings, []);
  return { ...mesh, path, said: warnings.join(' ') };
}

const FORMATS = [
  { format: 'stl', corners: 3, numbers: floats, keeps: [] },
  { format: 'stl', text: true, corners: 3, numbers: doubles, keeps: ['parts'] },
  { format: 'obj', corners: 7, numbers: doubles, keeps: ['normal', 'color', 'uv', 'parts', 'materials'] },
  { format: 'ply', corners: 7, numbers: doubles, keeps: ['color', 'uv'] },
  { format: 'ply', text: true, corners: 7, numbers: doubles, keeps: ['color', 'uv'] },
  { format: 'off', corners: 7, numbers: doubles, keeps: ['color', 'uv'] },
  { format: 'gltf', corners: 3, numbers: floats, keeps: ['normal', 'color', 'uv', 'parts', 'materials'] },
  { format: 'glb', corners: 3, numbers: floats, keeps: ['normal', 'color', 'uv', 'parts', 'materials'] },
  { format: '3mf', corners: 3, numbers: doubles, keeps: ['parts', 'unit'] },
];

describe('a mesh that is written and read again', () => {
  for (const { format, text, corners, numbers, keeps } of FORMATS) {
    it(`as ${text ? 'text ' : ''}${format} has every digit of its faces, and the rest unless a warning said not`, async () => {
      const property = fc.asyncProperty(meshes(corners, numbers), async (before) => {
        const after = await resaved(before, format, text);
        assert.deepEqual(cornerPoints(after), cornerPoints(before));
        const isKept = (what: string, loss: RegExp) => keeps.includes(what) || !loss.test(after.said);

        for (const [name, loss] of [
          ['normal', /normals/],
          ['color', /colours/],
          ['uv', /UVs/],
        ] as const) {
          if (!has(before, name) || !isKept(name, loss)) continue;
          // Faces imply their own normals, and 3MF multiplies colours by their material's.
          if (
            name === 'normal' &&
            ['stl', '3mf'].includes(format) &&
            attribute(before, name).domain === 'face'
          )
            continue;
          if (name === 'color' && format === '3mf' && before.materials.length > 0) continue;
          assertClose(atCorners(after, name), atCorners(before, name), format.startsWith('gl') ? 1e-6 : 0);
        }
        if (isKept('parts', /parts/))
          assert.deepEqual([after.parts, after.faceParts], [before.parts, before.faceParts]);
        if (isKept('unit', /unit/)) assert.equal(after.unit, before.unit);
        if (isKept('materials', /materials/)) {
          const used = ({ faceMaterials, materials }: MeshData) =>
            [...faceMaterials].map((index) => materials[index]);
          assert.deepEqual(
            used(after).map(({ name }) => name),
            used(before).map(({ name }) => name),
          );
          assertClose(
            used(after).flatMap(({ color }) => color),
            used(before).flatMap(({ color }) => color),
            1e-6,
          );
        }
      });
      await fc.assert(property, { seed: 3, numRuns: 40 });
    });
  }

  for (const format of ['stl', 'obj', 'ply', 'off', 'gltf', 'glb', '3mf']) {
    it(`as ${format} keeps survey coordinates`, async () => {
      const before = await open(casePath('survey-coordinates.obj'));
      const after = await resaved(before, format);
      assertClose(after.positions, before.positions, format.startsWith('gl') ? 1e-8 : 0);
      assert.equal(/cannot hold these coordinates/.test(after.said), format === 'stl');
    });

    it(`as ${format} keeps the area of a concave face, and a point cloud or says why not`, async () => {
      assert.equal(areaOf(await resaved(await open(casePath('concave-face.obj')), format)), 3);
      const cloud = await open(casePath('points-only.ply'));
      if (format === 'stl' || format === '3mf')
        return assert.rejects(resaved(cloud, format), /cannot hold a point cloud/);
      assert.deepEqual([...(await resaved(cloud, format)).positions], [...cloud.positions]);
    });
  }

  for (const format of ['obj', 'ply', 'gltf', 'glb', '3mf']) {
    it(`as ${format} keeps each face's texture and UVs`, async () => {
      const uvs = Float32Array.from({ length: 18 }, (_, at) => at / 16);
      const after = await resaved(
        {
          positions: new Float32Array([0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1]),
          corners: new Uint32Array([0, 1, 2, 0, 2, 3, 0, 3, 1]),
          attributes: [{ name: 'uv', domain: 'corner', width: 2, values: uvs }],
          textures: [1, 2].map((grey) => ({
            name: '../a.png',
            mimeType: 'image/png',
            bytes: png(grey),
            wrapU: 'repeat',
            wrapV: 'repeat',
            nearest: false,
          })),
          materials: [1, 0].map((colorTexture) => plainMaterial('same name', { colorTexture })),
          faceMaterials: new Uint32Array([0, 1, NO_MATERIAL]),
        },
        format,
      );
      const images = [...after.faceMaterials].map(
        (index) => after.textures[after.materials[index]?.colorTexture ?? -1]?.bytes,
      );
      assert.deepEqual(images, [png(2), png(1), undefined]);
      assertClose(atCorners(after, 'uv').slice(0, 12), uvs.subarray(0, 12), 0);
    });
  }

  it('as PLY keeps the types and digits of its properties', async () => {
    const vertex = {
      ...SQUARE,
      'double time': [1e9 + 0.125, 2, 3, 4],
      'uint id': [4294967295, 1, 2, 3],
      'char sign': [-1, 0, 1, 0],
    };
    const folder = folderWith({ 'a.ply': plyFile('binary_big_endian', { vertex }) });
    const { mesh } = await engine.run('open', { path: join(folder, 'a.ply') });
    await engine.run('save', { mesh: mesh.id, path: join(folder, 'b.ply') });
    assert.deepEqual(readFileSync(join(folder, 'b.ply')), plyFile('binary_little_endian', { vertex }));
  });

  it('as PLY keeps a value that is just past its integer type', async () => {
    const properties = ['x', 'y', 'z', 'id'].map((name) => `property int64 ${name}`);
    const header = [
      'ply',
      'format binary_little_endian 1.0',
      'element vertex 1',
      ...properties,
      'end_header\n',
    ];
    const row = new BigInt64Array([1n, 2n, 3n, 2n ** 63n - 1n]);
    const folder = folderWith({
      'a.ply': Buffer.concat([Buffer.from(header.join('\n')), Buffer.from(row.buffer)]),
    });
    const { mesh } = await engine.run('open', { path: join(folder, 'a.ply') });
    await engine.run('save', { mesh: mesh.id, path: join(folder, 'b.ply') });
    assert.deepEqual([...attribute(await open(join(folder, 'b.ply')), 'id').values], [2 ** 63]);
  });

  it('as 3MF shares the vertices of an STL file, as slicers need', async () => {
    assert.equal(
      (await resaved(await open(casePath('binary-named-solid.stl')), '3mf')).positions.length,
      3 * 8,
    );
  });

  it('is the same to the loaders of three.js', async () => {
    const { OBJLoader } = await import('three/examples/jsm/loaders/OBJLoader.js');
    const { PLYLoader } = await import('three/examples/jsm/loaders/PLYLoader.js');
    const { STLLoader } = await import('three/examples/jsm/loaders/STLLoader.js');
    const before = await open(casePath('float-colours.ply'));
    const buffer = (path: string) => new Uint8Array(readFileSync(path)).buffer;
    for (const text of [false, true]) {
      const [stl, ply, obj] = await Promise.all(
        ['stl', 'ply', 'obj'].map(async (format) => (await resaved(before, format, text)).path),
      );
      const [object] = new OBJLoader().parse(readFileSync(obj, 'utf8')).children as Mesh[];
      for (const geometry of [
        new STLLoader().parse(buffer(stl)),
        new PLYLoader().parse(buffer(ply)).toNonIndexed(),
        object.geometry,
      ]) {
        assert.deepEqual([...geometry.attributes.position.array], cornerPoints(before).flat(2));
      }
    }
  });

  it('keeps the texture of a real model through every format that holds one', async function () {
    let mesh = await open(modelPath(this, 'sub.obj'));
    const [{ bytes }, uvs] = [mesh.textures[0], atCorners(mesh, 'uv')];
    for (const format of ['glb', '3mf', 'ply', 'gltf', 'obj']) mesh = await resaved(mesh, format);
    assert.deepEqual(mesh.textures[0].bytes, bytes);
    assertClose(atCorners(mesh, 'uv'), uvs, 1e-6);
    assert.ok(existsSync(join(mesh.path, '../my_mesh_texture.jpg')));
  });
});
