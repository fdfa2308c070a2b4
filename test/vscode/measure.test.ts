import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { PNG } from 'pngjs';
import { FILL } from '../../extension/protocol/viewpoint';
import { on } from '../support/engine';
import { modelPath } from '../support/files';
import { cube, merge, moved, objText, reversed } from '../support/shapes';
import { expectText } from './preview/support';
import { eventually, Panel, useVsCode } from './rig';

describe('measuring and rendering in VS Code', () => {
  const window = useVsCode();
  const panel = new Panel(window);
  const keepPictures = async (name: string) => {
    if (!process.env.MESHLENS_SCREENSHOTS) return;
    for (const theme of ['light', 'dark'] as const) {
      await window.setTheme(theme);
      await panel.settled();
      await window.screenshot(`measure-${name}-${theme}`);
    }
  };
  afterEach(() => window.closeEditors());

  it('checks a print in one list, flies to its thin wall, and weighs it', async () => {
    const cavity = moved(reversed(cube()), ([x, y, z]) => [10 + 10 * x, 10 + 10 * y, 0.5 + 10 * z]);
    window.writeFile('block.obj', objText(merge(cube([0, 0, 0], 50), cavity)));
    await panel.open('block.obj', 'Print Check and Mass');
    const checks = panel.frame.locator('.checks');
    await expectText(checks, /Solid[^]*Fits the bed\s+50 × 50 × 50 mm[^]*Too thin in 1 place[^]*#1\s+0.5 mm/);
    await panel.expectFigure('Mass', '153.8 g');

    const isWarm = ([red, , blue]) => red > blue + 60;
    assert.equal((await panel.picture()).share(isWarm), 0, 'the thin wall is at the back');
    await checks.getByRole('button', { name: /^#1/ }).click();
    await eventually(async () => assert.ok((await panel.picture()).share(isWarm) > 0.02));
    const histogram = await panel.legend.getByRole('img').getAttribute('aria-label');
    assert.match(histogram, /commonest is 0.(475|5) mm to 0.(5|525) mm: 1.3% of the surface/);
    await keepPictures('thin');

    await panel.type('Bed', '100 x 100 x 40');
    await panel.type('Least wall', '0.5');
    await expectText(checks, /Too large for the bed[^]*at 80% of its size[^]*No thin walls/);
  });

  it('renders what the panel shows, in silhouette and colours', async function () {
    const { run, open } = on('cpu');
    const file = modelPath(this, 'CesiumMilkTruck.glb');
    window.copyFile(file);
    const mesh = await open(file);
    await panel.open('CesiumMilkTruck.glb');
    await panel.press('g');

    for (const view of ['shaded', 'thickness'] as const) {
      if (view === 'thickness') {
        await panel.showView('Probe');
        await panel.select('Colour', 'Wall thickness');
        await panel.settled();
      }
      await panel.click('Save Screenshot…');
      await window.chooseFile(`${view}.png`);
      const saved = await eventually(() => PNG.sync.read(readFileSync(window.path(`${view}.png`))));
      const [width, height] = [saved.width, saved.height];
      const { png } = await run('render', {
        mesh,
        view,
        size: `${width}x${height}`,
        background: 'transparent',
        legend: false,
        fill: FILL.usual,
      });
      const rendered = PNG.sync.read(Buffer.from(png));

      const [stage, legend] = [
        await panel.canvas.boundingBox(),
        view === 'shaded' ? null : await panel.legend.boundingBox(),
      ];
      const background = saved.data.subarray(0, 3);
      let [both, either, error, close] = [0, 0, 0, 0];
      for (let i = 0; i < width * height; i++) {
        const [x, y] = [stage.x + (i % width), stage.y + i / width];
        if (legend && x < legend.x + legend.width + 2 && y > legend.y - 2) continue;
        const [theirs, ours] = [saved, rendered].map(({ data }) => data.subarray(4 * i, 4 * i + 4));
        const [inPanel, inPicture] = [background.some((level, k) => level !== theirs[k]), ours[3] > 0];
        either += Number(inPanel || inPicture);
        if (!inPanel || !inPicture) continue;
        const difference = Math.max(
          ...background.map((level, k) => Math.abs(level + ((ours[k] - level) * ours[3]) / 255 - theirs[k])),
        );
        [both, error, close] = [both + 1, error + difference, close + Number(difference <= 8)];
      }
      const figures = `${view}: silhouettes share ${both / either}, colours differ by ${error / both}, ${close / both} within 8`;
      if (process.env.MESHLENS_SCREENSHOTS) console.log(figures);
      assert.ok(both > 0.1 * width * height && both / either > 0.99, figures);
      assert.ok(error / both < 3 && close / both > 0.93, figures);
    }
    await keepPictures('histogram');
  });
});
