import assert from 'node:assert/strict';

import { formatOfName, usualOutput } from '../../../extension/protocol/formats';
import { caseBytes } from './support';
import { assertClose } from '../../support/vectors';
import { Shell } from '../../cli/support';

describe('the command line, on formats that it only reads', () => {
  const shell = new Shell();
  before(() => {
    shell.write('rod.step', caseBytes('cad/rod.step'));
    shell.write('scene.fbx', caseBytes('blender/scene.fbx'));
    shell.write('cut.fbx', caseBytes('blender/scene.fbx').subarray(0, 9000));
  });

  it('converts a folder past a bad file, to the given tolerance', () => {
    const { status, stderr } = shell.run('convert . -o out/{name}.3mf --tessellation 0.001mm');
    assert.equal(status, 2);
    assert.match(stderr, /cut\.fbx: ends at byte 9000/);
    const { volume, unit, sound } = shell.json('inspect out/rod.3mf');
    assert.deepEqual([unit, sound], ['millimeter', true]);
    assertClose(volume, 3000 * Math.PI, 1);
    assert.equal(shell.json('inspect out/scene.3mf').unit, 'centimeter');
  });

  it('says which formats it can write instead', () =>
    shell.refuses('repair rod.step -o mended.step', /STEP is only read.*\.3mf/));

  it('refuses a tolerance of nothing', () =>
    shell.refuses('inspect rod.step --tessellation 0', /--tessellation/));

  it('offers the format that keeps most', () => {
    const offered = ['a.STP', 'a.fbx', 'a.usdz', 'a.msh', 'a.laz', 'a.obj', 'a'].map((name) =>
      usualOutput(formatOfName(name)),
    );
    assert.deepEqual(offered, ['3mf', 'glb', 'glb', 'vtp', 'ply', 'obj', 'ply']);
  });
});
