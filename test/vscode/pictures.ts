// Takes the pictures of the manual and the walkthrough: npx mocha test/vscode/pictures.ts
import path from 'node:path';
import { root } from '../../scripts/lib/shell';
import { samplePath } from '../../scripts/sample/write';
import { judgesPython } from '../judges';
import { expectText } from './preview/support';
import { debugFlatten, viewAsMesh } from './python/support';
import { Panel, useVsCode } from './rig';
import { keep } from './steps/support';

describe('pictures', () => {
  const window = useVsCode();
  const panel = new Panel(window);
  const take = async (files: string[], whole = false) => {
    await window.page.mouse.move(0, 0);
    await panel.settled();
    await window.page.waitForTimeout(1000); // Tooltips fade.
    const clip = whole ? undefined : await window.page.locator('iframe.webview.ready:visible').boundingBox();
    for (const file of files)
      await window.page.screenshot({ path: path.join(root, `${file}.jpg`), clip, quality: 88 });
  };

  it('of the sample', async function () {
    this.timeout(600_000);
    await panel.open(window.copyFile(samplePath));
    await take(['media/walkthrough/shaded']);
    const views = {
      Normals: ['docs/screenshots/normals'],
      'Inside/Outside': ['docs/screenshots/inside-outside', 'media/walkthrough/insideOutside'],
      Findings: ['docs/screenshots/findings', 'media/walkthrough/findings'],
      Simplify: ['docs/screenshots/simplify', 'media/walkthrough/simplify'],
      'Make solid': ['docs/screenshots/solid', 'media/walkthrough/solidify'],
    };
    for (const [view, files] of Object.entries(views)) {
      await panel.showView(view);
      if (view === 'Simplify') await panel.check('Error heat map');
      await take(files);
    }
    await keep(panel, 'Solid');
    await panel.showView('Simplify');
    await keep(panel, 'Solid', 'Simplified');
    await panel.showView('Transform');
    await panel.frame.getByRole('combobox', { name: 'Up axis', exact: true }).selectOption('Z');
    await keep(panel, 'Solid', 'Simplified', 'Transformed');
    await panel.showView('Shaded');
    await panel.click('Add Step');
    await take(['docs/screenshots/steps']);
    await window.page.keyboard.press('Escape');
    await window.closeEditors();
  });

  it('of the debugger', async function () {
    await debugFlatten(judgesPython(this), window, [96, 48]);
    await viewAsMesh(window, 'verts');
    await window.pick('verts, faces, weight');
    await panel.expectFigure('Triangles', '9,216');
    await panel.press('ArrowRight', 'ArrowDown');
    await window.palette('Debug: Step Over');
    await expectText(panel.frame.locator('.verdict'), /self-intersections/);
    await take(['docs/screenshots/debugger'], true);
  });
});
