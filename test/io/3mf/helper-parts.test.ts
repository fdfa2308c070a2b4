import assert from 'node:assert/strict';
import { join } from 'node:path';

import { asWholeTriangle } from '../../../extension/engine/files/3mf/paint';
import { describeOnBackends, engine } from '../../support/engine';
import { casePath } from '../../support/files';
import { cube } from '../../support/shapes';
import { assertClose } from '../../support/vectors';
import { assertRefused, folderWith } from '../support';
import { bambuProject, meshXml, modelXml, packageOf, paintedBalls, prusaProject } from './projects';

const fileOf = (bytes: Uint8Array) => join(folderWith({ 'a.3mf': bytes }), 'a.3mf');
const open = (bytes: Uint8Array) => engine.run('open', { path: fileOf(bytes) });
const rolesOf = ({ mesh }) => mesh.helpers?.map(({ name, role }) => `${name} ${role}`);
const CUBE = `<object id="1">${meshXml(cube())}</object>`;

describe("a slicer's helper parts", () => {
  it("are known in PrusaSlicer's projects, and have shapes to draw", async () => {
    const opened = await open(paintedBalls());
    assert.deepEqual(opened.mesh.parts, ['body', 'knob']);
    assert.deepEqual(rolesOf(opened), [
      'bore negative',
      'dense modifier',
      'bare supportBlocker',
      'held supportEnforcer',
    ]);
    assert.deepEqual(opened.mesh.helpers[0].bounds, { min: [98, 98, -5], max: [102, 102, 25] });
    const { shapes } = await engine.run('helperShapes', { mesh: opened.mesh.id });
    assert.deepEqual(
      shapes.map(({ triangles, lines }) => [triangles.length / 9, lines.length / 6]),
      [
        [12, 12],
        [512, 0],
        [12, 12],
        [12, 12],
      ],
    );
  });

  it("are known in Bambu Studio's and Orca's projects, and by an object's type", async () => {
    const bambu = await open(bambuProject());
    assert.deepEqual(
      [bambu.mesh.parts, rolesOf(bambu)],
      [
        ['ball', 'ball'],
        ['lid negative', 'lid negative'],
      ],
    );
    const typed = ['support', 'other'].map(
      (type, at) => `<object id="${at + 2}" type="${type}">${meshXml(cube([2, 0, 0]))}</object>`,
    );
    const items = [1, 2, 3].map((id) => `<item objectid="${id}"/>`);
    const some = await open(packageOf(modelXml(CUBE + typed.join(''), items.join(''))));
    assert.deepEqual([some.mesh.triangles, rolesOf(some)], [12, ['object 2 support', 'object 3 other']]);
    const only = await open(packageOf(modelXml(typed[0], items[1])));
    assert.match(only.warnings.join(), /only supports/);
  });

  for (const [fault, config, warning] of [
    ['broken XML', '<config><object id="1">', /settings were not read/],
    [
      'a range past the mesh',
      '<config><object id="1"><volume firstid="0" lastid="12"/></object></config>',
      /do not fit/,
    ],
  ] as const) {
    it(`leave the model whole, with a warning, where the settings have ${fault}`, async () => {
      const model = modelXml(CUBE, '<item objectid="1"/>');
      const { mesh, warnings } = await open(packageOf(model, { 'Metadata/Slic3r_PE_model.config': config }));
      assert.equal(mesh.triangles, 12);
      assert.match(warnings.join(), warning);
    });
  }
});

describeOnBackends('negative parts', ({ run, open, load }) => {
  const inspect = async (mesh: number) => (await run('inspect', { mesh })).inspection;
  const exported = async (path: string, name = 'a.stl') =>
    run('save', { mesh: await open(path), path: join(folderWith(), name), inspect: true });

  it('stay out of the figures, like support blockers', async () => {
    for (const name of ['prusa-negative-volume', 'prusa-support-blocker']) {
      const { triangles, selfIntersections, volume, bboxMax } = await inspect(
        await open(casePath(`faults/${name}.3mf`)),
      );
      assertClose([triangles, selfIntersections, volume, bboxMax[2]], [12, 0, 4000, 10], 1e-9);
    }
  });

  it('are subtracted in another format, in a solid and on both sides of a boolean', async () => {
    const path = casePath('faults/prusa-negative-volume.3mf');
    const mesh = await open(path);
    const { inspection, warnings } = await exported(path);
    assertClose(inspection.volume, 3840, 1e-6);
    assert.match(
      warnings.join(),
      /Subtracted 1 negative part.*loses the file's metadata and slicer settings/,
    );
    const { inspections } = await run('inspectAs', { mesh, formats: ['obj', 'stl', '3mf'] });
    assertClose([inspections.obj.volume, inspections.stl.volume], [3840, 3840], 1e-6);
    assert.equal(inspections['3mf'], undefined);

    const solid = await run('solidify', { mesh });
    assert.deepEqual([solid.changed, solid.subtractedParts, solid.mesh.helpers], [true, 1, undefined]);
    const half = await load(cube([100, 80, -5], 40));
    const results = [
      solid,
      await run('boolean', { mesh, other: half, kind: 'difference' }),
      await run('boolean', { mesh: half, other: mesh, kind: 'intersection' }),
    ];
    for (const [at, volume] of [3840, 1920, 1920].entries())
      assertClose((await inspect(results[at].mesh.id)).volume, volume, 1e-6);
  });

  it('are no part of the solid that distances are measured to, or else are warned of', async () => {
    const parts = [
      ['block', 'ModelPart', cube([0, 0, 0], 10)],
      ['void', 'NegativeVolume', cube([4, 4, 4], 2)],
    ] as const;
    const mesh = await open(fileOf(prusaProject([...parts])));
    const { bboxMin } = await inspect(mesh);
    const points = Float64Array.from(bboxMin, (low: number) => low + 5);
    const { layer, warnings } = await run('windingAtPoints', {
      mesh,
      points,
      signedDistance: true,
      toSolid: true,
    });
    assertClose(layer.values[0], 1, 1e-5);
    assert.doesNotMatch(warnings.join(), /not cut out/);
    for (const uncut of [
      await run('windingAtPoints', { mesh, points }),
      await run('windingOnGrid', { mesh, size: [2, 2, 2] }),
      await run('sample', { mesh, near: 1 }),
    ])
      assert.match(uncut.warnings.join(), /negative parts are not cut out/);
  });

  it('cut each copy of their own object, while other helpers are named as lost', async () => {
    const whole = await inspect(await open(fileOf(bambuProject())));
    const { inspection, warnings } = await exported(fileOf(bambuProject()), 'a.ply');
    assertClose(inspection.volume / whole.volume, 0.5, 1e-6);
    assert.match(warnings.join(), /painted faces, metadata, thumbnails and slicer settings/);
    const blocked = await exported(casePath('faults/prusa-support-blocker.3mf'));
    assertClose(blocked.inspection.volume, 4000, 1e-6);
    assert.match(blocked.warnings.join(), /support blockers/);
  });

  it('may take a whole part, but not everything', async () => {
    const gone = [
      ['small', 'ModelPart', cube([1, 1, 1])],
      ['all', 'NegativeVolume', cube([0, 0, 0], 3)],
    ] as const;
    const left = await exported(fileOf(prusaProject([...gone, ['far', 'ModelPart', cube([5, 0, 0], 2)]])));
    assertClose(left.inspection.volume, 8, 1e-9);
    await assertRefused(exported(fileOf(prusaProject([...gone]))), /lies within its negative parts/);
  });
});

describe('the paint of a triangle that changes', () => {
  it('is that which covered most of it', () => {
    const cases = {
      '8': '8',
      '44483': '4',
      '00083': undefined,
      // Of three children, the first that is written is half of the triangle.
      '0486': '8',
      '81C1C43': '1C',
      // A half, against a quarter and two sixteenths.
      '4400382': '8',
    };
    for (const [code, main] of Object.entries(cases))
      assert.equal(asWholeTriangle({ paint_color: code }).paint_color, main, code);
  });
});

describe('the extensions that a 3MF file requires', () => {
  const requiring = (prefixes: string) => {
    const attributes = `xmlns:b="http://schemas.microsoft.com/3dmanufacturing/beamlattice/2017/02" requiredextensions="${prefixes}"`;
    return open(packageOf(modelXml(CUBE, '<item objectid="1"/>', { attributes })));
  };
  it('must be known', async () => {
    assert.deepEqual((await requiring(' m  p ')).warnings, []);
    await assertRefused(requiring('m b'), /requires the 3MF extension ".*beamlattice/);
  });
});
