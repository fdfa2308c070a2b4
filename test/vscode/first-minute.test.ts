import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import manifest from '../../package.json';
import { casePath } from '../support/files';
import { eventually, Panel, useVsCode } from './rig';

const [walkthrough] = manifest.contributes.walkthroughs;
const tabs = {
  shaded: 'Shaded',
  findings: 'Findings',
  insideOutside: 'Inside/Outside',
  solidify: 'Make solid',
  simplify: 'Simplify',
};

describe('the first minute', () => {
  const window = useVsCode();
  const panel = new Panel(window);

  it('walks through the views of the sample', async () => {
    const { page } = window;
    await window.palette('Welcome: Open Walkthrough...');
    await window.pick(walkthrough.title);
    for (const [index, [id, tab]] of Object.entries(tabs).entries()) {
      const step = page.locator(`.getting-started-step[data-step-id$="#${id}"]`);
      if ((await step.getAttribute('aria-expanded')) !== 'true') await step.locator('.step-title').click();
      const picture = page.locator(`.getting-started-media img[srcset*="${id}.jpg"]`);
      await eventually(async () => assert.ok(await picture.evaluate((image) => image.naturalWidth > 0)));
      await step.locator('.monaco-button').click();
      await panel.frame.getByRole('tab', { name: tab, exact: true, selected: true }).waitFor();
      await panel.expectFigure('File', 'sample.ply');
      await step.locator('.complete').waitFor();
      assert.equal(await page.locator('.getting-started-step .complete').count(), index + 1);
      await panel.settled();
      assert.deepEqual(await panel.frame.getByRole('alert').allInnerTexts(), []);
    }
    await panel.expectFigure('After', /25%/);
  });

  it('opens the manual, whose links and pictures need no network', async () => {
    await window.closeEditors();
    await window.palette('Mesh Lens: Open Manual');
    await window.panel.getByRole('link', { name: 'Steps and recipes' }).click();
    const picture = window.panel.getByRole('img', { name: /^Three kept steps/ });
    await eventually(async () => assert.ok(await picture.evaluate((image) => image.naturalWidth > 0)));
  });

  it("has meshlens in the terminal, run by VS Code's own Node", async () => {
    window.copyFile(casePath('open-box.obj'));
    // Without Node on the PATH, and with an exit code to pass on.
    window.writeFile(
      'check.sh',
      `mkdir tools && ln -s "$(command -v dirname)" tools/ || exit
      PATH=$PWD/tools:$(dirname "$(command -v meshlens)") meshlens inspect open-box.obj --json --fail-on holes >out.txt
      echo $? >>out.txt && rm -r tools && mv out.txt done.txt`,
    );
    await window.palette('Terminal: Create New Terminal');
    const terminal = window.page.locator('.terminal.xterm');
    await terminal.click();
    await window.page.keyboard.type('sh check.sh; exit\n');
    await eventually(async () => assert.ok(existsSync(window.path('done.txt'))));
    const [result, status] = readFileSync(window.path('done.txt'), 'utf8').split('\n');
    assert.equal(status, '1');
    assert.equal(JSON.parse(result).holes, 1);
    await terminal.waitFor({ state: 'hidden' });
  });
});
