import * as vscode from 'vscode';
import { diffIn } from './diff';
import { Preview, type Services } from './preview';

export const VIEW_TYPE = 'meshlens.preview';

/** The custom editor, and the list of its open panels. */
export class PreviewProvider implements vscode.CustomReadonlyEditorProvider {
  private readonly previews = new Set<Preview>();
  private readonly changed = new vscode.EventEmitter<void>();
  /** Fires when a panel opens, closes, or gains or loses the focus. */
  readonly onDidChange = this.changed.event;

  constructor(private readonly services: Services) {}

  register(): vscode.Disposable {
    return vscode.Disposable.from(
      vscode.window.registerCustomEditorProvider(VIEW_TYPE, this, {
        supportsMultipleEditorsPerDocument: true,
        webviewOptions: { retainContextWhenHidden: true },
      }),
      vscode.window.tabGroups.onDidChangeTabGroups(() => this.changed.fire()),
      // Panels hear one by one that they were hidden or shown, so this waits until all have.
      this.onDidChange(() => setImmediate(() => this.pairDiffs())),
    );
  }

  /** In a diff, the newer side. */
  get active(): Preview | undefined {
    const own = [...this.previews].find((preview) => preview.panel.active && !preview.partner);
    return own ?? diffIn(vscode.window.tabGroups.activeTabGroup, this.previews)?.[1];
  }

  /** Brings a file's panel forward, or opens one. `beside` leaves the user's code in sight, and in focus. */
  async show(uri: vscode.Uri, { beside = false } = {}): Promise<Preview> {
    const open = this.find(uri);
    // Opening again, unlike revealing, also pins a tab that a single click opened.
    const viewColumn = open?.panel.viewColumn ?? (beside ? vscode.ViewColumn.Beside : undefined);
    const placement = { viewColumn, preview: false, preserveFocus: beside };
    await vscode.commands.executeCommand('vscode.openWith', uri, VIEW_TYPE, placement);
    return this.find(uri) ?? this.whenOpen(uri);
  }

  openCustomDocument(uri: vscode.Uri): vscode.CustomDocument {
    return { uri, dispose() {} };
  }

  resolveCustomEditor({ uri }: vscode.CustomDocument, panel: vscode.WebviewPanel): void {
    const preview = new Preview(uri, panel, this.services);
    this.previews.add(preview);
    panel.onDidChangeViewState(() => this.changed.fire());
    panel.onDidDispose(() => {
      this.previews.delete(preview);
      this.changed.fire();
    });
    this.changed.fire();
  }

  private pairDiffs(): void {
    for (const group of vscode.window.tabGroups.all) {
      const [older, newer] = diffIn(group, this.previews) ?? [];
      older?.pairWith(newer);
      newer?.pairWith(older);
    }
  }

  /** A panel that has a tab to itself. */
  private find(uri: vscode.Uri): Preview | undefined {
    const showing = [...this.previews].filter(
      (preview) => !preview.partner && preview.uri.toString() === uri.toString(),
    );
    return showing.find((preview) => preview.panel.active) ?? showing[0];
  }

  private whenOpen(uri: vscode.Uri): Promise<Preview> {
    return new Promise((resolve) => {
      const subscription = this.onDidChange(() => {
        const preview = this.find(uri);
        if (!preview) return;
        subscription.dispose();
        resolve(preview);
      });
    });
  }
}
