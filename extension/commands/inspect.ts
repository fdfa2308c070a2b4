import path from 'node:path';
import * as vscode from 'vscode';
import { folderOf } from '../editor/files';
import type { Services } from '../editor/preview';
import { Report } from '../editor/report';
import { isMeshFile } from '../engine/mesh-files';

async function isFolder(uri: vscode.Uri): Promise<boolean> {
  const stat = await vscode.workspace.fs.stat(uri).then(undefined, () => undefined);
  return !!stat && (stat.type & vscode.FileType.Directory) !== 0;
}

function isUnder(folder: vscode.Uri, uri: vscode.Uri): boolean {
  return path.relative(folder.fsPath, uri.fsPath).split(path.sep)[0] !== '..';
}

/** Opens a report on a folder, or on several meshes. For one file it does nothing, and gives false. */
export async function showReport(selection: vscode.Uri[], services: Services): Promise<boolean> {
  const areFolders = await Promise.all(selection.map(isFolder));
  if (selection.length < 2 && !areFolders[0]) return false;
  if (selection.some(({ scheme }) => scheme !== 'file')) throw new Error('a report needs files on disk.');
  let folder = areFolders[0] ? selection[0] : folderOf(selection[0]);
  while (folder.path !== '/' && !selection.every((uri) => isUnder(folder, uri))) folder = folderOf(folder);
  const paths = selection.filter((uri, k) => areFolders[k] || isMeshFile(uri.path)).map((uri) => uri.fsPath);
  Report.show({ version: 1, folder: folder.fsPath, paths }, services);
  return true;
}

export async function askForFolder(): Promise<vscode.Uri[]> {
  const picked = await vscode.window.showOpenDialog({
    title: 'Inspect Every Mesh in a Folder',
    defaultUri: vscode.workspace.workspaceFolders?.[0]?.uri,
    canSelectFiles: false,
    canSelectFolders: true,
  });
  return picked ?? [];
}
