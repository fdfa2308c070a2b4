import assert from 'node:assert/strict';
import { copyFileSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { Locator, Page } from 'playwright-core';
import { eventually } from './eventually';
import type { Installation } from './installation';
import { Picture } from './picture';

const themes = {
  dark: { label: 'Dark Modern', selector: '.vs-dark' },
  light: { label: 'Light Modern', selector: '.vs' },
  'high-contrast': { label: 'Dark High Contrast', selector: '.hc-black' },
};

const exactly = (text: string) => new RegExp(`^\\s*${text.replace(/[^\w\s]/g, '\\$&')}$`);

/** A VS Code window on an empty workspace, worked with mouse and keyboard as a user would. */
export class Window {
  page!: Page;
  workspace!: string;
  /** Uncaught errors and console errors of the window and its panels, for explaining a failure. */
  readonly errors: string[] = [];

  async open(
    installation: Installation,
    name = 'workspace',
    urlOf = (folder: string) => installation.url(folder),
  ) {
    this.workspace = installation.folder(name);
    this.page = await installation.newPage();
    this.page.on('pageerror', (error) => this.errors.push(error.stack ?? error.message));
    this.page.on('console', (message) => {
      const harmless = /vsda|Failed to load resource/.test(message.text() + message.location().url);
      if (message.type() === 'error' && !harmless) this.errors.push(message.text());
    });
    await this.page.goto(urlOf(this.workspace));
    await this.ready();
    return this;
  }

  /** By the command: the browser's own reload loses what VS Code has not stored in the last few seconds. */
  async reload() {
    await Promise.all([this.page.waitForEvent('load'), this.palette('Developer: Reload Window')]);
    await this.ready();
  }

  /** The absolute path of a file in the workspace. */
  path(name: string) {
    return path.join(this.workspace, name);
  }

  writeFile(name: string, content: string | Uint8Array) {
    mkdirSync(path.dirname(this.path(name)), { recursive: true });
    writeFileSync(this.path(name), content);
  }

  /** The Explorer has rows only for the files that fit in it, so they must not pile up. Settings stay. */
  emptyWorkspace() {
    for (const name of readdirSync(this.workspace)) {
      if (name !== '.vscode') rmSync(this.path(name), { recursive: true, force: true, maxRetries: 5 });
    }
  }

  /** Copies a file into the workspace and returns its name there. */
  copyFile(source: string, name = path.basename(source)) {
    mkdirSync(path.dirname(this.path(name)), { recursive: true });
    copyFileSync(source, this.path(name));
    return name;
  }

  /** The document of the webview that is showing. */
  get panel() {
    return this.page
      .locator('iframe.webview.ready:not([src*=notebookRenderer]):visible')
      .contentFrame()
      .frameLocator('#active-frame');
  }

  get statusBar() {
    return this.page.locator('.part.statusbar');
  }

  get notifications() {
    return this.page.locator('.notification-list-item-message');
  }

  /** The Explorer's row for a file or folder, once it is listed. */
  async explorerItem(name: string) {
    const item = this.page.locator('.explorer-folders-view').getByRole('treeitem', { name, exact: true });
    await eventually(() =>
      item.waitFor({ timeout: 2000 }).catch(async (error) => {
        await this.palette('Refresh Explorer');
        throw error;
      }),
    );
    return item;
  }

  /** For a mesh. A window that is still starting knows no custom editors yet, and opens it as text. */
  async doubleClick(name: string) {
    const [text, webview] = ['.editor-instance .monaco-editor', 'iframe.webview'].map((css) =>
      this.page.locator(`${css}:visible`),
    );
    await eventually(async () => {
      await (await this.explorerItem(name)).dblclick();
      await text.or(webview).first().waitFor();
      if ((await webview.count()) > 0) return;
      await this.closeEditors();
      throw new Error(`${name} opens as text`);
    }, 120_000);
  }

  /** Selects files, right-clicks, and follows `labels`: explorerMenu('a.stl', 'Mesh Lens', 'Simplify'). */
  async explorerMenu(files: string | string[], ...labels: string[]) {
    const names = [files].flat();
    const items = [];
    for (const name of names) items.push(await this.explorerItem(name));
    // A menu opened before the extensions are registered lacks their entries, and rows move under the mouse as files
    // come and go.
    await eventually(async () => {
      try {
        if (items.length > 1) await this.select(items);
        await items[0].click({ button: 'right' });
        await this.page.locator('.context-view').getByRole('menuitem').first().waitFor({ timeout: 5000 });
        assert.deepEqual(await this.filesOfMenu(), names.toSorted());
        await this.followMenu(labels);
      } catch (error) {
        // One more than the menus, which clears the selection.
        for (let i = 0; i <= labels.length; i++) await this.page.keyboard.press('Escape');
        throw error;
      }
    });
  }

  /** Runs a command by its full title, such as 'Mesh Lens: Open Sample'. */
  async palette(title: string) {
    await eventually(async () => {
      await this.page.keyboard.press('F1');
      await this.quickInput.fill(`>${title}`, { timeout: 5000 });
      await this.pick(title, 5000).catch(async (error) => {
        await this.page.keyboard.press('Escape');
        throw error;
      });
    });
  }

  /** Clicks a row of the quick pick that is showing. */
  async pick(label: string, timeout?: number) {
    const rows = this.page.locator('.quick-input-list .label-name');
    await rows
      .filter({ hasText: exactly(label) })
      .first()
      .click({ timeout });
  }

  /** Answers the open or save dialog that is showing with a file in the workspace. */
  async chooseFile(name: string) {
    // The dialog fills in its own suggestion once it has listed the folder.
    await this.page.locator('.quick-input-list .monaco-list-row').first().waitFor();
    await eventually(async () => {
      await this.quickInput.fill(this.path(name), { timeout: 5000 });
      await this.page.waitForTimeout(500);
      if ((await this.quickInput.inputValue()) !== this.path(name))
        throw new Error('The dialog is not ready');
    });
    await this.quickInput.press('Enter');
  }

  /** Agrees to replace the file that was just chosen. */
  async confirmOverwrite() {
    await this.page
      .getByText(/already exists/)
      .first()
      .waitFor();
    await this.page.keyboard.press('Enter');
  }

  async setTheme(theme: keyof typeof themes) {
    const { label, selector } = themes[theme];
    await this.palette('Preferences: Color Theme');
    await this.page.getByPlaceholder(/Select Color Theme/).fill(label);
    await this.pick(label);
    await this.page.locator(`.monaco-workbench${selector}`).waitFor();
  }

  /** Where MESHLENS_SCREENSHOTS asks for pictures, saves the window in the light theme and the dark one. */
  async screenshotThemes(name: string) {
    for (const theme of process.env.MESHLENS_SCREENSHOTS ? (['light', 'dark'] as const) : []) {
      await this.setTheme(theme);
      await this.page.mouse.move(0, 0);
      await this.page.waitForTimeout(1000);
      await this.screenshot(`${name}-${theme}`);
    }
  }

  async closeEditors() {
    const tabs = this.page.locator('.tabs-container .tab');
    if ((await tabs.count()) === 0) return;
    await this.palette('View: Close All Editors');
    await tabs.first().waitFor({ state: 'detached' });
  }

  /** They lie over the picture. */
  async clearNotifications() {
    if ((await this.notifications.count()) > 0) await this.palette('Notifications: Clear All Notifications');
  }

  /** Saves the whole window as build/screenshots/NAME.png and returns that path. */
  async screenshot(name: string) {
    return (await Picture.of(this.page)).save(name);
  }

  private get quickInput() {
    return this.page.locator('.quick-input-box input');
  }

  async ready() {
    await this.page.locator('.explorer-folders-view').waitFor({ timeout: 120_000 });
  }

  private async select(items: Locator[]) {
    await items[0].click();
    for (const item of items.slice(1)) await item.click({ modifiers: ['ControlOrMeta'] });
  }

  /** The row that was right-clicked, or the selection if it is part of that. */
  private async filesOfMenu() {
    const namesOf = (state: string) =>
      this.page
        .locator(`.explorer-folders-view .monaco-list-row.${state}`)
        .evaluateAll((rows) => rows.map((row) => row.ariaLabel));
    const [[clicked], selected] = [await namesOf('focused'), await namesOf('selected')];
    return selected.includes(clicked) ? selected.sort() : [clicked];
  }

  async followMenu(labels: string[]) {
    for (const label of labels) {
      const text = this.page.locator('.action-label').filter({ hasText: exactly(label) });
      const entry = this.page.getByRole('menuitem').filter({ has: text }).last();
      await entry.hover({ timeout: 5000 });
      await this.page.waitForTimeout(150); // a menu ignores clicks for its first 100 ms
      await entry.click({ timeout: 5000 });
    }
  }
}
