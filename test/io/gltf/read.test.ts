import assert from 'node:assert/strict';

import { MeshoptEncoder } from 'meshoptimizer/encoder';

import { assertClose, unit } from '../../support/vectors';
import { FACET, packed } from '../samples';
import { areaOf, assertRefused, attribute, facesOf, png, read } from '../support';

const dataUri = (bytes: Uint8Array) =>
  `data:application/octet-stream;base64,${Buffer.from(bytes).toString('base64')}`;

/** A buffer and a view for each of the arrays. */
const stored = (...arrays: Uint8Array[]) => ({
  buffers: arrays.map((bytes) => ({ uri: dataUri(bytes), byteLength: bytes.length })),
  bufferViews: arrays.map((bytes, buffer) => ({ buffer, byteLength: bytes.length })),
});

const POINTS = packed('float', FACET);
const POSITION = { bufferView: 0, componentType: 5126, type: 'VEC3', count: 3 };
const meshOf = (...primitives: object[]) => [
  { primitives: primitives.map((fields) => ({ attributes: { POSITION: 0 }, ...fields })) },
];

/** One triangle in one node, with some fields replaced. */
const gltf = (fields: object, sideFiles = {}) =>
  read(
    'a.gltf',
    JSON.stringify(
      {
        asset: { version: '2.0' },
        scenes: [{ nodes: [0] }],
        nodes: [{ mesh: 0 }],
        meshes: meshOf({}),
        accessors: [POSITION],
        ...stored(POINTS),
        ...fields,
      },
      undefined,
      1,
    ),
    sideFiles,
  );

describe('reading glTF', () => {
  it('applies nested transforms, shear too, to positions and normals', async () => {
    const mesh = await gltf({
      nodes: [
        { translation: [0, 0, 4e6], children: [1] },
        { name: 'leaf', mesh: 0, matrix: [-1, 0, 1, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0.1, 0, 0, 1] },
      ],
      meshes: meshOf({ attributes: { POSITION: 0, NORMAL: 1 } }),
      accessors: [POSITION, { ...POSITION, bufferView: 1 }],
      ...stored(POINTS, packed('float', [0, 0, 1, 0, 0, 1, 0, 0, 1])),
    });
    assert.deepEqual(
      [[...mesh.positions], facesOf(mesh), mesh.parts],
      [[0.1, 0, 4e6, -0.9, 0, 4e6 + 1, 0.1, 1, 4e6], [[0, 2, 1]], ['leaf']],
    );
    assertClose(attribute(mesh, 'normal').values.subarray(0, 3), unit([1, 0, 1]), 1e-7);
  });

  it('shows the default scene, or everything where there is none', async () => {
    const nodes = [{ mesh: 0 }, { mesh: 0, scale: [2, 2, 2] }];
    assert.equal(areaOf(await gltf({ nodes, scenes: [{ nodes: [0] }, { nodes: [1] }], scene: 1 })), 2);
    assert.equal(areaOf(await gltf({ nodes, scenes: undefined })), 2.5);
    assert.equal(areaOf(await gltf({ nodes: undefined, scenes: undefined })), 0.5);
  });

  it('orders strips and fans as the specification does, on shared vertices', async () => {
    const mesh = await gltf({
      meshes: meshOf({ mode: 5 }, { mode: 6 }, { mode: 1 }),
      accessors: [{ ...POSITION, count: 4 }],
      ...stored(packed('float', [...FACET, 1, 1, 0])),
    });
    assert.deepEqual(facesOf(mesh), [
      [0, 1, 2],
      [1, 3, 2],
      [1, 2, 0],
      [2, 3, 0],
    ]);
    assert.match(mesh.warnings.join(), /lines and points/);
  });

  it('reads sparse values over quantized ones at an offset', async () => {
    const sparse = { count: 1, indices: { bufferView: 1, componentType: 5121 }, values: { bufferView: 2 } };
    const mesh = await gltf({
      accessors: [{ ...POSITION, componentType: 5122, normalized: true, byteOffset: 4, sparse }],
      ...stored(
        packed('short', [9, 9, ...FACET.map((value) => 32767 * value)]),
        packed('uchar', [2]),
        packed('short', [0, -32768, 0]),
      ),
    });
    assert.deepEqual([...mesh.positions], [0, 0, 0, 1, 0, 0, 0, -1, 0]);
  });

  for (const extension of ['EXT_meshopt_compression', 'KHR_meshopt_compression']) {
    it(`unpacks ${extension}`, async () => {
      await MeshoptEncoder.ready;
      const bytes = MeshoptEncoder.encodeGltfBuffer(new Uint8Array(POINTS), 3, 12, 'ATTRIBUTES');
      const withCount = (count: number, byteLength = bytes.length) =>
        gltf({
          extensionsRequired: [extension],
          buffers: [...stored(bytes).buffers, { byteLength: 36 }],
          bufferViews: [
            {
              buffer: 1,
              byteLength: 36,
              extensions: {
                [extension]: { buffer: 0, byteLength, byteStride: 12, count, mode: 'ATTRIBUTES' },
              },
            },
          ],
        });
      assert.deepEqual([...(await withCount(3)).positions], FACET);
      await assertRefused(withCount(3, 5), /meshopt data of bufferViews\[0\] is corrupt/);
      await assertRefused(withCount(1e10), /past the limit/);
    });
  }

  it('gives colours in sRGB, and UVs transformed and with v upward', async () => {
    const transform = { offset: [0.5, 0], rotation: Math.PI / 2, scale: [2, 1], texCoord: 1 };
    const mesh = await gltf(
      {
        meshes: meshOf({ attributes: { POSITION: 0, COLOR_0: 1, TEXCOORD_1: 2 }, material: 0 }),
        accessors: [POSITION, { ...POSITION, bufferView: 1 }, { ...POSITION, bufferView: 1, type: 'VEC2' }],
        materials: [
          {
            pbrMetallicRoughness: {
              baseColorFactor: [0.5, 0, 1, 0.5],
              baseColorTexture: { index: 0, extensions: { KHR_texture_transform: transform } },
            },
          },
        ],
        textures: [{ source: 0, sampler: 0 }],
        samplers: [{ wrapS: 33648, magFilter: 9728 }],
        images: [{ uri: 'my%20wood.png' }],
        ...stored(POINTS, packed('float', [0.5, 0.25, 1, 0, 0, 0, 0, 0, 0])),
      },
      { 'my wood.png': png() },
    );
    assertClose(attribute(mesh, 'color').values.subarray(0, 4), [0.73536, 0.5371, 1, 1], 1e-4);
    assertClose(mesh.materials[0].color, [0.73536, 0, 1, 0.5], 1e-4);
    assertClose(attribute(mesh, 'uv').values.subarray(0, 2), [0.75, 2], 1e-6);
    assert.deepEqual(
      [mesh.textures[0].wrapU, mesh.textures[0].wrapV, mesh.textures[0].nearest],
      ['mirror', 'repeat', true],
    );
  });

  it('warns that it leaves animations out', async () => {
    const mesh = await gltf({ animations: [{ channels: [], samplers: [] }] });
    assert.match(mesh.warnings.join(), /Animations are not played/);
  });

  it('opens the mesh of a file whose other data is missing, and says what that costs', async () => {
    const { buffers, bufferViews } = stored(POINTS, POINTS);
    const mesh = await gltf({ bufferViews, buffers: [buffers[0], { uri: 'walk.bin', byteLength: 36 }] });
    assert.match(mesh.warnings.join(), /^Only the mesh can be saved.*"walk.bin" was not found\.$/);
  });

  it('warns of a missing image', async () => {
    const materials = [{ emissiveFactor: [1, 1, 1], emissiveTexture: { index: 0 } }];
    const mesh = await gltf({
      meshes: meshOf({ material: 0 }),
      materials,
      textures: [{ source: 0 }],
      images: [{ uri: 'gone.png' }],
    });
    assert.deepEqual(
      [mesh.warnings, mesh.materials[0].emissive],
      [['The texture "gone.png" was not found.'], [0, 0, 0]],
    );
  });

  const chain = (length: number, copies: number) => [
    ...Array.from({ length }, (_, node) => ({ children: Array(copies).fill(node + 1) })),
    { mesh: 0 },
  ];
  const zeros = (count: number) => ({ ...POSITION, bufferView: undefined, count });
  const FAULTS: [string, object, RegExp][] = [
    ['version 1', { asset: { version: '1.0' } }, /only version 2/],
    ['an unknown required extension', { extensionsRequired: ['ACME_geometry'] }, /"ACME_geometry"/],
    [
      'a missing buffer',
      { buffers: [{ uri: 'gone.bin', byteLength: 36 }] },
      /buffer "gone.bin" was not found/,
    ],
    [
      'a buffer on a network',
      { buffers: [{ uri: 'https://models.invalid/a.bin', byteLength: 36 }] },
      /not a local path/,
    ],
    ['a short buffer', { buffers: stored(POINTS.subarray(0, 30)).buffers }, /buffers\[0\] ends at byte 30/],
    [
      'an accessor past its view',
      { accessors: [{ ...POSITION, count: 4 }] },
      /accessors\[0\] reaches byte 48/,
    ],
    ['a mesh that is not there', { nodes: [{ mesh: 3 }] }, /meshes\[3\]/],
    [
      'an index out of range',
      {
        meshes: meshOf({ indices: 1 }),
        accessors: [POSITION, { bufferView: 1, componentType: 5121, type: 'SCALAR', count: 3 }],
        ...stored(POINTS, packed('uchar', [0, 1, 3])),
      },
      /vertex 3/,
    ],
    ['NaN', stored(packed('float', [...FACET.slice(1), NaN])), /vertex 2: .*NaN/],
    ['a cycle', { nodes: [{ children: [1] }, { children: [0] }] }, /inside itself/],
    ['deep nesting', { nodes: chain(300, 1) }, /levels of nodes, past the limit of 256/],
    ['nodes that multiply', { nodes: chain(40, 2) }, /past the limit of 1,000,000/],
    ['a count without data', { accessors: [zeros(3e9)] }, /3,000,000,000 vertices.*limit/],
    [
      'instances without data',
      {
        nodes: [{ mesh: 0, extensions: { EXT_mesh_gpu_instancing: { attributes: { SCALE: 1 } } } }],
        accessors: [POSITION, zeros(1e9)],
      },
      /instances, past the limit/,
    ],
    ['fields of another shape', { meshes: [{ primitives: 7 }] }, /not valid glTF/],
    ['an empty scene', { scenes: [{}] }, /^is empty/],
  ];
  for (const [fault, fields, message] of FAULTS)
    it(`refuses ${fault}`, () => assertRefused(gltf(fields), message));

  it('names the line of broken JSON', async () => {
    await assertRefused(read('a.gltf', '{\n"asset": {\n"version" "2.0"}}'), /^line 3: the JSON is not valid/);
    await assertRefused(read('a.gltf', '{\n"asset": {},\n"max": [\nNaN, 0, 0]}'), /^line 4: .* token 'N'$/);
    await assertRefused(read('a.gltf', '{\n"asset": {"vers'), /^ends on line 2/);
  });
});
