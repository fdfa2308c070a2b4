import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import * as vscode from 'vscode';
import { replaceFile } from '../engine/files/replace-file';
import { dataUrlOf } from '../engine/images';
import { type Failure, type Source, toFailure } from '../protocol/errors';
import { isTessellated } from '../protocol/formats';
import type {
  ExportFormat,
  ReportEvent,
  ReportRequest,
  ReportRow,
  ReportScope,
  ReportStage,
} from '../protocol/report';
import { fileName, withoutLinks } from './files';
import { BUSY_SHARE } from './follower';
import { loadPage } from './html';
import { PanelEngine } from './panel-engine';
import type { Services } from './preview';
import { sideFileRoots } from './reading';
import { exportReport } from './report-export';
import { ReportRows } from './report-rows';
import { announceSaved, requireOnDisk } from './save';
import {
  computeOptions,
  displayBudget,
  onDidChangeSettings,
  openComputeSettings,
  panelSettings,
  tessellationSetting,
} from './settings';

const VIEW_TYPE = 'meshlens.report';
/** Small files finish far faster than a table should change. */
const UPDATE_MILLISECONDS = 200;
/** Between two looks at the files. */
const REFRESH_MILLISECONDS = 1000;

/** Twice the size at which a row shows it, for sharp screens and for a closer look. */
const THUMBNAIL = { view: 'findings', size: '96x72', background: 'transparent', legend: false } as const;

/** A table of verdicts, which fills in as the files are inspected, and follows them as they change. */
export class Report {
  private readonly folder: vscode.Uri;
  private readonly engine: PanelEngine;
  private readonly title: string;
  private readonly rows: ReportRows;
  private refusal: Failure | null = null;
  private refreshTimer: NodeJS.Timeout | undefined;
  /** False until a search has ended. */
  private listed = false;
  private stage: ReportStage = 'searching';
  private changed: [number, ReportRow][] = [];
  private updateTimer: NodeJS.Timeout | undefined;
  private controller = new AbortController();
  private disposed = false;

  static show(scope: ReportScope, services: Services): Report {
    const options = { retainContextWhenHidden: true };
    const panel = vscode.window.createWebviewPanel(VIEW_TYPE, 'Report', vscode.ViewColumn.Active, options);
    return new Report(panel, scope, services);
  }

  /** After the window reloads, a report that was open checks its files again. */
  static register(services: Services): vscode.Disposable {
    return vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, {
      async deserializeWebviewPanel(panel, scope: ReportScope | undefined) {
        if (scope?.version === 1) new Report(panel, scope, services);
        else panel.dispose();
      },
    });
  }

  private constructor(
    private readonly panel: vscode.WebviewPanel,
    private readonly scope: ReportScope,
    services: Services,
  ) {
    this.engine = new PanelEngine(services.engine, displayBudget);
    this.rows = new ReportRows(scope);
    this.folder = vscode.Uri.file(scope.folder);
    this.title = `${scope.paths.length > 1 ? 'Selection in ' : ''}${path.basename(scope.folder) || scope.folder}`;
    this.panel.title = `Report: ${this.title}`;
    this.panel.webview.onDidReceiveMessage((request: ReportRequest) =>
      this.attempt(() => this.receive(request)),
    );
    this.panel.onDidChangeViewState(() => this.refreshIn(0));
    let tessellation = tessellationSetting();
    const settings = onDidChangeSettings(() => {
      this.sendAll();
      const isStale =
        tessellation !== tessellationSetting() && this.rows.all.some(({ file }) => isTessellated(file));
      tessellation = tessellationSetting();
      if (this.refusal || isStale) void this.attempt(() => this.run(isStale));
    });
    this.panel.onDidDispose(() => {
      this.disposed = true;
      settings.dispose();
      this.controller.abort();
    });
    loadPage(this.panel.webview, services.extensionUri, 'report');
    void this.attempt(() => this.run(true));
  }

  private get assumedUnit(): string | null {
    return panelSettings(this.folder).assumedUnit;
  }

  private uriOf(file: string): vscode.Uri {
    return vscode.Uri.file(path.resolve(this.folder.fsPath, file));
  }

  private async attempt(task: () => unknown): Promise<void> {
    try {
      await task();
    } catch (error) {
      void vscode.window.showErrorMessage(withoutLinks(`Mesh Lens: ${toFailure(error).message}`));
    }
  }

  private receive(request: ReportRequest): unknown {
    switch (request.type) {
      case 'ready':
        return this.sendAll();
      case 'cancel':
        return this.controller.abort();
      case 'resume':
        return this.run(!this.listed);
      case 'restart':
        return this.run(true);
      case 'open':
        return vscode.commands.executeCommand('meshlens.inspect', this.uriOf(request.file));
      case 'openSetting':
        return openComputeSettings(request.setting);
      case 'export':
        return this.save(request.format, request.files);
    }
  }

  private async run(afresh: boolean): Promise<void> {
    this.controller.abort();
    const { signal } = (this.controller = new AbortController());
    this.refusal = null;
    try {
      if (afresh) await this.search(signal);
      this.stage = 'inspecting';
      this.sendAll();
      // Files may change, come and go meanwhile.
      for (let files; (files = this.rows.unchecked).length > 0;) {
        for (const file of files) await this.inspect(file, signal);
      }
      this.update('done');
    } catch (error) {
      if (signal !== this.controller.signal) return;
      const failure = toFailure(error);
      this.refusal = failure.setting ? failure : null;
      this.stage = 'cancelled';
      this.sendAll();
      if (!signal.aborted && !this.refusal) throw error;
    }
  }

  private async search(signal: AbortSignal): Promise<void> {
    this.listed = false;
    this.rows.clear();
    this.stage = 'searching';
    this.sendAll();
    await this.rows.refresh(signal);
    this.listed = true;
    this.refreshIn(REFRESH_MILLISECONDS);
  }

  /** In the background, so that open panels stay quick meanwhile. */
  private async inspect(file: string, signal: AbortSignal): Promise<void> {
    const options = { ...computeOptions(), signal, background: true };
    const uri = this.uriOf(file);
    const row: ReportRow = { file };
    let opened;
    let sources: Source[] = [];
    try {
      opened = await this.engine.run(
        'open',
        { path: uri.fsPath, sideFileRoots: sideFileRoots(uri) },
        options,
      );
      sources = opened.sources;
      row.inspection = (await this.engine.run('inspect', { mesh: opened.mesh.id }, options)).inspection;
      // The verdict stands without its picture.
      row.thumbnail = await this.engine.run('render', { mesh: opened.mesh.id, ...THUMBNAIL }, options).then(
        ({ png }) => dataUrlOf(png),
        () => undefined,
      );
    } catch (error) {
      const failure = toFailure(error);
      // With no back end, every file would fail, through no fault of its own.
      if (failure.setting && failure.kind === 'device') throw error;
      row.error = failure.message;
      sources = failure.sources ?? sources;
    } finally {
      if (opened) this.engine.release(opened.mesh.id);
    }
    signal.throwIfAborted();
    const index = this.rows.set(row, sources);
    if (index !== undefined) this.changed.push([index, row]);
    this.updateTimer ??= setTimeout(() => this.update(), UPDATE_MILLISECONDS);
  }

  private async refresh(): Promise<void> {
    if (!this.listed || !(await this.rows.refresh())) return;
    this.sendAll();
    if (this.stage === 'done') void this.attempt(() => this.run(false));
  }

  /** Goes on for as long as the report is in sight. */
  private refreshIn(milliseconds: number): void {
    clearTimeout(this.refreshTimer);
    this.refreshTimer = setTimeout(async () => {
      if (this.disposed || !this.panel.visible) return;
      const started = performance.now();
      // A folder may be removed while it is listed. The next look sees that.
      await this.refresh().catch(() => undefined);
      this.refreshIn(Math.max(REFRESH_MILLISECONDS, (performance.now() - started) / BUSY_SHARE));
    }, milliseconds);
  }

  private sendAll(): void {
    this.changed = [];
    const { scope, title, assumedUnit, stage, refusal } = this;
    this.post({ type: 'report', scope, title, assumedUnit, rows: this.rows.all, stage, refusal });
  }

  private update(stage = this.stage): void {
    clearTimeout(this.updateTimer);
    this.updateTimer = undefined;
    this.stage = stage;
    this.post({ type: 'update', rows: this.changed.splice(0), stage });
  }

  private post(event: ReportEvent): void {
    if (!this.disposed) void this.panel.webview.postMessage(event);
  }

  private async save(format: ExportFormat, files: string[]): Promise<void> {
    const target = await vscode.window.showSaveDialog({
      title: 'Export the Report',
      defaultUri: vscode.Uri.joinPath(this.folder, `mesh-report.${format}`),
      filters: { [format.toUpperCase()]: [format] },
    });
    if (!target) return;
    requireOnDisk(target);
    await this.refresh();
    const text = exportReport(this.rows.named(files), format, this.assumedUnit);
    await replaceFile(target.fsPath, (temporary) => writeFile(temporary, text)).catch((error) => {
      throw new Error(`${fileName(target)}: ${toFailure(error).message}`);
    });
    void announceSaved(target, []);
  }
}
