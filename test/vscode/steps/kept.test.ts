import assert from 'node:assert/strict';
import { mkdirSync, readFileSync, renameSync } from 'node:fs';
import released from '../../cases/view-state-0.1.0.json';
import { expectText, FLAWED, objText } from '../preview/support';
import { eventually, Panel, useVsCode } from '../rig';
import { HOLED, keep, meshlens, recipeMenu, savedAs, withEngineStopped } from './support';

describe('kept steps', () => {
  const window = useVsCode();
  const panel = new Panel(window);
  const THREE = ['Repaired', 'Simplified', 'Smoothed'];
  const verdict = () => panel.frame.locator('.verdict');

  it('survive an edit, closing and a rename, and as a recipe give the same bytes', async () => {
    window.writeFile('ball.obj', objText(HOLED));
    await panel.open('ball.obj', 'Repair');
    await keep(panel, 'Repaired');
    await panel.showView('Simplify');
    await panel.type('Triangles', '400');
    await keep(panel, 'Repaired', 'Simplified');
    await panel.showView('Enhance');
    await panel.type('Boost', '-0.5');
    await keep(panel, ...THREE);
    await expectText(verdict(), /^Watertight/);

    await panel.click('Edit step 1');
    await panel.check('Fill holes', false);
    await keep(panel, ...THREE);
    await expectText(verdict(), /^1 hole/);
    const triangles = await panel.figure('Triangles');
    assert.match(triangles, /^(400|399)$/);

    await window.closeEditors();
    await window.explorerMenu('ball.obj', 'Rename...');
    await window.page.locator('.explorer-folders-view input').fill('globe.obj');
    await window.page.keyboard.press('Enter');
    await panel.open('globe.obj');
    await panel.expectSteps(...THREE);
    await panel.expectFigure('Triangles', triangles);

    await recipeMenu(panel, 'Save Recipe…');
    assert.deepEqual(JSON.parse(`${await savedAs(window, 'globe.meshlens.json')}`), {
      version: 1,
      steps: [
        { operation: 'repair', skip: ['fillHoles'] },
        { operation: 'simplify', triangles: 400 },
        { operation: 'enhance', boost: -0.5 },
      ],
    });
    await panel.click('Save Result As…');
    const saved = await savedAs(window, 'by-panel.ply');
    meshlens(window, 'run', 'globe.meshlens.json', 'globe.obj', '-o', 'by-command.ply');
    assert.ok(saved.equals(readFileSync(window.path('by-command.ply'))), 'the bytes differ');
    await window.palette('Notifications: Clear All Notifications');
  });

  it('are removed, inserted, undone and redone, and the later ones run again', async () => {
    // The edit was made before the tab was closed.
    await panel.click('Undo');
    await expectText(verdict(), /^Watertight/);
    await panel.click('Remove step 2');
    await panel.expectSteps('Repaired', 'Smoothed');
    assert.ok((await panel.number('Triangles')) > 1900);

    await panel.press('Backspace');
    await panel.showView('Simplify');
    await panel.type('Triangles', '100');
    await keep(panel, ...THREE);
    await panel.expectFigure('Triangles', '100');
    await panel.press('ControlOrMeta+z', 'ControlOrMeta+z');
    await panel.expectFigure('Triangles', '400');
    await panel.press('ControlOrMeta+Shift+z');
    await panel.click('Redo');
    await panel.expectFigure('Triangles', '100');

    await panel.click('Edit step 2');
    await panel.type('Triangles', '50');
    await panel.click('Discard Changes');
    await panel.expectFigure('Triangles', '100');
  });

  it('offer to resume a replay that was cancelled, and save no half of it', async function () {
    if (process.platform !== 'linux') this.skip();
    await panel.settled();
    await withEngineStopped(window, async () => {
      await panel.click('Remove step 1');
      await panel.click('Cancel');
      await expectText(panel.notices, /Step 1, Simplify, was cancelled/);
    });
    await panel.click('Save Result As…');
    await expectText(panel.notices, /Nothing was saved\. Not all of the steps have run/);
    await panel.click('Resume');
    await panel.expectSteps('Simplified', 'Smoothed');
    await panel.expectFigure('Triangles', /^(100|99)$/);
  });

  it('outlast a replaced preview tab, and a move outside VS Code', async () => {
    await window.closeEditors();
    window.writeFile('glance.obj', objText(FLAWED));
    await (await window.explorerItem('glance.obj')).click();
    await panel.showView('Simplify');
    await keep(panel, 'Simplified');
    await (await window.explorerItem('by-panel.ply')).click();
    await panel.expectFigure('File', 'by-panel.ply');
    assert.equal(await window.page.locator('.tabs-container .tab').count(), 1);

    mkdirSync(window.path('moved'));
    renameSync(window.path('glance.obj'), window.path('moved/glimpse.obj'));
    await (await window.explorerItem('moved')).click();
    await panel.open('glimpse.obj');
    await panel.expectSteps('Simplified');
    await panel.expectFigure('Triangles', '1,030');
  });

  it("outlast the browser's own refresh just after Keep", async function () {
    this.timeout(300_000);
    await panel.showView('Enhance');
    await keep(panel, 'Simplified', 'Enhanced');
    await window.page.reload();
    await window.ready();
    await window.palette('View: Close All Editors');
    await window.palette('File: Open File...');
    await window.chooseFile('moved/glimpse.obj');
    await panel.expectSteps('Simplified', 'Enhanced');
  });

  describe('in view state of another version', () => {
    it('come over whole from the first release', async () => {
      await window.closeEditors();
      window.writeFile('released.obj', objText(FLAWED));
      await panel.open('released.obj');
      await panel.restartFrom(released);
      const steps = ['Repaired', 'Rebuilt', 'Simplified', 'Smoothed', 'Simplified'];
      await panel.expectSteps(...steps);
      await expectText(panel.frame.locator('[aria-current=step]'), /^Smoothed/);
      await panel.expectFigure('Triangles', '600');
      await panel.expectFigure('Size', /^2\.\d+ × 2\.\d+ × 2\.\d+ in$/);
      await panel.expectFigure('Arrows drawn', '100');
      await panel.frame.getByRole('button', { name: 'Wireframe', pressed: true }).waitFor();

      await window.closeEditors();
      await panel.open('released.obj');
      await panel.expectSteps(...steps);
      await panel.expectFigure('Size', / in$/);
    });

    it('are mentioned when a newer version stored it, which stays as it was', async () => {
      await panel.restartFrom({ version: 99, values: { view: 'normals' } });
      await expectText(panel.notices, /A newer version of Mesh Lens stored/);
      await panel.press('w');
      await panel.click('Dismiss');
      await eventually(async () => assert.equal(await panel.notices.count(), 0));
      await window.page.waitForTimeout(500);
      await window.palette('Developer: Reload Webviews');
      await expectText(panel.notices, /A newer version of Mesh Lens stored/);
    });
  });
});
