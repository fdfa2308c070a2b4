import assert from 'node:assert/strict';
import manifest from '../../../package.json';
import { definitionOf, STEP_NAMES } from '../../../extension/protocol/steps';
import { expectText, FLAWED, objText } from '../preview/support';
import { describeThoroughly, eventually, Panel, useVsCode } from '../rig';
import { keep, savedAs, withEngineStopped } from './support';

describeThoroughly('setting up a step', () => {
  const window = useVsCode();
  const panel = new Panel(window);
  const textbox = (name: string) => panel.frame.getByRole('textbox', { name, exact: true });
  const button = (name: string) => panel.frame.locator('.result-actions').getByRole('button', { name });
  const listed = () => panel.frame.locator('.menu-title').allInnerTexts();

  before(async function () {
    this.timeout(180_000);
    window.writeFile('setup.obj', objText(FLAWED));
    await panel.open('setup.obj');
  });

  it('starts from a list that is searched by keyboard, beside the tabs that look', async () => {
    const tabs = [
      'Shaded',
      'Normals',
      'Inside/Outside',
      'Findings',
      'Probe',
      'Measure',
      'Compare',
      'Simplify',
    ];
    assert.deepEqual(await panel.frame.locator('[role=tab] .tab-title').allTextContents(), tabs);
    await panel.press('/');
    const titles = STEP_NAMES.map((name) => definitionOf(name).title);
    await eventually(async () => assert.deepEqual(await listed(), [...titles, 'Load Recipe…']));
    await window.page.keyboard.type('smooth away');
    await eventually(async () => assert.deepEqual(await listed(), ['Enhance']));
    await window.page.keyboard.press('Enter');
    await textbox('Boost').waitFor();
  });

  it('keeps the keys 1 to 9 as they were released, and has a command for every step', async () => {
    const views = [
      'Shaded',
      'Normals',
      'Inside/Outside',
      'Findings',
      'Probe',
      'Repair',
      'Simplify',
      'Enhance',
      'Compare',
    ];
    for (const [index, name] of views.entries()) {
      await panel.press(`${index + 1}`);
      await panel.frame.getByRole('tab', { name, selected: true }).waitFor();
    }
    for (const name of STEP_NAMES) {
      const { title } = manifest.contributes.commands.find(({ command }) => command === `meshlens.${name}`);
      await window.palette(`Mesh Lens: ${title}`);
      await panel.frame.getByRole('tab', { name: definitionOf(name).title, selected: true }).waitFor();
    }
  });

  const CHANGES = [
    ['Simplify', 'Triangles', '300'],
    ['Enhance', 'Boost', '2'],
    ['Repair', 'Most edges of a hole to fill', '9'],
    ['Rebuild', 'Resolution', '16'],
  ];
  it('is cancelled by Esc from a number box, and then saves no older result', async function () {
    if (process.platform !== 'linux') this.skip();
    for (const [view, label, text] of CHANGES) {
      await panel.showView(view);
      await withEngineStopped(window, async () => {
        await panel.type(label, text);
        await panel.frame.getByRole('progressbar').waitFor();
        await textbox(label).press('Escape');
        await expectText(panel.notices, /was cancelled/);
      });
      assert.ok((await button('Save').isDisabled()) && (await button('Keep').isDisabled()), view);
      await window.palette('Mesh Lens: Save Result As…');
      await expectText(panel.notices, /Nothing was saved\. There is no result for these settings/);
      await panel.click('Run Again');
      await panel.settled();
    }
  });

  it('takes back "Nothing was saved" after a good save', async () => {
    await panel.showView('Simplify');
    await panel.type('Triangles', '300');
    await button('Save').click();
    assert.equal((await savedAs(window, 'setup.stl')).readUInt32LE(80), 300);
    assert.deepEqual(await panel.notices.allInnerTexts(), []);
    await window.palette('Notifications: Clear All Notifications');
  });

  it('keeps and saves a value that was typed but not entered', async () => {
    await textbox('Triangles').fill('240');
    await button('Save').click();
    assert.equal((await savedAs(window, 'typed.stl')).readUInt32LE(80), 240);
    await window.palette('Notifications: Clear All Notifications');
    await textbox('Triangles').fill('200');
    await keep(panel, 'Simplified');
    await panel.expectFigure('Triangles', '200');
    await panel.showView('Enhance');
    await textbox('Boost').fill('-1');
    await keep(panel, 'Simplified', 'Smoothed');
  });
});
