import { stat } from 'node:fs/promises';
import * as vscode from 'vscode';
import type { SequencePlace } from '../protocol/messages';
import { fileName, folderOf } from './files';
import { Follower, PACE, trailFrom } from './follower';
import { numberedSiblings } from './sequence';

interface Listeners {
  onStep(): void;
  onPlace(place: SequencePlace | null): void;
}

/** The file that a panel shows, which may be one of a numbered series that is still growing. */
export class Series {
  /** Of the folder's list of names. */
  readonly follower = new Follower(() => void this.list());
  private siblings: string[] = [];

  constructor(
    public uri: vscode.Uri,
    private readonly listeners: Listeners,
  ) {}

  async start(): Promise<void> {
    if (this.uri.scheme !== 'file') return;
    const folder = folderOf(this.uri).fsPath;
    const stamp = () => stat(folder).then(({ ino, size, ctimeMs }) => [ino, size, ctimeMs]);
    this.follower.follow(await trailFrom(stamp, PACE.disk));
    await this.list();
  }

  /** Stops at either end of the series. */
  step(by: number): void {
    this.goTo(this.siblings[Math.max(0, Math.min(this.siblings.length - 1, this.index + by))]);
  }

  goTo(name: string | undefined): void {
    if (name === undefined || name === fileName(this.uri)) return;
    this.uri = vscode.Uri.joinPath(folderOf(this.uri), name);
    this.reportPlace();
    this.listeners.onStep();
  }

  /** Goes back to where the user had stepped. Any other name is ignored. */
  resumeAt(name: string): void {
    if (numberedSiblings(fileName(this.uri), [name]).includes(name)) {
      this.uri = vscode.Uri.joinPath(folderOf(this.uri), name);
    }
  }

  reportPlace(): void {
    const count = this.siblings.length;
    this.listeners.onPlace(count > 1 ? { index: this.index, count } : null);
  }

  private get index(): number {
    return this.siblings.indexOf(fileName(this.uri));
  }

  private async list(): Promise<void> {
    const entries = await vscode.workspace.fs.readDirectory(folderOf(this.uri)).then(undefined, () => []);
    const names = entries.map(([name]) => name);
    this.siblings = numberedSiblings(fileName(this.uri), names);
    this.reportPlace();
  }
}
