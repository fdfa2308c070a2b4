import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import * as vscode from 'vscode';
import { replaceFile } from '../engine/files/replace-file';
import { findMeshFiles } from '../engine/mesh-files';
import { toFailure } from '../protocol/errors';
import type {
  ExportFormat,
  ReportEvent,
  ReportRequest,
  ReportRow,
  ReportScope,
  ReportStage,
} from '../protocol/report';
import { fileName, withoutLinks } from './files';
import { loadPage } from './html';
import { PanelEngine } from './panel-engine';
import type { Services } from './preview';
import { sideFileRoots } from './reading';
import { exportReport } from './report-export';
import { announceSaved, requireOnDisk } from './save';
import { computeOptions, displayBudget, panelSettings } from './settings';

const VIEW_TYPE = 'meshlens.report';
/** Small files finish far faster than a table should change. */
const UPDATE_MILLISECONDS = 200;

/** A table of verdicts, which fills in as the files are inspected. */
export class Report {
  private readonly folder: vscode.Uri;
  private readonly engine: PanelEngine;
  private readonly title: string;
  private rows: ReportRow[] = [];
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
    this.folder = vscode.Uri.file(scope.folder);
    this.title = `${scope.paths.length > 1 ? 'Selection in ' : ''}${path.basename(scope.folder) || scope.folder}`;
    this.panel.title = `Report: ${this.title}`;
    this.panel.webview.onDidReceiveMessage((request: ReportRequest) =>
      this.attempt(() => this.receive(request)),
    );
    this.panel.onDidDispose(() => {
      this.disposed = true;
      this.controller.abort();
    });
    loadPage(this.panel.webview, services.extensionUri, 'report');
    void this.attempt(() => this.run(true));
  }

  private get assumedUnit(): string | null {
    return panelSettings(this.folder).assumedUnit;
  }

  private uriOf({ file }: ReportRow): vscode.Uri {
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
        return this.run(this.rows.length === 0);
      case 'restart':
        return this.run(true);
      case 'open':
        return vscode.commands.executeCommand('meshlens.inspect', this.uriOf(this.rows[request.row]));
      case 'export':
        return this.save(request.format, request.rows);
    }
  }

  private async run(afresh: boolean): Promise<void> {
    this.controller.abort();
    const { signal } = (this.controller = new AbortController());
    try {
      if (afresh) await this.search(signal);
      this.update('inspecting');
      for (const [index, row] of this.rows.entries()) {
        if (row.inspection || row.error) continue;
        const inspected = await this.inspect(row, signal);
        signal.throwIfAborted();
        this.changed.push([index, (this.rows[index] = inspected)]);
        this.updateTimer ??= setTimeout(() => this.update(), UPDATE_MILLISECONDS);
      }
      this.update('done');
    } catch (error) {
      if (signal === this.controller.signal) this.update('cancelled');
      if (!signal.aborted) throw error;
    }
  }

  private async search(signal: AbortSignal): Promise<void> {
    this.rows = [];
    this.stage = 'searching';
    this.sendAll();
    const files = await findMeshFiles(this.scope.paths, signal);
    signal.throwIfAborted();
    this.rows = files.map((file) => ({ file: path.relative(this.folder.fsPath, file) || '.' }));
    this.sendAll();
  }

  /** In the background, so that open panels stay quick meanwhile. */
  private async inspect(row: ReportRow, signal: AbortSignal): Promise<ReportRow> {
    const options = { ...computeOptions(), signal, background: true };
    let opened;
    try {
      opened = await this.engine.run(
        'open',
        { path: this.uriOf(row).fsPath, sideFileRoots: sideFileRoots(this.uriOf(row)) },
        options,
      );
      const { inspection } = await this.engine.run('inspect', { mesh: opened.mesh.id }, options);
      return { ...row, inspection };
    } catch (error) {
      return { ...row, error: toFailure(error).message };
    } finally {
      if (opened) this.engine.release(opened.mesh.id);
    }
  }

  private sendAll(): void {
    this.changed = [];
    const { scope, title, assumedUnit, rows, stage } = this;
    this.post({ type: 'report', scope, title, assumedUnit, rows, stage });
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

  private async save(format: ExportFormat, indices: number[]): Promise<void> {
    const text = exportReport(
      indices.map((index) => this.rows[index]),
      format,
      this.assumedUnit,
    );
    const target = await vscode.window.showSaveDialog({
      title: 'Export the Report',
      defaultUri: vscode.Uri.joinPath(this.folder, `mesh-report.${format}`),
      filters: { [format.toUpperCase()]: [format] },
    });
    if (!target) return;
    requireOnDisk(target);
    await replaceFile(target.fsPath, (temporary) => writeFile(temporary, text)).catch((error) => {
      throw new Error(`${fileName(target)}: ${toFailure(error).message}`);
    });
    void announceSaved(target, []);
  }
}
