import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { cube, merge, type Shape } from '../../support/shapes';
import { assertShare, expectText, isPurple, objText } from '../preview/support';
import { Panel, useVsCode } from '../rig';
import { keep, meshlens, recipeMenu, savedAs } from './support';

const SHEET: Shape = {
  points: [
    [5, 0, 0],
    [7, 0, 0],
    [7, 2, 0],
    [5, 2, 0],
  ],
  faces: [
    [0, 1, 2],
    [0, 2, 3],
  ],
};

describe('making a solid in the panel', () => {
  const window = useVsCode();
  const panel = new Panel(window);
  const result = () => panel.frame.getByRole('region', { name: 'Result' });
  const verdict = () => panel.frame.locator('.verdict');

  it('is pointed to by Repair, which says how far it moved the surface, where crossings remain', async () => {
    window.writeFile(
      'crossed.obj',
      objText(merge(cube([0, 0, 0], 2), cube([1, 1, 1], 2), cube([0.2, 0.2, 0.2], 0.3), SHEET)),
    );
    await panel.open('crossed.obj', 'Repair');
    await panel.select('Fill', 'Flat');
    await panel.expectFigure('Deviation', /^[\d.]+/);
    await expectText(result(), /faces that still cross[^]*For what is left/);
    await result().getByRole('button', { name: 'Make solid' }).click();
    await panel.frame.getByRole('tab', { name: 'Make solid', selected: true }).waitFor();
  });

  it('is first in the list and offered on an unsound verdict, and shows what it changed', async () => {
    await panel.showView('Shaded');
    await panel.click('Add Step');
    await expectText(
      panel.frame.getByRole('option', { selected: true }).locator('.menu-title'),
      /^Make solid$/,
    );
    await window.page.keyboard.press('Escape');
    await panel.frame.locator('.verdict-bar').getByRole('button', { name: 'Make solid' }).click();
    await panel.type('Thickness', '0.25');
    await expectText(result(), /Watertight, 2 parts, volume 16\b[^]*Thickened 1 sheet to 0\.25/);
    await expectText(panel.legend, /cut\s+added[^]*removed/);
    assertShare(await panel.picture(), isPurple, 0.002);
    assert.equal(await panel.figure('Size before'), '7 × 3 × 3');
    assert.match(await panel.figure('Size after'), /^7 × 3 × 3\.\d+$/);
    assert.ok((await panel.number('Deviation')) <= 0.25);
    await keep(panel, 'Solid');
    await expectText(verdict(), /^Watertight/);
  });

  it('takes one selected file from another, follows that file, and names it relative to the recipe', async () => {
    window.writeFile('block.obj', objText(cube([0, 0, 0], 2)));
    window.writeFile('cutter.obj', objText(cube([1, 1, 1], 2)));
    await window.explorerMenu(['block.obj', 'cutter.obj'], 'Mesh Lens', 'Boolean');
    await expectText(result(), /Watertight, one part, volume 15\b/);
    await expectText(panel.legend, /second mesh/);
    await panel.choose('Difference');
    await keep(panel, 'Difference');
    await expectText(verdict(), /volume 7$/);
    window.writeFile('cutter.obj', objText(cube([1, 1, -1], 4)));
    await expectText(verdict(), /volume 6$/);

    window.writeFile('recipes/.keep', '');
    await recipeMenu(panel, 'Save Recipe…');
    const { steps } = JSON.parse(`${await savedAs(window, 'recipes/notch.meshlens.json')}`);
    assert.deepEqual(steps, [{ operation: 'boolean', other: '../cutter.obj', kind: 'difference' }]);
    await panel.click('Save Result As…');
    const saved = await savedAs(window, 'notched.stl');
    meshlens(window, 'run', 'recipes/notch.meshlens.json', 'block.obj', '-o', 'notched-again.stl');
    assert.ok(saved.equals(readFileSync(window.path('notched-again.stl'))));
    await window.palette('Notifications: Clear All Notifications');
  });

  it('asks for the second file where none was selected', async () => {
    await panel.open('cutter.obj');
    await panel.showView('Boolean');
    await expectText(result(), /Choose the second mesh/);
    await panel.click('Choose…');
    await window.chooseFile('block.obj');
    await panel.choose('Intersection');
    await expectText(result(), /volume 2\b/);
  });

  it('states what a rebuild will cost', async () => {
    await panel.showView('Rebuild');
    await panel.type('Resolution', '512');
    await expectText(
      panel.frame.getByRole('region', { name: 'Rebuild' }),
      /Takes about \d(\.\d+)? GB of memory/,
    );
    await window.closeEditors();
  });

  it('warns that signed distances reach buried faces, and measures to the solid instead', async () => {
    window.writeFile('nested.obj', objText(merge(cube([0, 0, 0], 4), cube([1, 1, 1], 2))));
    await panel.open('nested.obj', 'Show Inside/Outside');
    await panel.select('Colour', 'Signed distance');
    await expectText(panel.frame.locator('body'), /buried/);
    await expectText(panel.legend, /Signed distance\s+−(0\.9|1)/);
    await panel.check('Measure to the solid');
    await expectText(panel.legend, /Signed distance\s+−(1\.9|2)/);
  });
});
