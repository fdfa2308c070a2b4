import assert from 'node:assert/strict';
import { join } from 'node:path';

import { judge } from '../../judges';
import { engine } from '../../support/engine';
import { objText, torus } from '../../support/shapes';
import { facesOf, folderWith, save } from '../support';
import { examine, simulationCase } from './support';

const NAMES = { normal: 'Normals', uv: 'TCoords', color: 'RGBA' };

describe('saving as VTP and VTU', () => {
  const saved: { source: Awaited<ReturnType<typeof examine>>; path: string }[] = [];

  before(async () => {
    // The torus takes several blocks.
    const folder = folderWith({
      'torus.obj': objText(torus(220, 200)),
      'cloud.obj': 'v 4000000.125 0 0\nv 1 2 3\n',
    });
    const sources = [
      ...['house-ascii.vtu', 'ball-42-binary.vtk', 'boxes-4.1-binary.msh'].map(simulationCase),
      ...['torus.obj', 'cloud.obj'].map((name) => join(folder, name)),
    ];
    for (const [index, path] of sources.entries()) {
      const [source, { mesh }] = [await examine(path), await engine.run('open', { path })];
      for (const format of ['vtp', 'vtu']) {
        saved.push({ source, path: join(folder, `${index}.${format}`) });
        assert.deepEqual((await engine.run('save', { mesh: mesh.id, path: saved.at(-1).path })).warnings, []);
      }
      engine.release(mesh.id);
    }
  });

  it('gives files that we read back exactly', async () => {
    for (const { source, path } of saved) {
      const again = await examine(path);
      for (const key of ['positions', 'corners', 'faceStarts', 'fields', 'parts', 'faceParts'])
        assert.deepEqual(again[key], source[key], `${key} of ${path}`);
      assert.deepEqual(again.warnings, []);
    }
  });

  for (const program of ['meshio', 'vtk']) {
    it(`gives files in which ${program} finds the same points, cells and fields`, function () {
      // meshio reads no VTP.
      const files = saved.filter(({ path }) => program === 'vtk' || path.endsWith('vtu'));
      const found = judge(this, 'vtk_files.py', program, ...files.map(({ path }) => path)) ?? this.skip();
      for (const [index, { source }] of files.entries()) {
        const { points, cells, onPoints, onCells, whole } = found[index];
        assert.deepEqual(points, [...source.positions]);
        assert.deepEqual(cells, source.corners.length > 0 ? facesOf(source) : [[0], [1]]);
        for (const { name, domain } of source.attributes) {
          const columns = source.fields[name];
          const wanted = columns[0].flatMap((_, row) => columns.map((column) => column[row]));
          const { values } = (domain === 'vertex' ? onPoints : onCells)[NAMES[name] ?? name];
          assert.deepEqual(
            values.map((value) => value ?? NaN),
            wanted.map((value) => (name === 'color' ? Math.round(255 * value) : value)),
          );
        }
        assert.deepEqual(
          whole,
          source.parts.map((part, k) => `part ${k}: ${part}`),
        );
        assert.deepEqual(onCells.part?.values ?? [], [...source.faceParts]);
      }
      const { onPoints, onCells } = found[0];
      assert.deepEqual(
        [onPoints.temperature, onPoints['flow speed'], onCells.material].map(({ type }) => type),
        ['float64', 'float32', 'int16'],
      );
    });
  }

  it('keeps names as text, and apart', async () => {
    const path = join(folderWith(), 'names.vtp');
    const names = ['a<b & "c">', 'part', 'température'];
    await save(
      {
        positions: new Float32Array([0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0]),
        corners: new Uint32Array([0, 1, 2, 2, 1, 3]),
        attributes: names.map((name) => ({
          name,
          domain: 'face',
          width: 1,
          values: new Float32Array([5, 6]),
        })),
        parts: ['</FieldData>', '左'],
        faceParts: new Uint32Array([1, 0]),
      },
      path,
    );
    const { fields, parts } = await examine(path);
    assert.deepEqual([Object.keys(fields), parts], [names.with(1, 'part_'), ['</FieldData>', '左']]);
  });
});
