import path from 'node:path';
import * as vscode from 'vscode';
import { MESH_EXTENSIONS } from '../protocol/formats';

export const fileName = (uri: vscode.Uri) => path.posix.basename(uri.path);
export const folderOf = (uri: vscode.Uri) => vscode.Uri.joinPath(uri, '..');

export async function askForMesh(title: string, defaultUri?: vscode.Uri): Promise<vscode.Uri | undefined> {
  const extensions = MESH_EXTENSIONS.flatMap((extension) => [extension, extension.toUpperCase()]);
  return (await vscode.window.showOpenDialog({ title, defaultUri, filters: { Meshes: extensions } }))?.[0];
}

/** Notifications turn [label](target) into a link, which could run a command. A file's text must not. */
export const withoutLinks = (text: string) => text.replaceAll('](', ']\u200b(');
