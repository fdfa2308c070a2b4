import assert from 'node:assert/strict';

import fc from 'fast-check';

import { assertClose } from '../support/vectors';
import { binaryStl, FACET, PLY_ENCODINGS, PLY_TYPES, plyFile, SAMPLES, SQUARE } from './samples';
import { areaOf, atCorners, attribute, facesOf, open, png, read } from './support';

const sample = (name: string, sideFiles = {}) => read(name, SAMPLES[name], sideFiles);
const TRIANGLE = 'v 0 0 0\nv 1 0 0\nv 0 1 0\n';

describe('reading STL', () => {
  it('makes a part of each solid, and keeps the stored normals', async () => {
    const mesh = await sample('solids.stl');
    assert.deepEqual(
      [mesh.parts, [...mesh.faceParts]],
      [
        ['first', 'second one'],
        [0, 0, 1],
      ],
    );
    assert.deepEqual([...mesh.positions.subarray(18)], [0, 0, 2, 1.5, 0, 2, 0, 0.25, 2]);
    assert.deepEqual([...attribute(mesh, 'normal').values], [0, 0, 1, 0, 0, 1, 0, 0, 1]);
  });

  it('reads the colours of VisCAM and of Magics', async () => {
    assertClose(attribute(await sample('viscam.stl'), 'color').values, [1, 0, 0, 1, 0.8, 0.8, 0.8, 1], 1e-6);
    assertClose(attribute(await sample('magics.stl'), 'color').values, [1, 0, 0, 1, 0, 1, 0, 1], 0);
  });

  it('takes blanks in the spare bits for no colour', async () => {
    const mesh = await read('a.stl', binaryStl('solid', [[...FACET, 0x2020]]));
    assert.deepEqual(
      mesh.attributes.map(({ name }) => name),
      ['normal'],
    );
  });

  it('reads text with zeros after its name and at its end', async () => {
    const mesh = await read(
      'a.stl',
      `${String(SAMPLES['solids.stl']).replace('first', 'first\0\0')}\0\0\0\0`,
    );
    assert.deepEqual([mesh.parts, mesh.warnings], [['first', 'second one'], []]);
  });

  it('reads past a count left at zero, padding and a missing "endsolid", and says so', async () => {
    for (const [content, warning] of [
      [binaryStl('', [FACET], 0), /counts no triangles/],
      [Buffer.concat([binaryStl('solid', [FACET]), Buffer.alloc(100)]), /100 bytes after/],
      [
        'solid\nfacet normal nan -1.#IND +0\nouter loop\nvertex 0 0 0\nvertex +1 0 0\nvertex 0 1D0 0\nendloop\nendfacet\n',
        /endsolid/,
      ],
    ] as const) {
      const mesh = await read('a.stl', content);
      assert.deepEqual([...mesh.positions], FACET);
      assert.match(mesh.warnings.join(), warning);
    }
  });
});

describe('reading OBJ', () => {
  it('keeps polygons, colours, groups and materials, and resolves relative indices', async () => {
    const mesh = await sample('rich.obj');
    assert.deepEqual(facesOf(mesh), [
      [2, 3, 4, 5, 0, 1],
      [5, 4, 3],
    ]);
    assert.equal(areaOf(mesh), 3.5);
    assert.deepEqual(
      [mesh.parts, mesh.materials.map(({ name }) => name)],
      [
        ['body', 'body/lid'],
        ['red paint', 'glass'],
      ],
    );
    assert.deepEqual(
      [[...mesh.faceParts], [...mesh.faceMaterials]],
      [
        [0, 1],
        [0, 1],
      ],
    );
    assert.deepEqual(atCorners(mesh, 'color').slice(0, 8), [0, 0, 1, 1, 0.5, 0.5, 0.5, 1]);
    assert.deepEqual(atCorners(mesh, 'uv').slice(8), [0.25, 0.5, 0.75, 0, 0, 0, 0, 0, 0, 0]);
    assert.deepEqual(mesh.warnings, ['Left out 1 line or point element.']);
  });

  it('keeps names in any script', async () =>
    assert.deepEqual((await sample('names.obj')).parts, ['tête 𝛑']));

  it('takes faces before their vertices, and indices to what was never written', async () => {
    const mesh = await read('a.obj', `f 1/1/1 2/0/2 3.00e+00\n${TRIANGLE}`);
    assert.deepEqual([facesOf(mesh), mesh.attributes], [[[0, 1, 2]], []]);
  });

  it("reads ZBrush's paint", async () => {
    assertClose(
      attribute(await sample('zbrush.obj'), 'color').values,
      [1, 0, 0, 1, 0.2, 0.4, 0.6, 1, 0, 0, 1, 1],
      1e-7,
    );
  });

  it('scales colours that run to 255', async () => {
    const mesh = await read('a.obj', 'v 0 0 0 255 51 0\nv 1 0 0 1 0 0\n');
    assertClose(attribute(mesh, 'color').values, [1, 0.2, 0, 1, 1 / 255, 0, 0, 1], 1e-7);
  });

  it('carries relative indices, groups and line numbers across the pieces of a long file', async () => {
    const count = 30_000;
    const text = Array.from(
      { length: count },
      (_, i) => `${i % 7000 ? '#' : `g part${i}`}\nv ${i} 0 0\nv ${i} 1 0\nv ${i} 0 1\nf -3 -2 -1\n`,
    ).join('');
    const mesh = await read('a.obj', text);
    assert.ok(mesh.corners.length === 3 * count && mesh.corners.every((vertex, corner) => vertex === corner));
    assert.ok(
      mesh.faceParts.length === count &&
        mesh.faceParts.every((part, face) => part === Math.floor(face / 7000)),
    );
    await assert.rejects(read('a.obj', `${text}f 1 2 x\n${text}f 0 1 2\n`), { message: /^line 150001: / });
  });
});

describe('reading PLY', () => {
  for (const encoding of PLY_ENCODINGS) {
    it(`keeps what ${encoding} has on vertices, faces and corners`, async () => {
      const mesh = await sample(`rich-${encoding}.ply`, { 'a.png': png(1), 'b.png': png(2) });
      assert.deepEqual(facesOf(mesh), [
        [0, 1, 2],
        [0, 1, 2, 3],
      ]);
      assertClose(attribute(mesh, 'color').values.subarray(12), [0.2, 0.4, 0.6, 1], 1e-7);
      assertClose(attribute(mesh, 'quality').values, [0.1, 0.2, 0.3, 0.4], 1e-7);
      assert.deepEqual([...attribute(mesh, 'label').values], [-1, 7]);
      assert.deepEqual(atCorners(mesh, 'uv').slice(0, 8), [0, 0, 1, 0, 1, 1, 0, 0]);
      assert.deepEqual(
        [...mesh.faceMaterials].map((index) => mesh.textures[mesh.materials[index].colorTexture!].bytes),
        [png(1), png(2)],
      );
      assert.deepEqual(mesh.warnings, ['Left out 1 "edge" element.']);
    });

    it(`turns every second triangle of a strip in ${encoding}`, async () => {
      assert.deepEqual(facesOf(await sample(`strips-${encoding}.ply`)), [
        [0, 1, 3],
        [3, 1, 2],
        [1, 2, 0],
      ]);
    });

    it(`reads a long ${encoding} file whose last face alone is a quad`, async () => {
      const faces = [
        ...Array.from({ length: 45_000 }, (_, face) => [face % 4, (face + 1) % 4, (face + 2) % 4]),
        [3, 2, 1, 0],
      ];
      const mesh = await read(
        'a.ply',
        plyFile(encoding, { vertex: SQUARE, face: { 'list uchar int vertex_indices': faces } }),
      );
      assert.deepEqual(facesOf(mesh), faces);
    });
  }

  it('reads any types in any order', async () => {
    const types = fc.array(fc.constantFrom(...PLY_TYPES), { minLength: 7, maxLength: 7 });
    const order = fc.shuffledSubarray([0, 1, 2, 3, 4], { minLength: 5 });
    const property = fc.asyncProperty(
      fc.constantFrom(...PLY_ENCODINGS),
      types,
      order,
      fc.boolean(),
      async (encoding, type, places, facesFirst) => {
        const properties = [
          [`${type[0]} x`, [1, 2, 3]],
          [`${type[1]} y`, [4, 5, 6]],
          [`${type[2]} z`, [7, 8, 9]],
          [`${type[3]} heat`, [10, 11, 127]],
          [`list ${type[4]} ${type[5]} neighbours`, [[], [1], [2, 3]]],
        ];
        const vertex = Object.fromEntries(places.map((place) => properties[place]));
        const face = { [`list ${type[5]} ${type[6]} vertex_index`]: [[2, 0, 1]] };
        const mesh = await read('a.ply', plyFile(encoding, facesFirst ? { face, vertex } : { vertex, face }));
        assert.deepEqual(
          [[...mesh.positions], [...attribute(mesh, 'heat').values], facesOf(mesh)],
          [[1, 4, 7, 2, 5, 8, 3, 6, 9], [10, 11, 127], [[2, 0, 1]]],
        );
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 60 });
  });

  it('scales colours by their type and range', async () => {
    for (const [type, full] of [
      ['float', 1],
      ['float', 255],
      ['ushort', 65535],
      ['int', 255],
    ] as const) {
      const channels = ['red', 'green', 'blue', 'alpha'].map((name, at) => [
        `${type} ${name}`,
        [0, 1, 2, 3].map(() => [full, full / 5, 0, 0][at]),
      ]);
      const mesh = await read(
        'a.ply',
        plyFile('ascii', { vertex: { ...SQUARE, ...Object.fromEntries(channels) } }),
      );
      assertClose(attribute(mesh, 'color').values.subarray(0, 4), [1, 0.2, 0, 1], 1e-7);
    }
  });

  it('colours Gaussian splats, and keeps their terms', async () => {
    const mesh = await sample('splats.ply');
    assertClose(
      attribute(mesh, 'color').values.subarray(0, 8),
      [0.5, 0.7821, 0.2179, 1, 1, 0.5, 0.5, 1],
      1e-4,
    );
    assert.deepEqual([...attribute(mesh, 'f_dc_1').values], [1, 0, 0, 0]);
  });

  it("drops a depth camera's missing points from a cloud", async () => {
    const mesh = await read(
      'a.ply',
      plyFile('ascii', { vertex: { ...SQUARE, 'float z': [0, NaN, 2, NaN], 'int ring': [5, 6, 7, 8] } }),
    );
    assert.deepEqual(
      [[...mesh.positions], [...attribute(mesh, 'ring').values]],
      [
        [0, 0, 0, 1, 1, 2],
        [5, 7],
      ],
    );
    assert.match(mesh.warnings.join(), /2 points/);
  });
});

describe('reading OFF', () => {
  it('takes normals, colours and UVs in the order of the specification', async () => {
    const mesh = await sample('rich.off');
    const last = ['normal', 'color', 'uv'].flatMap((name) => [
      ...attribute(mesh, name).values.subarray(-attribute(mesh, name).width),
    ]);
    assertClose(last, [0, 0, 1, 0.2, 0.4, 0.6, 0.2, 0, 1], 1e-7);
  });

  it("keeps each face's colour when an edge among the faces is dropped", async () => {
    const mesh = await sample('face-colours.off');
    assert.deepEqual(facesOf(mesh), [
      [0, 1, 2],
      [2, 1, 0],
    ]);
    assertClose(attribute(mesh, 'color').values, [0.5, 0.25, 1, 1, 0.8, 0.8, 0.8, 1], 1e-7);
  });

  it('reads homogeneous, flat, binary and unmarked files', async () => {
    const unmarked = read('a.off', '3 1\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n');
    for (const mesh of await Promise.all([sample('homogeneous.off'), sample('binary.off'), unmarked])) {
      assert.deepEqual([[...mesh.positions], facesOf(mesh)], [FACET, [[0, 1, 2]]]);
    }
  });
});

describe('choosing the format', () => {
  it('goes by content where the extension is wrong, also for bytes without a file', async () => {
    for (const [name, content] of Object.entries(SAMPLES)) {
      for (const path of ['nowhere/a.stl', 'nowhere/a.obj', 'nowhere/a.glb', 'nowhere/a']) {
        assert.equal(
          (await open(path, { bytes: Buffer.from(content) })).format,
          name.slice(-3),
          `${name} as ${path}`,
        );
      }
    }
  });
});
