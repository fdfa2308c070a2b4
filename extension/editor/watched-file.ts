import path from 'node:path';
import * as vscode from 'vscode';
import type { SequencePlace } from '../protocol/messages';
import { fileName, folderOf } from './files';
import { numberedSiblings } from './sequence';

/** A writer's burst of events is one change. */
const QUIET_MILLISECONDS = 150;
/** A script that never pauses is still followed. */
const LONGEST_WAIT_MILLISECONDS = 2000;
/** Exporters write these beside a mesh and under its name, often after it. */
const SIDE_FILES = /^\.(mtl|bin|png|jpe?g)$/i;

interface Listeners {
  onChange(): void;
  onSequence?(place: SequencePlace | null): void;
}

/** The file that a panel shows, which a script may rewrite, and which may be one of a numbered series. */
export class WatchedFile implements vscode.Disposable {
  private readonly watcher: vscode.FileSystemWatcher | undefined;
  private siblings: string[] = [];
  private changingSince: number | undefined;
  private changeTimer: NodeJS.Timeout | undefined;
  private listTimer: NodeJS.Timeout | undefined;

  constructor(
    public uri: vscode.Uri,
    private readonly listeners: Listeners,
  ) {
    if (uri.scheme !== 'file') return;
    // The folder is watched, not the file, so that deleting it or renaming over it does not end the watch.
    this.watcher = vscode.workspace.createFileSystemWatcher(new vscode.RelativePattern(folderOf(uri), '*'));
    this.watcher.onDidChange((changed) => this.noticeContent(changed));
    this.watcher.onDidCreate((created) => this.noticeEntry(created));
    this.watcher.onDidDelete((deleted) => this.noticeEntry(deleted));
  }

  async listSiblings(): Promise<void> {
    if (!this.watcher) return;
    const entries = await vscode.workspace.fs.readDirectory(folderOf(this.uri)).then(undefined, () => []);
    const names = entries.map(([name]) => name);
    this.siblings = numberedSiblings(fileName(this.uri), names);
    this.reportPlace();
  }

  /** Stops at either end of the series. */
  step(by: number): void {
    this.goTo(this.siblings[Math.max(0, Math.min(this.siblings.length - 1, this.index + by))]);
  }

  goTo(name: string | undefined): void {
    if (name === undefined || name === fileName(this.uri)) return;
    this.uri = vscode.Uri.joinPath(folderOf(this.uri), name);
    this.reportPlace();
    this.listeners.onChange();
  }

  /** Goes back to where the user had stepped. Any other name is ignored. */
  resumeAt(name: string): void {
    if (numberedSiblings(fileName(this.uri), [name]).includes(name)) {
      this.uri = vscode.Uri.joinPath(folderOf(this.uri), name);
    }
  }

  dispose(): void {
    this.watcher?.dispose();
    clearTimeout(this.changeTimer);
    clearTimeout(this.listTimer);
  }

  private get index(): number {
    return this.siblings.indexOf(fileName(this.uri));
  }

  private reportPlace(): void {
    const count = this.siblings.length;
    this.listeners.onSequence?.(count > 1 ? { index: this.index, count } : null);
  }

  private noticeContent(changed: vscode.Uri): void {
    const [own, other] = [this.uri, changed].map((uri) => path.posix.parse(uri.path));
    if (other.name !== own.name || (other.ext !== own.ext && !SIDE_FILES.test(other.ext))) return;
    this.changingSince ??= Date.now();
    if (Date.now() - this.changingSince > LONGEST_WAIT_MILLISECONDS) return;
    clearTimeout(this.changeTimer);
    this.changeTimer = setTimeout(() => {
      this.changingSince = undefined;
      this.listeners.onChange();
    }, QUIET_MILLISECONDS);
  }

  private noticeEntry(entry: vscode.Uri): void {
    this.noticeContent(entry);
    if (numberedSiblings(fileName(this.uri), [fileName(entry)]).length < 2) return;
    clearTimeout(this.listTimer);
    this.listTimer = setTimeout(() => void this.listSiblings(), QUIET_MILLISECONDS);
  }
}
