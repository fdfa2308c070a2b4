// The mesh that a panel compares its own with.
import * as vscode from 'vscode';
import type { RunOptions } from '../protocol/engine';
import { EngineError, toFailure } from '../protocol/errors';
import type { OpenedOther, OtherMesh } from '../protocol/messages';
import { askForMesh, fileName, folderOf, openMesh } from './files';
import { type GitOptions, headLogOf, readAtHead } from './git-head';
import type { PanelEngine } from './panel-engine';

export const otherFile = (uri: vscode.Uri): OtherMesh => ({ kind: 'file', uri: uri.toString() });

export async function chooseOther(own: vscode.Uri): Promise<OtherMesh | null> {
  const uri = await askForMesh(`Compare ${fileName(own)} With`, folderOf(own));
  return uri ? otherFile(uri) : null;
}

function gitFor(own: vscode.Uri, signal?: AbortSignal): GitOptions {
  if (own.scheme !== 'file') throw new EngineError('usage', `${fileName(own)} is not a file on disk.`);
  if (!vscode.workspace.isTrusted) {
    // A repository's configuration can name programs for Git to run.
    throw new EngineError('usage', 'Comparing with HEAD runs Git, which needs a trusted workspace.');
  }
  const [configured] = [
    vscode.workspace.getConfiguration('git').get<string | string[] | null>('path'),
  ].flat();
  return { git: configured || 'git', signal };
}

/** The file that changes when the other mesh does. */
export async function fileBehind(own: vscode.Uri, other: OtherMesh): Promise<vscode.Uri | undefined> {
  if (other.kind === 'file') return vscode.Uri.parse(other.uri);
  try {
    return vscode.Uri.file(await headLogOf(own.fsPath, gitFor(own)));
  } catch {
    return undefined; // Reading HEAD says what is wrong.
  }
}

/** Unlike the engine's, a failure's message here names its file. */
export async function openOther(
  engine: PanelEngine,
  own: vscode.Uri,
  other: OtherMesh,
  options: RunOptions,
): Promise<OpenedOther> {
  const uri = other.kind === 'file' ? vscode.Uri.parse(other.uri) : own;
  const head = other.kind === 'head' ? await readAtHead(own.fsPath, gitFor(own, options.signal)) : undefined;
  const namesake =
    fileName(uri) === fileName(own) && uri.path !== own.path ? `${fileName(folderOf(uri))}/` : '';
  const name = head ? `${fileName(own)} at HEAD` : namesake + fileName(uri);
  try {
    return { ...(await openMesh(engine, uri, options, head?.bytes)), name, commit: head?.commit };
  } catch (error) {
    const { kind, message } = toFailure(error);
    throw new EngineError(kind, `${name}: ${message}`);
  }
}
