import path from 'node:path';
import type * as vscode from 'vscode';

/** Puts bin/ on the integrated terminal's PATH. Its launchers use VS Code's Node: GPU machines often have no other. */
export function addToTerminalPath(context: vscode.ExtensionContext): void {
  const environment = context.environmentVariableCollection;
  environment.description = 'Adds the meshlens command';
  environment.replace('MESHLENS_NODE', process.execPath);
  // Last, so that a user's own installation wins; and again after the shell's profile, which may reset PATH.
  environment.append('PATH', path.delimiter + context.asAbsolutePath('bin'), {
    applyAtProcessCreation: true,
    applyAtShellIntegration: true,
  });
}
