import * as vscode from 'vscode';
import type { MeshEngine } from '../protocol/engine';
import type { HostEvent, HostMessage, WebviewMessage } from '../protocol/messages';
import { type CallContext, type CallHandlers, CallServer } from './call-server';
import { fileName, openMesh } from './files';
import { loadPage } from './html';
import { chooseOther, fileBehind, openOther } from './other-mesh';
import { PanelEngine } from './panel-engine';
import { saveMeshAs, saveScreenshotAs } from './save';
import { computeOptions, displayBudget, onDidChangeSettings, panelSettings } from './settings';
import { WatchedFile } from './watched-file';

/** Long enough that flipping between tabs is instant. */
const SLEEP_AFTER_MILLISECONDS = 10_000;

export interface Services {
  engine: MeshEngine;
  log: vscode.LogOutputChannel;
  extensionUri: vscode.Uri;
}

/** The host's side of one open panel. The webview decides what to compute; this reads, saves and relays. */
export class Preview {
  private readonly engine: PanelEngine;
  private readonly server: CallServer;
  private readonly file: WatchedFile;
  private otherFile: WatchedFile | undefined;
  /** Events for a webview that has not said "ready" yet. */
  private waiting: HostEvent[] | null = [];
  private changedWhileHidden = false;
  private sleepTimer: NodeJS.Timeout | undefined;
  private disposed = false;

  constructor(
    readonly uri: vscode.Uri,
    readonly panel: vscode.WebviewPanel,
    private readonly services: Services,
  ) {
    this.engine = new PanelEngine(services.engine, displayBudget);
    this.server = new CallServer(this.handlers(), (reply) => this.post(reply));
    this.file = new WatchedFile(uri, {
      onChange: () => this.announceFile(),
      onSequence: (place) => this.send({ type: 'sequence', place }),
    });
    const subscriptions = vscode.Disposable.from(
      this.file,
      panel.webview.onDidReceiveMessage((message: WebviewMessage) => this.receive(message)),
      panel.onDidChangeViewState(() => this.followVisibility()),
      onDidChangeSettings(() => this.send({ type: 'settings', settings: panelSettings(uri) })),
      // Side files that were out of bounds may now be read.
      vscode.workspace.onDidGrantWorkspaceTrust(() => this.announceFile()),
    );
    panel.onDidDispose(() => {
      this.disposed = true;
      subscriptions.dispose();
      this.otherFile?.dispose();
      clearTimeout(this.sleepTimer);
      this.forgetWork();
    });
    loadPage(panel.webview, services.extensionUri, 'webview');
  }

  send(event: HostEvent): void {
    if (this.waiting) this.waiting.push(event);
    else void this.post(event);
  }

  /** Undoes the user's steps through numbered files. */
  showOwnFile(): void {
    this.file.goTo(fileName(this.uri));
  }

  private async post(message: HostMessage): Promise<void> {
    if (!this.disposed) await this.panel.webview.postMessage(message);
  }

  private handlers(): CallHandlers {
    const options = (context: CallContext) => ({ ...computeOptions(), ...context });
    const origin = () => ({ source: this.file.uri, extensionUri: this.services.extensionUri });
    return {
      open: (_, context) => openMesh(this.engine, this.file.uri, options(context)),
      run: ({ name, params, background }, context) =>
        this.engine.runForWebview(name, params, { ...options(context), background }),
      chooseOther: () => chooseOther(this.file.uri),
      openOther: async (other, context) => {
        const behind = await fileBehind(this.file.uri, other);
        if (!context.signal.aborted) this.watchOther(behind);
        return openOther(this.engine, this.file.uri, other, options(context));
      },
      saveMesh: (params, context) =>
        saveMeshAs(this.engine, origin(), params, options(context)).then(() => null),
      saveScreenshot: ({ png }) => saveScreenshotAs(origin(), png).then(() => null),
    };
  }

  private receive(message: WebviewMessage): unknown {
    switch (message.type) {
      case 'ready':
        return this.start(message.file);
      case 'call':
        return this.server.call(message.id, message.name, message.params);
      case 'cancel':
        return this.server.cancel(message.id);
      case 'release':
        return this.engine.release(message.mesh);
      case 'stepFile':
        return this.file.step(message.by);
      case 'reopenAsText':
        return vscode.commands.executeCommand('vscode.openWith', this.file.uri, 'default');
      case 'log':
        return this.services.log.error(`${fileName(this.uri)}: ${message.text}`);
    }
  }

  /** Also after the webview was reloaded, as when its tab moves to another window. */
  private start(sibling: string | undefined): void {
    this.forgetWork();
    if (sibling) this.file.resumeAt(sibling);
    const waiting = this.waiting ?? [];
    this.waiting = null;
    this.send({ type: 'settings', settings: panelSettings(this.uri) });
    this.send({ type: 'file', name: fileName(this.file.uri) });
    for (const event of waiting) if (event.type !== 'file') this.send(event);
    void this.file.listSiblings();
  }

  private watchOther(uri: vscode.Uri | undefined): void {
    if (uri?.toString() === this.otherFile?.uri.toString()) return;
    this.otherFile?.dispose();
    this.otherFile = uri && new WatchedFile(uri, { onChange: () => this.send({ type: 'otherChanged' }) });
  }

  private forgetWork(): void {
    this.server.cancelAll();
    this.engine.releaseAll();
  }

  private announceFile(): void {
    this.changedWhileHidden = !this.panel.visible;
    if (this.panel.visible) this.send({ type: 'file', name: fileName(this.file.uri) });
  }

  private followVisibility(): void {
    if (!this.panel.visible) {
      this.sleepTimer ??= setTimeout(() => {
        this.engine.shrinkAll();
        this.send({ type: 'sleep', asleep: true });
      }, SLEEP_AFTER_MILLISECONDS);
      return;
    }
    if (this.sleepTimer) this.send({ type: 'sleep', asleep: false });
    clearTimeout(this.sleepTimer);
    this.sleepTimer = undefined;
    if (this.changedWhileHidden) this.announceFile();
  }
}
