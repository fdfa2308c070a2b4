import * as vscode from 'vscode';
import type { MeshEngine } from '../protocol/engine';
import { toFailure } from '../protocol/errors';
import { isTessellated } from '../protocol/formats';
import type { Bounds } from '../protocol/mesh';
import type { HostEvent, HostMessage, OpenedFile, WebviewMessage } from '../protocol/messages';
import { DEFAULT_TESSELLATION } from '../protocol/table/options';
import type { Variables } from '../variables';
import type { Variable } from '../variables/variable';
import { type CallContext, type CallHandlers, CallServer } from './call-server';
import { labelOf } from './diff';
import { fileName } from './files';
import { Follower } from './follower';
import { loadPage } from './html';
import { chooseOther, openOther } from './other-mesh';
import { PanelEngine } from './panel-engine';
import { readMesh, readVariable } from './reading';
import { saveDeviationAs, saveMeshAs, type SaveOrigin, saveScreenshotAs } from './save';
import { Series } from './series';
import {
  computeOptions,
  displayBudget,
  onDidChangeSettings,
  openComputeSettings,
  panelSettings,
  tessellationSetting,
} from './settings';
import type { StepLists } from './steps/lists';
import { PanelSteps } from './steps/panel-steps';

/** Long enough that flipping between tabs is instant. */
const SLEEP_AFTER_MILLISECONDS = 10_000;

export interface Services {
  engine: MeshEngine;
  log: vscode.LogOutputChannel;
  extensionUri: vscode.Uri;
  stepLists: StepLists;
  variables: Variables;
}

/** The host's side of one open panel. The webview decides what to compute; this reads, saves and relays. */
export class Preview {
  private readonly engine: PanelEngine;
  private readonly server: CallServer;
  private readonly file: Series;
  /** What the panel shows in place of a file. */
  private readonly variable: Variable | undefined;
  private readonly steps: PanelSteps;
  private readonly follower = new Follower(() => this.announceFile());
  private readonly otherFollower = new Follower(() => this.send({ type: 'otherChanged' }));
  /** The other side, in a diff. */
  partner: Preview | undefined;
  private bounds: Bounds | null = null;
  private stoppedBySetting = false;
  /** Set for a file whose triangles depend on the setting. */
  private tessellated: { to: unknown } | undefined;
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
    this.variable = services.variables.at(uri);
    this.steps = new PanelSteps({
      uri,
      engine: this.engine,
      lists: services.stepLists,
      origin: () => this.origin,
      send: (event) => this.send(event),
    });
    this.server = new CallServer(this.handlers(), (reply) => this.post(reply));
    this.file = new Series(uri, {
      onStep: () => this.announceFile(),
      // A diff is of one file, and a bar on one side alone would change that picture's scale.
      onPlace: (place) => this.send({ type: 'sequence', place: this.partner ? null : place }),
    });
    const subscriptions = vscode.Disposable.from(
      ...this.followers,
      panel.webview.onDidReceiveMessage((message: WebviewMessage) => this.receive(message)),
      panel.onDidChangeViewState(() => this.followVisibility()),
      onDidChangeSettings(() => {
        this.send({ type: 'settings', settings: panelSettings(uri) });
        const isStale = this.tessellated && this.tessellated.to !== tessellationSetting();
        if (this.stoppedBySetting || isStale) this.announceFile();
      }),
      // Side files that were out of bounds may now be read.
      vscode.workspace.onDidGrantWorkspaceTrust(() => this.announceFile()),
    );
    panel.onDidDispose(() => {
      this.disposed = true;
      subscriptions.dispose();
      this.partner?.pairWith(undefined);
      clearTimeout(this.sleepTimer);
      this.variable?.forget();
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

  pairWith(partner: Preview | undefined): void {
    if (partner === this.partner) return;
    this.partner = partner;
    this.file.reportPlace();
    this.announcePartner();
  }

  private get followers(): Pick<Follower, 'setActive' | 'dispose'>[] {
    return [this.follower, this.otherFollower, this.file.follower, this.steps];
  }

  private get origin(): SaveOrigin {
    return { source: this.file.uri, extensionUri: this.services.extensionUri };
  }

  private async post(message: HostMessage): Promise<void> {
    if (!this.disposed) await this.panel.webview.postMessage(message);
  }

  private handlers(): CallHandlers {
    const options = (context: CallContext) => ({ ...computeOptions(), ...context });
    return {
      ...this.steps.handlers(),
      open: (_, context) => this.open(context),
      run: ({ name, params, background }, context) =>
        this.engine.runForWebview(name, params, { ...options(context), background }),
      chooseOther: () => chooseOther(this.file.uri),
      openOther: (other, context) =>
        openOther(this.file.uri, other, {
          engine: this.engine,
          options: options(context),
          follower: this.otherFollower,
        }),
      saveMesh: (params, context) =>
        saveMeshAs(this.engine, this.origin, params, options(context), [
          this.uri.fsPath,
          ...this.steps.files,
        ]).then(() => null),
      saveDeviation: (params, context) =>
        saveDeviationAs(this.engine, this.origin, params, options(context), [
          this.uri.fsPath,
          ...this.steps.files,
        ]).then(() => null),
      saveScreenshot: ({ png }) => saveScreenshotAs(this.origin, png).then(() => null),
    };
  }

  private async open(context: CallContext): Promise<OpenedFile> {
    try {
      const options = { ...computeOptions(), ...context };
      this.tessellated = isTessellated(this.file.uri.path) ? { to: options.tessellation } : undefined;
      const reading = { engine: this.engine, options, follower: this.follower };
      const opened = await (this.variable
        ? readVariable(this.variable, reading)
        : readMesh(this.file.uri, reading));
      void this.services.stepLists.renewMark(this.uri).catch(() => {});
      this.stoppedBySetting = false;
      this.bounds = opened.mesh.bounds;
      this.partner?.announcePartner();
      return this.tessellated
        ? { ...opened, tessellation: `${options.tessellation ?? DEFAULT_TESSELLATION}` }
        : opened;
    } catch (error) {
      this.stoppedBySetting = !!toFailure(error).setting;
      throw error;
    }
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
      case 'steps':
        return this.steps.store(message.kept);
      case 'stepFile':
        return this.file.step(message.by);
      case 'reopenAsText':
        return vscode.commands.executeCommand('vscode.openWith', this.file.uri, 'default');
      case 'openSetting':
        return openComputeSettings(message.setting);
      case 'closeOther':
        return this.otherFollower.follow();
      case 'viewpoint':
        return this.partner?.send(message);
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
    this.announcePartner();
    void this.steps.announce(true);
    this.sendFile();
    for (const event of waiting) if (event.type !== 'file') this.send(event);
    void this.file.start();
  }

  private announcePartner(): void {
    const { partner } = this;
    // A page that is still loading hears of it when it starts.
    if (this.waiting) return;
    this.send({
      type: 'partner',
      partner: partner ? { ownLabel: labelOf(this.uri, partner.uri), bounds: partner.bounds } : null,
    });
  }

  private sendFile(): void {
    const name = fileName(this.file.uri);
    // Without a title, the tab has its own file's name, as the user has set tabs to show it.
    this.panel.title = name === fileName(this.uri) ? '' : name;
    this.send({ type: 'file', name, isVariable: !!this.variable });
  }

  private forgetWork(): void {
    this.server.cancelAll();
    this.engine.releaseAll();
  }

  private announceFile(): void {
    this.changedWhileHidden = !this.panel.visible;
    if (this.panel.visible) this.sendFile();
  }

  private followVisibility(): void {
    for (const follower of this.followers) follower.setActive(this.panel.visible);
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
