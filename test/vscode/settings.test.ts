import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { cube, objText } from '../support/shapes';
import { expectText } from './preview/support';
import { describeThoroughly, Panel, useVsCode } from './rig';

describeThoroughly('a setting that stops the engine', () => {
  const window = useVsCode();
  const panel = new Panel(window);
  const configure = (settings: object) => window.writeFile('.vscode/settings.json', JSON.stringify(settings));
  const expectSetting = async (key: string) => {
    await window.page.locator(`.settings-editor [data-key="meshlens.${key}"]`).waitFor();
    await window.page.keyboard.press('Escape'); // Newer versions show the settings in a dialog.
  };
  afterEach(async () => {
    configure({});
    await window.closeEditors();
  });

  it('is named by the panel, Show Devices and the report, which go on once it is changed', async function () {
    if (spawnSync(process.execPath, ['dist/cli.js', 'devices', '--backend', 'cuda']).status === 0)
      this.skip();
    window.writeFile('stopped.obj', objText(cube()));
    window.writeFile('stopped-too.obj', objText(cube()));
    await panel.open('stopped.obj');
    configure({ 'meshlens.backend': 'cuda' });
    await window.statusBar.locator('[id$="meshlens.backend"] .codicon-warning').waitFor();
    await window.closeEditors();

    await window.explorerMenu('stopped.obj', 'Mesh Lens', 'Open Preview');
    await expectText(panel.frame.getByRole('alert'), /A setting keeps[^]*the setting meshlens\.backend/);
    await window.palette('Mesh Lens: Show Devices');
    const list = window.page.locator('.quick-input-list');
    await expectText(list, /Nothing can run[^]*meshlens\.backend/);
    assert.doesNotMatch(await list.innerText(), /in use/);
    await window.screenshot('stopped-by-setting');
    await window.page.keyboard.press('Escape');
    configure({ 'meshlens.memoryLimit': '2 spoons' });
    await expectText(panel.frame.getByRole('alert'), /meshlens\.memoryLimit is "2 spoons"/);
    configure({ 'meshlens.memoryLimit': '2gb' });
    await panel.expectFigure('Triangles', '12');
    await window.closeEditors();

    configure({ 'meshlens.backend': 'cuda' });
    await window.explorerMenu(['stopped.obj', 'stopped-too.obj'], 'Mesh Lens', 'Inspect');
    await panel.click('Check again');
    await expectText(panel.frame.getByRole('alert'), /the setting meshlens\.backend/);
    await window.screenshot('report-stopped-by-setting');
    configure({});
    await expectText(panel.frame.getByRole('list', { name: 'Summary' }), /2 sound/);
  });

  it('is on the tab that Show Devices opens, also in a remote window', async () => {
    await window.palette('Mesh Lens: Show Devices');
    await window.page.getByText('Change the back end, device or memory limit').click();
    await expectSetting('backend');
  });
});
