import assert from 'node:assert/strict';
import { closeSync, openSync, renameSync, rmSync, symlinkSync, writeSync } from 'node:fs';
import { PNG } from 'pngjs';
import { sphere } from '../../support/shapes';
import { describeThoroughly, eventually, Panel, useVsCode } from '../rig';
import { assertShare, expectText, isGreen, isRed, objText } from './support';

const ball = (levels: number) => objText(sphere(levels));

describeThoroughly('a picture of a file that has changed', () => {
  const window = useVsCode();
  const panel = new Panel(window);
  const bar = () => panel.frame.locator('.verdict-bar');
  const expectOutdated = async () => {
    await expectText(bar(), /Outdated/);
    assert.equal(await bar().locator('.codicon-pass').count(), 0);
  };
  const expectCurrent = async (triangles: string) => {
    await panel.expectFigure('Triangles', triangles);
    await bar().locator('.codicon-pass').waitFor();
  };
  const link = (target: string, name: string) => {
    rmSync(window.path(name), { force: true });
    symlinkSync(target, window.path(name));
  };
  afterEach(() => window.closeEditors());

  it('is marked while the folder is gone, and follows it when remade, swapped or reached by a link', async () => {
    window.writeFile('output/result.obj', ball(3));
    await (await window.explorerItem('output')).click();
    await panel.open('result.obj');
    await expectCurrent('512');
    rmSync(window.path('output'), { recursive: true });
    await expectOutdated();
    await window.screenshotThemes('outdated');
    await panel.click('Dismiss');
    await expectOutdated();
    window.writeFile('output/result.obj', ball(2));
    await expectCurrent('128');

    window.writeFile('.next/result.obj', ball(1));
    renameSync(window.path('output'), window.path('.old'));
    renameSync(window.path('.next'), window.path('output'));
    await expectCurrent('32');

    link('../.old/result.obj', 'output/result.obj');
    await expectCurrent('128');
    window.writeFile('.old/result.obj', ball(3));
    await expectCurrent('512');
    rmSync(window.path('output'), { recursive: true });
  });

  it('follows a texture with another stem in another folder', async () => {
    const paint = (...colour: number[]) => {
      const image = new PNG({ width: 1, height: 1 });
      image.data.set([...colour, 255]);
      window.writeFile('.maps/skin.png', PNG.sync.write(image));
    };
    window.writeFile('looks.mtl', 'newmtl skin\nKd 1 1 1\nmap_Kd .maps/skin.png\n');
    window.writeFile(
      'card.obj',
      'mtllib looks.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl skin\nf 1/1 2/1 3/1\n',
    );
    await panel.open('card.obj');
    await expectText(panel.notices, /skin\.png" was not found/);
    paint(255, 0, 0);
    await eventually(async () => assertShare(await panel.picture(), isRed, 0.05));
    paint(0, 255, 0);
    await eventually(async () => assertShare(await panel.picture(), isGreen, 0.05));
  });

  it('waits for a writer that pauses at the end of a line, and not for a last line end', async function () {
    if (process.platform !== 'linux') this.skip();
    window.writeFile('slow.obj', ball(2));
    await panel.open('slow.obj');
    const text = ball(3);
    const pause = text.lastIndexOf('f ');
    const descriptor = openSync(window.path('slow.obj'), 'w');
    try {
      writeSync(descriptor, text.slice(0, pause));
      await expectText(panel.notices, /a program still has it open/);
      await expectOutdated();
      assert.equal(await panel.figure('Triangles'), '128');
      await panel.click('Show Anyway');
      await expectText(bar(), /Still being written/);
      writeSync(descriptor, text.slice(pause).trimEnd());
      await panel.expectFigure('Triangles', '512');
    } finally {
      closeSync(descriptor);
    }
    await expectCurrent('512');
    assert.equal(await panel.notices.count(), 0);
  });

  it('follows the compared file behind a link, and shows no figures while that is gone', async () => {
    window.writeFile('.target/b.obj', ball(1));
    window.writeFile('ours.obj', ball(1));
    link('.target/b.obj', 'theirs.obj');
    await window.explorerMenu(['ours.obj', 'theirs.obj'], 'Mesh Lens', 'Compare…');
    await eventually(async () => assert.ok((await panel.number('Largest (Hausdorff)')) < 1e-5));
    rmSync(window.path('.target'), { recursive: true });
    await expectText(panel.frame.getByRole('alert'), /theirs\.obj: does not exist/);
    assert.equal(await panel.frame.locator('[data-figure="Largest (Hausdorff)"]').count(), 0);
    window.writeFile('.target/b.obj', ball(3));
    await eventually(async () => assert.ok((await panel.number('Largest (Hausdorff)')) > 0.05));
  });
});
