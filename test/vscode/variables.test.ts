import assert from 'node:assert/strict';
import { judgesPython } from '../judges';
import { expectText } from './preview/support';
import { debugFlatten, variableRow, viewAsMesh } from './python/support';
import { eventually, Panel, useVsCode } from './rig';

describe('a Python variable', () => {
  const window = useVsCode();
  const panel = new Panel(window);
  const verdict = () => panel.frame.locator('.verdict');
  afterEach(async () => {
    const stop = window.page.locator('.debug-toolbar .codicon-debug-stop:visible');
    if ((await stop.count()) > 0) await stop.click();
    await window.closeEditors();
    await window.palette('File: Focus on Files Explorer');
  });

  it('is followed as the user steps through it in debugpy, with the camera kept', async function () {
    await debugFlatten(judgesPython(this), window, [96, 48]);
    await viewAsMesh(window, 'verts');
    await window.pick('verts, faces, weight');
    await panel.expectFigure('Variable', 'verts, faces, weight');
    await panel.expectFigure('Triangles', '9,216');
    await expectText(verdict(), /Watertight/);
    await expectText(panel.legend, /weight/);
    const framed = await panel.picture();
    await panel.press('ArrowRight', 'ArrowDown');
    const turned = await panel.picture();

    await window.palette('Debug: Step Over');
    await expectText(verdict(), /self-intersections/);
    const crossed = await panel.picture();
    assert.ok(crossed.difference(turned) > 0.02, 'the picture is the same');
    await window.screenshotThemes('debugger');

    // Two faces less make nearly the same picture, unless the camera has gone back.
    await window.palette('Debug: Step Over');
    await panel.expectFigure('Triangles', '9,214');
    await expectText(verdict(), /1 hole/);
    assert.ok((await panel.picture()).difference(crossed) < turned.difference(framed) / 10);

    // In the caller there is no such variable, and the picture must not pass for it.
    await window.page.locator('.debug-call-stack').getByText('<module>').click();
    await expectText(panel.notices, /last version.*NameError: name 'verts' is not defined/);
    await window.page.locator('.debug-call-stack').getByText('flatten', { exact: true }).click();
    await variableRow(window, 'verts').waitFor();
    await eventually(async () => assert.equal(await panel.notices.count(), 0));
  });

  it('is followed as the cells of a notebook run, in a stand-in for its kernel', async function () {
    const sources = ['import numpy as np\npoints = np.eye(3)', 'points = np.vstack([points, 2 * points])'];
    const cells = sources.map((source) => ({ cell_type: 'code', source, metadata: {}, outputs: [] }));
    const metadata = { language_info: { name: 'python' }, python: judgesPython(this) };
    window.writeFile('cloud.ipynb', JSON.stringify({ cells, metadata, nbformat: 4, nbformat_minor: 2 }));
    await (await window.explorerItem('cloud.ipynb')).dblclick();
    await window.page.getByText('np.vstack').waitFor();
    await window.palette('Mesh Lens: View as Mesh');
    await window.page.getByPlaceholder('vertices, faces, values').fill('points');
    await window.page.keyboard.press('Enter');
    await expectText(panel.frame.locator('.failure'), /variable could not be read.*NameError/s);
    await window.screenshotThemes('notebook-failure');

    await window.page.getByRole('button', { name: 'Run All' }).click();
    await panel.expectFigure('Points', '6');
    await window.palette('File: Save All Files');
  });
});
