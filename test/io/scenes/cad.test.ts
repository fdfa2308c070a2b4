// STEP and IGES, against the exact figures that CadQuery gave when it wrote the files.
import assert from 'node:assert/strict';
import { join } from 'node:path';

import type { Length } from '../../../extension/protocol/length';
import { engine, triples } from '../../support/engine';
import { casePath, publicPath } from '../../support/files';
import { assertClose } from '../../support/vectors';
import { assertRefused, folderWith, open, read, trianglesOf } from '../support';
import { caseText, type Figures, materialNamed, paintOf } from './support';

async function inspect(path: string) {
  const { mesh, warnings } = await engine.run('open', { path });
  const { inspection } = await engine.run('inspect', { mesh: mesh.id });
  engine.release(mesh.id);
  return { ...inspection, warnings, up: mesh.up, parts: mesh.parts };
}

describe('reading STEP and IGES', () => {
  const expected = JSON.parse(caseText('cad/expected.json'));
  for (const [name, exact] of Object.entries<Figures & { unit: string; solids: number }>(expected)) {
    if (name === 'rod.step') continue;
    it(`gives ${name} as closed solids of the right size`, async () => {
      const found = await inspect(casePath(`cad/${name}`));
      const { boundaryEdges, nonManifoldEdges, misorientedEdges, selfIntersections } = found;
      assert.deepEqual([boundaryEdges, nonManifoldEdges, misorientedEdges, selfIntersections], [0, 0, 0, 0]);
      assert.deepEqual([found.unit, found.up, found.parts.length], [exact.unit, 'z', exact.solids]);
      assertClose([found.volume / exact.volume, found.area / exact.area], [1, 1], 0.007);
      const diagonal = Math.hypot(...exact.max.map((most, axis) => most - exact.min[axis]));
      assertClose([...found.bboxMin, ...found.bboxMax], [...exact.min, ...exact.max], 0.002 * diagonal);
      assert.deepEqual(found.warnings, name === 'with-wire.step' ? ['Left out: curves.'] : []);
    });
  }

  it("keeps an assembly's names and colours, whatever its line ends and byte order mark", async () => {
    const text = caseText('cad/assembly.step').replaceAll("'seal'", "'\\X2\\00F8\\X0\\18'");
    const mesh = await read(
      'misnamed.stl',
      `\ufeff${text.replaceAll("'ball'", "'球'").replaceAll('\n', '\r\n')}`,
    );
    assert.deepEqual(
      [mesh.format, ...mesh.parts],
      ['step', 'plate', 'bolt', 'bolt (2)', 'bolt (3)', 'bolt (4)', 'ø18', '球'],
    );
    const colours = ['plate', 'bolt (3)', '球'].map((part) => [...new Set(paintOf(mesh, part))]);
    assert.deepEqual(colours, [['#3366cc'], ['#ffcc33'], [undefined]]);
    assertClose(materialNamed(mesh, '#3366cc').color, [0.2, 0.4, 0.8, 1], 1e-3);
  });

  it('strays from a rod by nearly the tolerance, and no more', async () => {
    const strayAt = async (tessellation: Length) => {
      const { mesh } = await engine.run('open', { path: casePath('cad/rod.step') }, { tessellation });
      const arrays = await engine.run('arrays', { mesh: mesh.id });
      const walls = trianglesOf(arrays).filter(([a, b, c]) => a[2] !== b[2] || a[2] !== c[2]);
      assertClose(
        triples(arrays.positions).map(([x, y]) => Math.hypot(x, y)),
        new Array(mesh.vertices).fill(10),
        1e-9,
      );
      const middles = walls.flatMap((corners) => corners.map((a, k) => [a, corners[(k + 1) % 3]]));
      return Math.max(...middles.map(([a, b]) => 10 - Math.hypot(a[0] + b[0], a[1] + b[1]) / 2));
    };
    for (const [tessellation, millimetres] of [
      [0.02, 0.02],
      ['0.0001in', 0.00254],
    ] as const) {
      const stray = await strayAt(tessellation);
      assert.ok(stray <= millimetres && stray > millimetres / 4, `${stray} at ${tessellation}`);
    }
    await assert.rejects(strayAt('fine'), { kind: 'usage', message: /cannot be tessellated to "fine"/ });
  });

  it('counts a face that is not valid', async () => {
    assert.deepEqual((await open(casePath('cad/lost-face.iges'))).warnings, [
      '1 face could not be tessellated.',
    ]);
  });

  const rod = caseText('cad/rod.step');
  const iges = caseText('cad/solid.igs');
  it('warns of an entity that is not there', async () => {
    const { warnings } = await read('a.step', rod.replace(/#\d+ = CYLINDRICAL_SURFACE[^;]*;/, ''));
    assert.match(warnings.join(' '), /entities are not valid.* 1 face could not be tessellated/);
  });

  const FAULTS: [string, string, RegExp][] = [
    ['cut.step', rod.slice(0, 2000), /^ends on line \d+, before END-ISO-10303-21\. Is it truncated/],
    ['cut.igs', iges.slice(0, 8000), /^ends on line \d+, before its terminate section/],
    ['gap.igs', iges.slice(0, 8100) + iges.slice(8910), /^ends after \d+ of its \d+ lines of parameters/],
    [
      'garbled.step',
      `${rod.slice(0, 1500)}@@ ' $%^\n${rod.slice(-1500)}`,
      /^is not valid STEP: incorrect syntax$/,
    ],
    ['house.step', rod.replace(/AUTOMOTIVE_DESIGN[^']*/, 'IFC4'), /^is an IFC building model/],
  ];
  for (const [name, content, message] of FAULTS)
    it(`refuses ${name}`, () => assertRefused(open(join(folderWith({ [name]: content }), name)), message));

  for (const [name, cubicCentimetres] of Object.entries({ featuretype: 190.5, base_interface_AP203: 1258 })) {
    it(`closes the public ${name}`, async function () {
      const { closed, volume, unit } = await inspect(publicPath(this, `more-formats/${name}.STEP`));
      assert.deepEqual([closed, unit], [true, 'inch']);
      assertClose(volume * 2.54 ** 3, cubicCentimetres, 0.001 * cubicCentimetres);
    });
  }
});
