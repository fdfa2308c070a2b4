import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import type { Browser } from 'playwright-core';
import { CodeServer, oldestVsCode } from '../../../scripts/lib/code-server';
import { root } from '../../../scripts/lib/shell';
import { writeVsix } from '../../../scripts/lib/vsix';
import { launchBrowser } from './browser';

/** Loads the checkout as the extension, which saves packaging and installing it. */
export const fromCheckout = process.env.MESHLENS_VSCODE === 'checkout';

/** Installs the package that has only the WebAssembly engine. */
export const universal = process.env.MESHLENS_VSCODE === 'universal';

/** A clean profile of VS Code with the extension in it, its server, and a browser to show it. */
export class Installation {
  private constructor(
    readonly server: CodeServer,
    readonly address: URL,
    private readonly browser: Browser,
  ) {}

  /** Without `trusting`, its windows open in Restricted Mode. `repository` is that of the extension's page. */
  static async start({ trusting = true, repository = undefined } = {}) {
    const home = realpathSync(mkdtempSync(path.join(tmpdir(), 'meshlens-vscode-')));
    const server = new CodeServer(home, {
      'security.workspace.trust.enabled': !trusting,
      'workbench.colorTheme': 'Default Dark Modern',
      'workbench.reduceMotion': 'on',
      'explorer.autoReveal': false, // it would change the selection under a test's hands
    });
    // VS Code takes in the folders that it finds there when it first looks.
    mkdirSync(path.join(home, 'extensions'));
    symlinkSync(path.join(root, 'test/vscode/python'), path.join(home, 'extensions/python'));
    if (!fromCheckout) server.install(writeVsix(home, { universal, repository }));
    const args = trusting ? ['--disable-workspace-trust'] : [];
    if (!oldestVsCode) args.push('--reconnection-grace-time', '5');
    const [address, browser] = await Promise.all([server.start({ args }), launchBrowser()]);
    return new Installation(server, address, browser);
  }

  /** A new, empty folder that goes when the installation does. */
  folder(name: string) {
    const folder = path.join(this.server.home, name);
    mkdirSync(folder);
    return folder;
  }

  /** Kept steps outlive their tabs, and would meet the next suite that uses the same file name. */
  forgetSteps() {
    const storage = path.join(this.server.home, 'user/User/globalStorage/meshlens.meshlens');
    rmSync(path.join(storage, 'steps'), { recursive: true, force: true });
  }

  async newPage() {
    const page = await this.browser.newPage({ viewport: { width: 1400, height: 900 } });
    page.setDefaultTimeout(60_000);
    return page;
  }

  /** The address of a window on `workspace`. `paths` are VS Code's development options, and `address` a proxy's. */
  url(workspace: string, paths: Record<string, string> = {}, address = this.address) {
    const all = { ...paths, ...(fromCheckout && { extensionDevelopmentPath: root }) };
    const payload = Object.entries(all).map(([key, file]) => [key, `vscode-remote://${address.host}${file}`]);
    return `${address}?${new URLSearchParams({ folder: workspace, payload: JSON.stringify(payload) })}`;
  }

  async stop() {
    await this.browser.close();
    this.server.stop();
    rmSync(this.server.home, { recursive: true, force: true, maxRetries: 5 });
  }
}
