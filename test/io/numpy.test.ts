import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

import fc from 'fast-check';

import { findMeshFiles } from '../../extension/engine/mesh-files';
import { judge } from '../judges';
import { engine } from '../support/engine';
import { assertRefused, attribute, facesOf, folderWith, open, read, save } from './support';

const POINTS = [0, 0, 0, 4, 0, 0, 0, 2, 0, 0, 0, 1, 4, 2, 0];
const CORNERS = [0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3];

describe('the files that NumPy writes', () => {
  const folder = folderWith();
  const at = (name: string) => join(folder, name);
  let names: string[];
  before(function () {
    names = judge(this, 'numpy_files.py', 'write', folder);
  });

  it('give the same points in each type, byte order and layout', async () => {
    const clouds = names.filter((name) => name.startsWith('points-'));
    assert.equal(clouds.length, 15);
    for (const name of clouds) {
      const { positions, corners, warnings } = await open(at(name));
      assert.deepEqual([[...positions], corners.length, warnings], [POINTS, 0, []], name);
    }
  });

  it('give the same mesh under each usual name', async () => {
    const meshes = names.filter((name) => name.startsWith('mesh-'));
    assert.equal(meshes.length, 6);
    for (const name of meshes) {
      const { positions, corners, warnings } = await open(at(name));
      assert.deepEqual([[...positions], [...corners], warnings], [POINTS, CORNERS, []], name);
    }
    assert.deepEqual(facesOf(await open(at('quad.npz'))), [[0, 1, 4, 2]]);
  });

  it('keep colours, normals and values, and name what is left out', async () => {
    const mesh = await open(at('rich.npz'));
    assert.deepEqual([...mesh.positions.slice(3, 6)], [1, -3, -3]);
    assert.deepEqual([...attribute(mesh, 'color').values.slice(0, 4)], [1, 0, Math.fround(0.2), 1]);
    assert.deepEqual([...attribute(mesh, 'normal').values.slice(0, 3)], [0, 0, 1]);
    assert.deepEqual([...attribute(mesh, 'heat').values], [1, 2, NaN, 4, 5]);
    const { domain, values } = attribute(mesh, 'label');
    assert.deepEqual([domain, ...values], ['face', 0, 0, 0, 1]);
    assert.match(mesh.warnings.join(), /5 vertices or 4 faces: "pose \(3, 3\)".*no plain numbers: "notes"/);
  });

  const refusals = {
    'pickle.npy': /^holds pickled Python objects, which are never loaded/,
    'pickle.npz': /^"vertices" holds pickled Python objects/,
    'transposed.npy': /^has shape \(3, 5\), but points are \(n, 3\)\. Transpose it/,
    'wide.npy': /^has shape \(7, 4\).*first three columns/,
    'none.npy': /^has no points/,
    'text.npy': /^holds "<U1" values, not real numbers/,
    'nan.npy': /^row 3 holds NaN/,
    'past.npz': /^"f" row 2 refers to vertex 4294967297, but they run from 0 to 4$/,
    'negative.npz': /^"f" row 1 refers to vertex -1,/,
    'fraction.npz': /^"f" row 3 refers to vertex 0.5,/,
    'from-one.npz': /^"f" row 1 refers to vertex 4, .*subtract 1/,
    'flat.npz': /^"f" has shape \(12,\), but faces are \(m, 3\).*Reshape/,
    'weights.npz': /^has no array named vertices, verts, v or points, only "kernel", "bias"/,
  };
  for (const [name, message] of Object.entries(refusals))
    it(`are refused with the place and the cause: ${name}`, () => assertRefused(open(at(name)), message));

  it('are refused when cut short, and never misread when a byte changes', async () => {
    for (const name of ['points-le-f4.npy', 'mesh-V.npz', 'mesh-compressed.npz']) {
      const bytes = readFileSync(at(name));
      const place = fc.nat(bytes.length - 1);
      const cutShort = fc.asyncProperty(place, (end) =>
        assertRefused(read(name, bytes.subarray(0, end)), /./),
      );
      await fc.assert(cutShort, { seed: 1, numRuns: 25 });
      if (name.endsWith('.npy')) continue; // It has no checksum.
      const damaged = fc.asyncProperty(place, (where) =>
        read(name, bytes.with(where, bytes[where] ^ 0x10)).then(
          ({ positions, corners }) => assert.deepEqual([...positions, ...corners], [...POINTS, ...CORNERS]),
          ({ kind }) => assert.equal(kind, 'input'),
        ),
      );
      await fc.assert(damaged, { seed: 1, numRuns: 150 });
    }
  });

  it('are not looked for in folders, where most are something else', async () => {
    assert.deepEqual(await findMeshFiles([folder, at('quad.npz')]), [at('quad.npz')]);
  });
});

describe('the NumPy files that we write', () => {
  const positions = Float64Array.from(POINTS, (x) => x + 0.1);
  const rows = (values: ArrayLike<number>) =>
    Array.from({ length: values.length / 3 }, (_, row) => Array.from(values).slice(3 * row, 3 * row + 3));

  it('are loaded by NumPy, with a polygon’s value on each of its triangles', async function () {
    const [cloud, mesh] = ['cloud.npy', 'mesh.npz'].map((name) => join(folderWith(), name));
    await save({ positions: new Float32Array(POINTS), corners: new Uint32Array() }, cloud);
    const color = new Float32Array(20).fill(0.2);
    await save(
      {
        positions,
        corners: new Uint32Array([0, 1, 4, 2, 0, 1, 3]),
        faceStarts: new Uint32Array([0, 4, 7]),
        attributes: [
          { name: 'f', domain: 'face', width: 1, values: new Float32Array([7, 8]) },
          { name: 'color', domain: 'vertex', width: 4, values: color, eightBit: true },
        ],
      },
      mesh,
    );
    const [points, { vertices, faces, f_values, colors }] = judge(
      this,
      'numpy_files.py',
      'read',
      cloud,
      mesh,
    );
    assert.deepEqual(points, { type: 'float32', values: rows(POINTS) });
    assert.deepEqual(vertices, { type: 'float64', values: rows(positions) });
    assert.deepEqual([faces.type, faces.values.length, faces.values[2]], ['int32', 3, [0, 1, 3]]);
    assert.deepEqual(f_values.values, [7, 7, 8]);
    assert.deepEqual([colors.type, colors.values[4]], ['uint8', [51, 51, 51, 51]]);
  });

  it('keep properties whose names would be the same, or would mean something else', async () => {
    const header = ['ply', 'format ascii 1.0', 'element vertex 3'];
    header.push(
      ...['x', 'y', 'z', 'quality', 'normals', 'a/b', 'a_b'].map((name) => `property float ${name}`),
    );
    header.push('element face 1', 'property list uchar int vertex_indices', 'property float quality');
    const rows = ['0 0 0 1 2 3 4', '1 0 0 1 2 3 4', '0 1 0 1 2 3 4', '3 0 1 2 5'];
    const folder = folderWith({ 'a.ply': [...header, 'end_header', ...rows, ''].join('\n') });
    const path = join(folder, 'a.npz');
    const { mesh } = await engine.run('open', { path: join(folder, 'a.ply') });
    await engine.run('save', { mesh: mesh.id, path });
    const data = await open(path);
    assert.deepEqual(data.attributes.map(({ values }) => values[0]).sort(), [1, 2, 3, 4, 5]);
  });

  it('never drop faces', () =>
    assert.rejects(
      save({ positions, corners: new Uint32Array(CORNERS) }, join(folderWith(), 'mesh.npy')),
      /NPY holds only points, and this mesh has faces\. Save it as .*NPZ$/,
    ));
});
