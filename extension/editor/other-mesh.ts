// The mesh that a panel compares its own with.
import * as vscode from 'vscode';
import { fromFailure, toFailure } from '../protocol/errors';
import type { OpenedOther, OtherMesh } from '../protocol/messages';
import { askForMesh, fileName, folderOf } from './files';
import { gitSideOf, readCommitted, type ReadContext, readMesh } from './reading';

export const otherFile = (uri: vscode.Uri): OtherMesh => ({ kind: 'file', uri: uri.toString() });

export async function chooseOther(own: vscode.Uri): Promise<OtherMesh | null> {
  const side = gitSideOf(own);
  const uri = await askForMesh(
    `Compare ${fileName(own)} With`,
    folderOf(side ? vscode.Uri.file(side.path) : own),
  );
  return uri ? otherFile(uri) : null;
}

/** Unlike the engine's, a failure's message here names its file. */
const naming =
  (name: string) =>
  (error: unknown): never => {
    const failure = toFailure(error);
    const isSentence = /^(is|has|could) /.test(failure.message);
    throw fromFailure({ ...failure, message: `${name}${isSentence ? '' : ':'} ${failure.message}` });
  };

export async function openOther(
  own: vscode.Uri,
  other: OtherMesh,
  context: ReadContext,
): Promise<OpenedOther> {
  if (other.kind === 'head') {
    // Only what the readers refuse is about the committed version. The rest is about finding it.
    const opened = await readCommitted(own, context).catch((error) =>
      naming(toFailure(error).sources ? `${fileName(own)} at HEAD` : fileName(own))(error),
    );
    return { ...opened, name: `${opened.name} at HEAD`, commit: opened.version?.commit };
  }
  const uri = vscode.Uri.parse(other.uri);
  const namesake =
    fileName(uri) === fileName(own) && uri.path !== own.path ? `${fileName(folderOf(uri))}/` : '';
  const name = namesake + fileName(uri);
  return { ...(await readMesh(uri, context).catch(naming(name))), name };
}
