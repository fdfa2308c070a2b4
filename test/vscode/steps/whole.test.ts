import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { errorsIn, jsonOf } from '../../io/gltf/consumers';
import { casePath } from '../../support/files';
import { expectText } from '../preview/support';
import { Panel, useVsCode } from '../rig';
import { keep, savedAs } from './support';

describe('a glTF file in the panel', () => {
  const window = useVsCode();
  const panel = new Panel(window);

  it('comes back whole from kept steps, and a step that flattens it says what goes', async () => {
    const source = casePath('faults/glass-door.glb');
    window.writeFile('door.glb', readFileSync(source));
    await panel.open('door.glb', 'Simplify');
    await panel.type('Triangles', '400');
    await keep(panel, 'Simplified');
    await panel.showView('Enhance');
    await panel.check('Displacement map');
    await panel.settled();
    await window.screenshot('door-enhanced');
    await keep(panel, 'Simplified', 'Enhanced');

    await panel.click('Save Result As…');
    await savedAs(window, 'small.glb');
    const [before, after] = [jsonOf(source), jsonOf(window.path('small.glb'))];
    for (const kind of ['asset', 'nodes', 'materials']) assert.deepEqual(after[kind], before[kind]);
    assert.ok(after.accessors[after.meshes[0].primitives[0].indices].count <= 3 * 200);
    assert.deepEqual(await errorsIn(window.path('small.glb')), []);

    await panel.showView('Make solid');
    await expectText(panel.frame.locator('body'), /loses the file's node tree, pivots, instancing/);
    await window.screenshot('door-flattened');
  });
});
