import * as vscode from 'vscode';
import type { PreviewProvider } from '../editor/provider';
import { isMeshFile } from '../engine/mesh-files';
import { MESH_EXTENSIONS } from '../protocol/operations/files';

/** The file that a command acts on: its argument, else the active mesh, else one that the user picks. */
export async function targetOf(
  argument: unknown,
  previews: PreviewProvider,
): Promise<vscode.Uri | undefined> {
  if (argument instanceof vscode.Uri) return argument;
  if (previews.active) return previews.active.uri;
  const text = vscode.window.activeTextEditor?.document.uri;
  if (text && isMeshFile(text.path)) return text;
  const extensions = MESH_EXTENSIONS.flatMap((extension) => [extension, extension.toUpperCase()]);
  const picked = await vscode.window.showOpenDialog({
    title: 'Open a Mesh',
    filters: { Meshes: extensions },
  });
  return picked?.[0];
}
