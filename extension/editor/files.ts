import { constants, open } from 'node:fs/promises';
import path from 'node:path';
import * as vscode from 'vscode';
import { EngineError } from '../protocol/errors';
import type { OpenedFile } from '../protocol/messages';
import { MESH_EXTENSIONS } from '../protocol/formats';
import type { RunOptions } from '../protocol/engine';
import type { PanelEngine } from './panel-engine';

export const fileName = (uri: vscode.Uri) => path.posix.basename(uri.path);
export const folderOf = (uri: vscode.Uri) => vscode.Uri.joinPath(uri, '..');

/** In an untrusted workspace, a mesh may name side files only in its own folder or the workspace. */
function sideFileRoots(uri: vscode.Uri): string[] | undefined {
  if (uri.scheme !== 'file') return [];
  if (vscode.workspace.isTrusted) return undefined;
  const folders = vscode.workspace.workspaceFolders?.map((folder) => folder.uri) ?? [];
  return [folderOf(uri), ...folders].filter(({ scheme }) => scheme === 'file').map((folder) => folder.fsPath);
}

async function sizeOf(uri: vscode.Uri): Promise<number> {
  try {
    return (await vscode.workspace.fs.stat(uri)).size;
  } catch (error) {
    if (error instanceof vscode.FileSystemError && error.code === 'FileNotFound') {
      throw new EngineError('input', 'does not exist. Was it moved or deleted?');
    }
    throw error;
  }
}

async function lacksFinalLineEnd(file: string, size: number): Promise<boolean> {
  const handle = await open(file, constants.O_RDONLY | constants.O_NONBLOCK); // A named pipe would block.
  const last = await handle.read(Buffer.alloc(1), 0, 1, Math.max(0, size - 1)).finally(() => handle.close());
  return !/[\r\n]/.test(last.buffer.toString());
}

/** A document that is not on disk, such as a Git revision, goes to the engine as bytes. */
export async function openMesh(
  engine: PanelEngine,
  uri: vscode.Uri,
  options: RunOptions,
  content?: Uint8Array,
): Promise<OpenedFile> {
  const size = content?.length ?? (await sizeOf(uri));
  const bytes = content ?? (uri.scheme === 'file' ? undefined : await vscode.workspace.fs.readFile(uri));
  const midLine = !bytes && (await lacksFinalLineEnd(uri.fsPath, size).catch(() => false));
  const params = { path: uri.fsPath, bytes, sideFileRoots: sideFileRoots(uri) };
  const { mesh, format, warnings } = await engine.run('open', params, options);
  return {
    name: fileName(uri),
    format,
    bytes: bytes?.length ?? size,
    endsMidLine: midLine && format === 'obj',
    mesh,
    warnings,
  };
}

export async function askForMesh(title: string, defaultUri?: vscode.Uri): Promise<vscode.Uri | undefined> {
  const extensions = MESH_EXTENSIONS.flatMap((extension) => [extension, extension.toUpperCase()]);
  return (await vscode.window.showOpenDialog({ title, defaultUri, filters: { Meshes: extensions } }))?.[0];
}

/** Notifications turn [label](target) into a link, which could run a command. A file's text must not. */
export const withoutLinks = (text: string) => text.replaceAll('](', ']\u200b(');
