import * as vscode from 'vscode';
import { folderOf } from '../editor/files';
import type { Services } from '../editor/preview';
import { Report } from '../editor/report';
import { isInside } from '../engine/files/roots';
import { isMeshFile } from '../engine/mesh-files';

export async function isFolder(uri: vscode.Uri): Promise<boolean> {
  const stat = await vscode.workspace.fs.stat(uri).then(undefined, () => undefined);
  return !!stat && (stat.type & vscode.FileType.Directory) !== 0;
}

const isUnder = (folder: vscode.Uri, uri: vscode.Uri) => isInside(folder.fsPath, uri.fsPath);

/** The deepest folder that holds the whole selection. A folder holds itself. */
export async function commonFolder(selection: vscode.Uri[]): Promise<vscode.Uri> {
  let folder = (await isFolder(selection[0])) ? selection[0] : folderOf(selection[0]);
  while (folder.path !== '/' && !selection.every((uri) => isUnder(folder, uri))) folder = folderOf(folder);
  return folder;
}

/** Opens a report on a folder, or on several meshes. For one file it does nothing, and gives false. */
export async function showReport(selection: vscode.Uri[], services: Services): Promise<boolean> {
  const areFolders = await Promise.all(selection.map(isFolder));
  if (selection.length < 2 && !areFolders[0]) return false;
  if (selection.some(({ scheme }) => scheme !== 'file')) throw new Error('a report needs files on disk.');
  const folder = await commonFolder(selection);
  const paths = selection.filter((uri, k) => areFolders[k] || isMeshFile(uri.path)).map((uri) => uri.fsPath);
  Report.show({ version: 1, folder: folder.fsPath, paths }, services);
  return true;
}

export async function askForFolder(title = 'Inspect Every Mesh in a Folder'): Promise<vscode.Uri[]> {
  const picked = await vscode.window.showOpenDialog({
    title,
    defaultUri: vscode.workspace.workspaceFolders?.[0]?.uri,
    canSelectFiles: false,
    canSelectFolders: true,
  });
  return picked ?? [];
}
