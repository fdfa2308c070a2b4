import assert from 'node:assert/strict';
import { paintedBalls } from '../io/3mf/projects';
import { type Colour, eventually, useVsCode } from './rig';
import { Panel } from './rig/panel';

const isRed = ([r, g, b]: Colour) => r > g + 35 && r > b + 35;

describe("a slicer's project in VS Code", () => {
  const window = useVsCode();
  const panel = new Panel(window);
  after(() => window.closeEditors());

  it('shows helper parts beside the figures, and notes the objects that overlap', async function () {
    this.timeout(180_000);
    window.writeFile('project.3mf', paintedBalls());
    await panel.open('project.3mf');
    await panel.expectFigure('Size', /^26 × 20 × 20/);
    assert.match(
      await panel.frame.locator('.helper-parts').innerText(),
      /bore\s+negative part\s+dense\s+modifier/,
    );
    await eventually(async () =>
      assert.ok((await panel.picture()).share(isRed) > 0.01, 'the support blocker shows'),
    );
    await window.screenshotThemes('helper-parts');
    await panel.check('Show helper parts', false);
    await eventually(async () => assert.ok((await panel.picture()).share(isRed) < 0.003));
    await panel.check('Show helper parts');

    await panel.showView('Findings');
    assert.match(
      await panel.frame.locator('.verdict').innerText(),
      /^Watertight, 2 parts, 2 overlapping objects/,
    );
    await panel.frame.getByRole('button', { name: /^Overlapping objects/ }).click();
    await eventually(async () =>
      assert.match(await panel.frame.locator('.kind-details').innerText(), /no defect[^]*triangles/),
    );
    await window.screenshotThemes('overlapping-objects');
  });
});
