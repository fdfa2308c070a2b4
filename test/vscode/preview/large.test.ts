import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { sphere } from '../../support/shapes';
import { describeThoroughly, eventually, Panel, useVsCode } from '../rig';
import { watchTraffic } from '../rig/traffic';
import { assertShare, expectPicture, expectText, isMesh, plyText } from './support';

describeThoroughly('a mesh above the display budget', () => {
  const window = useVsCode();
  const panel = new Panel(window);
  const badge = () => panel.frame.locator('.stand-in');
  const zoomIn = async () => {
    await panel.pointAt([0.5, 0.5]);
    for (let turn = 0; turn < 4; turn++) await window.page.mouse.wheel(0, -300);
  };

  before(() => {
    window.writeFile('.vscode/settings.json', '{ "meshlens.displayTriangles": 3000 }');
    window.writeFile('ball.ply', plyText(sphere(6)));
    window.writeFile('cloud.ply', plyText({ ...sphere(6), faces: [] }));
  });
  after(() => rmSync(window.path('.vscode'), { recursive: true }));

  it('is drawn as a stand-in, and in full where the user zooms in', async () => {
    // VS Code may take a moment to notice the setting.
    await eventually(async () => {
      await window.closeEditors();
      await panel.open('ball.ply');
      assert.match(await badge().innerText({ timeout: 1000 }), /Stand-in\s+[12],\d{3} of 32,768 triangles/);
    }, 120_000);
    assert.equal(await panel.figure('Triangles'), '32,768');
    const whole = await panel.picture();
    assertShare(whole, isMesh, 0.35, 0.5);

    await zoomIn();
    await expectText(badge(), /Full detail here/);
    assertShare(await panel.picture(), isMesh, 0.99);
    await panel.press('f');
    await expectText(badge(), /^Stand-in/);
    await expectPicture(panel, whole);
  });

  it('sends under 100 KB an update while its section is dragged, and refines on release', async () => {
    await panel.showView('Inside/Outside');
    const fine = await panel.number('Samples');
    const traffic = await watchTraffic(panel);
    await panel.frame.locator('.handle.prominent').hover();
    await window.page.mouse.down();
    for (const x of [0.8, 0.75, 0.7]) {
      await panel.pointAt([x, 0.15]);
      await eventually(async () => assert.ok((await traffic()).length > 0));
    }
    await eventually(async () => assert.ok((await panel.number('Samples')) < fine / 3));
    assert.ok(Math.max(...(await traffic())) < 100_000);
    await window.page.mouse.up();
    await eventually(async () => assert.equal(await panel.number('Samples'), fine));
  });

  it('is thinned, where it is a point cloud; and the hidden panel gives its graphics memory back', async () => {
    const section = await panel.picture();
    const canvas = await panel.canvas.locator('canvas').elementHandle();
    await panel.open('cloud.ply');
    await expectText(badge(), /Stand-in\s+3,000 of 16,386 points/);
    await zoomIn();
    await expectText(badge(), /Full detail here/);

    await eventually(async () =>
      assert.ok(
        await canvas.evaluate((element: HTMLCanvasElement) => element.getContext('webgl2').isContextLost()),
      ),
    );
    await panel.open('ball.ply');
    await expectPicture(panel, section);
  });
});
