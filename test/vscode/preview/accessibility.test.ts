import assert from 'node:assert/strict';
import axe from 'axe-core';
import { definitionOf, STEP_NAMES } from '../../../extension/protocol/steps';
import { cube, merge } from '../../support/shapes';
import { Panel, useVsCode } from '../rig';
import { expectText, objText } from './support';

describe('the panel', () => {
  const window = useVsCode();
  const panel = new Panel(window);
  const tabs = () => panel.frame.getByRole('tablist', { name: 'Views' }).getByRole('tab');
  const focused = () => panel.frame.locator(':focus');

  async function seriousViolations() {
    const frame = await (await panel.canvas.elementHandle()).ownerFrame();
    if (!(await frame.evaluate('"axe" in window'))) await frame.evaluate(axe.source);
    const { violations, passes }: axe.AxeResults = await frame.evaluate('axe.run({ preload: false })');
    assert.ok(passes.length > 5, 'axe checked too little');
    return violations
      .filter(({ impact }) => impact === 'serious' || impact === 'critical')
      .flatMap(({ id, nodes }) =>
        nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`),
      );
  }

  async function inEveryView(name: string, check: () => Promise<string[]>) {
    const problems = [];
    const look = async (title: string) => {
      if (process.env.MESHLENS_SCREENSHOTS) await window.screenshot(`${name}-${title}`);
      problems.push(...(await check()).map((problem) => `${title}: ${problem}`));
    };
    const titles = await tabs().evaluateAll((all) => all.map(({ ariaLabel }) => ariaLabel));
    assert.ok(titles.length >= 7);
    for (const title of new Set([...titles, ...STEP_NAMES.map((step) => definitionOf(step).title)])) {
      await panel.showView(title);
      await look(title);
    }
    for (const menu of ['Add Step', 'Recipe']) {
      await panel.click(menu);
      await panel.frame.getByRole('listbox').waitFor();
      await look(menu);
      await window.page.keyboard.press('Escape');
    }
    assert.deepEqual(problems, []);
  }

  before(async function () {
    this.timeout(180_000);
    window.writeFile('cubes.obj', objText(merge(cube([0, 0, 0], 2), cube([1, 1, 1], 2))));
    await panel.open('cubes.obj');
  });

  it('works by keyboard alone, and lists its keys', async () => {
    const { keyboard } = window.page;
    // Opening it has given it the keyboard.
    const home = await panel.picture();
    await keyboard.press('ArrowLeft');
    assert.ok((await panel.picture()).difference(home) > 0.01);

    await keyboard.press('3');
    await panel.expectFigure('Range', '0 to 2');
    for (let stops = 0; (await focused().getAttribute('aria-valuetext')) !== '50 %'; stops++) {
      assert.ok(stops < 40, 'Tab does not reach the slider');
      await keyboard.press('Tab');
    }
    await keyboard.press('PageUp');
    await keyboard.press('PageUp');
    await keyboard.press('PageUp');
    await panel.expectFigure('Range', '0 to 1');

    await keyboard.press('?');
    await expectText(panel.frame.getByRole('dialog'), /Wireframe\s+W[^]*Move the section plane/);
    const violations = await seriousViolations();
    await keyboard.press('Escape');
    await panel.frame.getByRole('dialog').waitFor({ state: 'hidden' });
    assert.deepEqual(violations, []);
  });

  it('fits every view into 500 pixels', async () => {
    // So that the list of steps is checked too, here and by axe.
    await panel.showView('Enhance');
    await panel.click('Keep');
    await panel.expectSteps('Enhanced');
    const size = window.page.viewportSize();
    const spare = size.width - (await panel.frame.locator('main').boundingBox()).width;
    await window.page.setViewportSize({ width: Math.round(500 + spare), height: size.height });
    try {
      await inEveryView('narrow', async () => {
        const [app, picture] = [
          await panel.frame.locator('main').boundingBox(),
          await panel.canvas.boundingBox(),
        ];
        assert.ok(Math.abs(app.width - 500) < 2 && picture.width > 490 && picture.height > 300);
        return panel.frame
          .locator('button, input, select, .floating')
          .evaluateAll((elements) =>
            elements
              .filter(
                (element) =>
                  element.getBoundingClientRect().left < 0 ||
                  element.getBoundingClientRect().right > innerWidth,
              )
              .map((element) => `${element.outerHTML} is cut off`),
          );
      });
    } finally {
      await window.page.setViewportSize(size);
    }
  });

  // The dark theme is last, since the other tests expect it.
  for (const theme of ['light', 'high-contrast', 'dark'] as const) {
    it(`has nothing serious for axe in any view, in the ${theme} theme`, async () => {
      await window.setTheme(theme);
      await panel.frame.locator(`body.vscode-${theme}`).waitFor();
      await inEveryView(theme, seriousViolations);
    });
  }
});
