import * as vscode from 'vscode';
import { askForMesh } from '../editor/files';
import type { PreviewProvider } from '../editor/provider';
import { isMeshFile } from '../engine/mesh-files';

/** The file that a command acts on: its argument, else the active mesh, else one that the user picks. */
export async function targetOf(
  argument: unknown,
  previews: PreviewProvider,
): Promise<vscode.Uri | undefined> {
  if (argument instanceof vscode.Uri) return argument;
  if (previews.active) return previews.active.uri;
  const text = vscode.window.activeTextEditor?.document.uri;
  if (text && isMeshFile(text.path)) return text;
  return askForMesh('Open a Mesh');
}

/** The files among a command's arguments, each once. The Explorer gives the clicked one, and then all selected. */
export function urisIn(parameters: unknown[]): vscode.Uri[] {
  const uris = parameters.flat().filter((parameter) => parameter instanceof vscode.Uri);
  return [...new Map(uris.map((uri) => [uri.toString(), uri])).values()];
}

/** False from the palette, and from a tab's menus, which pass their group: those mean whatever the tab shows. */
export const namesFile = (argument: unknown, context: unknown): boolean =>
  argument instanceof vscode.Uri && (context === undefined || Array.isArray(context));
