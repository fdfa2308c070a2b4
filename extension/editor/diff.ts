// VS Code shows a diff of two meshes as two panels that know nothing of each other, and calls neither active.
import * as vscode from 'vscode';
import { fileName, folderOf } from './files';
import type { Preview } from './preview';
import { gitSideOf } from './reading';

/** The two panels that one tab of the group shows, the newer version last. */
export function diffIn(group: vscode.TabGroup, previews: Iterable<Preview>): [Preview, Preview] | undefined {
  if (group.activeTab?.input instanceof vscode.TabInputCustom) return undefined;
  const shown = [...previews].filter(({ panel }) => panel.visible && panel.viewColumn === group.viewColumn);
  const newness = ({ uri }: Preview) => (uri.scheme === 'file' ? 2 : gitSideOf(uri)?.ref === '' ? 1 : 0);
  return shown.length === 2
    ? (shown.sort((a, b) => newness(a) - newness(b)) as [Preview, Preview])
    : undefined;
}

/** What tells a side from its partner. A version in Git is named when it is read. */
export function labelOf(own: vscode.Uri, partner: vscode.Uri): string {
  if (own.scheme === 'file' && gitSideOf(partner)) return 'Working tree';
  if (fileName(own) !== fileName(partner)) return fileName(own);
  if (own.scheme !== partner.scheme) return own.scheme === 'file' ? 'On disk' : 'Other version';
  return `${fileName(folderOf(own))}/${fileName(own)}`;
}
