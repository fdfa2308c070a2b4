import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { cube, sphere } from '../../support/shapes';
import { expectText, objText } from '../preview/support';
import { eventually, Panel, useVsCode } from '../rig';
import { CLI, HOLED, meshlens, recipeMenu, savedAs, withEngineStopped } from './support';

const recipe = (...steps: object[]) => JSON.stringify({ version: 1, steps });

describe('a recipe', () => {
  const window = useVsCode();
  const panel = new Panel(window);
  const box = () => window.page.locator('.quick-input-box input');
  const clear = () => window.palette('Notifications: Clear All Notifications');
  before(() => {
    window.writeFile(
      'small.meshlens.json',
      recipe({ operation: 'repair' }, { operation: 'simplify', triangles: 80 }),
    );
    window.writeFile('typo.meshlens.json', recipe({ operation: 'simplify', triangels: 80 }));
    window.writeFile("Ann's ball.obj", objText(HOLED));
    window.writeFile('kit/holed.obj', objText(HOLED));
    window.writeFile('kit/deep/ball.obj', objText(sphere(3)));
    window.writeFile('kit/empty.obj', '');
    window.writeFile('box.obj', objText(cube()));
  });

  it('is loaded, and a faulty one is refused with its cause', async () => {
    await panel.open("Ann's ball.obj");
    await panel.addStep('Load Recipe…');
    await window.pick('small.meshlens.json');
    await panel.expectSteps('Repaired', 'Simplified');
    await panel.expectFigure('Triangles', '80');

    await window.palette('Mesh Lens: Load Recipe…');
    await window.pick('typo.meshlens.json');
    await expectText(panel.notices, /typo\.meshlens\.json: step 1: there is no option "triangels"/);
    await panel.expectSteps('Repaired', 'Simplified');
  });

  it('is copied as a command line that gives the bytes of Save', async () => {
    await window.page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
    await panel.select('Unit', 'inch');
    await recipeMenu(panel, 'Copy as Command Line');
    await expectText(window.notifications, /Copied/);
    const line = await window.page.evaluate(() => navigator.clipboard.readText());
    assert.match(line, /--assume-unit inch/);
    const script = `meshlens() { "${process.execPath}" "${CLI}" "$@"; }; ${line}`;
    execFileSync('sh', ['-c', script], { cwd: window.workspace, stdio: 'pipe' });
    await panel.click('Save Result As…');
    const saved = await savedAs(window, 'ann.obj');
    assert.ok(saved.equals(readFileSync(window.path("Ann's ball-simplified.obj"))));
    await clear();
  });

  it('is applied to a folder from the Explorer, names what failed, and never writes over an input', async () => {
    await window.explorerMenu('kit', 'Mesh Lens', 'Apply Recipe…');
    await window.pick('small.meshlens.json');
    await eventually(async () => assert.equal(await box().inputValue(), 'kit-small/{path}.obj'));
    await box().fill('kit/{path}.obj');
    await expectText(window.page.locator('.quick-input-message'), /is also an input/);
    await box().fill('kit-small/{path}.stl');
    await expectText(window.page.locator('.quick-input-message'), /each file's name/);
    await box().press('Enter');
    await expectText(window.notifications, /Saved 2 of 3 files\. Failed on kit\/empty\.obj: is empty/);

    meshlens(window, 'run', 'small.meshlens.json', 'kit/holed.obj', '-o', 'holed.stl');
    assert.ok(
      readFileSync(window.path('kit-small/holed.stl')).equals(readFileSync(window.path('holed.stl'))),
    );
    assert.equal(readFileSync(window.path('kit-small/deep/ball.stl')).readUInt32LE(80), 80);
    assert.equal(readFileSync(window.path('kit/holed.obj'), 'utf8'), objText(HOLED));
    await clear();
  });

  it('is applied to a selection, with one progress notification that cancels it', async function () {
    if (process.platform !== 'linux') this.skip();
    const start = async () => {
      await window.explorerMenu(['box.obj', 'ann.obj'], 'Mesh Lens', 'Apply Recipe…');
      await window.pick('small.meshlens.json');
      await eventually(async () => assert.equal(await box().inputValue(), 'small/{path}.obj'));
      await box().press('Enter');
    };
    await withEngineStopped(window, async () => {
      await start();
      await expectText(window.notifications, /^small\.meshlens\.json: 1 of 2, \w+\.obj$/);
      await window.page.locator('.notification-list-item').getByRole('button', { name: 'Cancel' }).click();
    });
    await expectText(window.notifications, /Saved 0 of 2 files\. Cancelled with 2 to go/);
    assert.ok(!existsSync(window.path('small')));
    await clear();

    window.writeFile('small/box.obj', 'mine');
    await start();
    await window.pick('Skip');
    await expectText(window.notifications, /Saved 1 file\./);
    assert.deepEqual(readdirSync(window.path('small')), ['ann.obj', 'box.obj']);
    assert.equal(readFileSync(window.path('small/box.obj'), 'utf8'), 'mine');
    await clear();
  });
});
