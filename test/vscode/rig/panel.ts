import assert from 'node:assert/strict';
import { eventually } from './eventually';
import { Picture } from './picture';
import type { Window } from './window';

/** Fractions of the picture's width and height, from its top left. */
export type Spot = [x: number, y: number];

/** The Mesh Lens panel that is showing, found by the labels that a user sees. */
export class Panel {
  constructor(private readonly window: Window) {}

  get frame() {
    return this.window.panel;
  }

  get canvas() {
    return this.frame.locator('.picture');
  }

  get notices() {
    return this.frame.locator('.notice');
  }

  get legend() {
    return this.frame.getByRole('group', { name: 'Legend' });
  }

  /** Opens a file of the workspace from the Explorer's menu, and waits for its picture. */
  async open(name: string, command = 'Open Preview') {
    await this.window.explorerMenu(name, 'Mesh Lens', command);
    await this.expectFigure('File', name);
    await this.settled();
  }

  /** Waits until nothing is being computed or drawn. */
  async settled(timeout?: number) {
    await this.frame.getByRole('tablist', { name: 'Views' }).waitFor();
    await eventually(async () => {
      // Twice, since one job's result may start the next.
      for (let look = 0; look < 2; look++) {
        await this.window.page.waitForTimeout(100);
        assert.equal(await this.frame.locator('[aria-busy=true]').count(), 0, 'the panel is busy');
      }
    }, timeout);
  }

  /** What is drawn, once it has settled, without the legend, tools and notices that lie over it. */
  async picture() {
    await this.settled();
    const cover = (hidden: boolean) =>
      this.frame.locator('.furniture, .overlay, .status').evaluateAll((elements, hidden) => {
        for (const { style } of elements) style.opacity = hidden ? '0' : '';
      }, hidden);
    await cover(true);
    const picture = await Picture.of(this.window.page, await this.canvas.boundingBox());
    await cover(false);
    return picture;
  }

  /** Hands VS Code the state as that version's panel did, and has the panel start again from it. */
  async restartFrom(state: object) {
    await this.settled();
    await this.window.page.waitForTimeout(500); // The panel's own last state is stored after a pause.
    await this.window.page
      .locator('iframe.webview.ready:visible')
      .contentFrame()
      .locator('body')
      .evaluate(
        (_, text) => globalThis['__vscode_post_message__']('do-update-state', text),
        JSON.stringify(state),
      );
    await this.window.palette('Developer: Reload Webviews');
  }

  /** The text of a labelled value in the side panel. */
  figure(label: string) {
    return this.frame.locator(`[data-figure="${label}"] dd`).first().innerText({ timeout: 5000 });
  }

  /** The first number in a figure. */
  async number(label: string) {
    return parseFloat((await this.figure(label)).replaceAll(',', '').replace('−', '-'));
  }

  expectFigure(label: string, expected: string | RegExp) {
    return eventually(async () => {
      const text = await this.figure(label);
      if (typeof expected === 'string') assert.equal(text, expected);
      else assert.match(text, expected);
    });
  }

  /** By its tab, or for a step that has none from the list of steps. */
  async showView(title: string) {
    await this.frame.getByRole('tablist', { name: 'Views' }).waitFor();
    const tab = this.frame.getByRole('tab', { name: title, exact: true });
    await ((await tab.count()) > 0 ? tab.click() : this.addStep(title));
    await this.settled();
  }

  async addStep(title: string) {
    await this.fromMenu('Add Step', title);
  }

  async fromMenu(menu: string, title: string) {
    await this.click(menu);
    await this.frame.locator('.menu-title').getByText(title, { exact: true }).click();
  }

  /** Waits until these are the kept steps, and all have run. */
  async expectSteps(...labels: string[]) {
    await eventually(async () => {
      assert.deepEqual(
        await this.frame.locator('.step[data-state=done] .step-label').allInnerTexts(),
        labels,
      );
      assert.equal(
        await this.frame.locator('.step.edited, .step[data-state]:not([data-state=done])').count(),
        0,
      );
    });
    await this.settled();
  }

  click(button: string) {
    return this.frame.getByRole('button', { name: button, exact: true }).first().click();
  }

  /** One of a row of choices. */
  choose(label: string) {
    return this.frame.getByRole('radio', { name: label, exact: true }).check();
  }

  check(label: string | RegExp, checked = true) {
    return this.frame.getByRole('checkbox', { name: label }).setChecked(checked);
  }

  async select(label: string, option: string) {
    await this.frame.getByRole('combobox', { name: label }).selectOption({ label: option });
  }

  /** Types into a slider's number box. */
  async type(label: string, text: string) {
    const box = this.frame.getByRole('textbox', { name: label, exact: true });
    await box.fill(text);
    await box.press('Enter');
  }

  async press(...keys: string[]) {
    for (const key of keys) await this.canvas.press(key);
  }

  async pointAt([x, y]: Spot, steps = 1) {
    const box = await this.canvas.boundingBox();
    await this.window.page.mouse.move(box.x + x * box.width, box.y + y * box.height, { steps });
  }

  async drag(from: Spot, to: Spot, button: 'left' | 'right' = 'left') {
    await this.pointAt(from);
    await this.window.page.mouse.down({ button });
    await this.pointAt(to, 3);
    await this.window.page.mouse.up({ button });
  }
}
