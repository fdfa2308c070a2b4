// The files with known answers. test/ops/inspect.test.ts checks the counts of our own cases.
import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

import type { Inspection } from '../../extension/protocol/operations/inspect';
import { engine } from '../support/engine';
import { casePath, MESHES } from '../support/files';
import { assertClose } from '../support/vectors';
import { assertRefused, open } from './support';

const COUNTS = ['triangles', 'vertices', 'edges', 'components', 'boundaryEdges', 'nonManifoldEdges'] as const;

type Expected = Partial<Inspection> & { error?: string; winding?: { at: number[]; is: number }[] };
const entriesOf = (list: string) => Object.entries<Expected>(JSON.parse(readFileSync(list, 'utf8')));

describe('reading our own cases', () => {
  for (const [name, { error, winding }] of entriesOf(casePath('expected.json'))) {
    if (error) it(`refuses ${name}`, () => assertRefused(open(casePath(name)), new RegExp(error, 'i')));
    if (!winding) continue;
    it(`keeps the inside of ${name}`, async () => {
      const { mesh } = await engine.run('open', { path: casePath(name) });
      const points = new Float64Array(winding.flatMap(({ at }) => at));
      const { layer } = await engine.run('windingAtPoints', { mesh: mesh.id, points });
      assertClose(
        layer.values,
        winding.map(({ is }) => is),
        1e-4,
      );
    });
  }
});

describe('reading the public meshes', () => {
  const list = join(MESHES, 'expected.json');
  if (!existsSync(MESHES)) return void it.skip('needs them to be there');
  for (const [name, expected] of entriesOf(list)) {
    it(name, async () => {
      const { mesh } = await engine.run('open', { path: join(MESHES, name) });
      const { inspection } = await engine.run('inspect', { mesh: mesh.id });
      engine.release(mesh.id);
      // Null claims nothing: the figure depends on rounding, or on how polygons are cut.
      for (const field of COUNTS) {
        if (expected[field] !== null) assert.equal(inspection[field], expected[field], field);
      }
      for (const field of ['area', 'volume'] as const) {
        const size = expected[field];
        if (size !== null) assertClose(inspection[field] ?? NaN, size!, 1e-5 * Math.abs(size!));
      }
      const box = [...inspection.bboxMin, ...inspection.bboxMax];
      assertClose(box, [...expected.bboxMin!, ...expected.bboxMax!], 1e-5 * Math.max(...box.map(Math.abs)));
    });
  }
});
