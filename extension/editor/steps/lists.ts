import * as vscode from 'vscode';
import type { KeptSteps } from '../../protocol/kept-steps';
import { StepStore } from './store';

const keyOf = (uri: vscode.Uri) => (uri.scheme === 'file' ? uri.fsPath : uri.toString());

/** Every file's kept steps, shared by the panels that show it, and following it when VS Code renames it. */
export class StepLists implements vscode.Disposable {
  private readonly store: StepStore;
  private readonly changed = new vscode.EventEmitter<{ file: string; by?: object }>();
  private readonly renames: vscode.Disposable;

  constructor(storage: vscode.Uri) {
    this.store = new StepStore(vscode.Uri.joinPath(storage, 'steps').fsPath);
    this.renames = vscode.workspace.onDidRenameFiles(async ({ files }) => {
      for (const { oldUri, newUri } of files) {
        for (const file of await this.store.move(keyOf(oldUri), keyOf(newUri))) this.changed.fire({ file });
      }
    });
  }

  read(uri: vscode.Uri) {
    return this.store.read(keyOf(uri));
  }

  /** `by` is not told of its own change. */
  async write(uri: vscode.Uri, kept: KeptSteps, by: object): Promise<void> {
    await this.store.write(keyOf(uri), kept);
    this.changed.fire({ file: keyOf(uri), by });
  }

  renewMark(uri: vscode.Uri): Promise<void> {
    return this.store.renewMark(keyOf(uri));
  }

  onDidChange(uri: vscode.Uri, listener: object, onChange: () => void): vscode.Disposable {
    return this.changed.event(({ file, by }) => file === keyOf(uri) && by !== listener && onChange());
  }

  dispose(): void {
    this.renames.dispose();
    this.changed.dispose();
  }
}
