import * as vscode from 'vscode';
import { withoutLinks } from '../editor/files';
import type { Services } from '../editor/preview';
import type { PreviewProvider } from '../editor/provider';
import { toFailure } from '../protocol/errors';
import type { HostEvent } from '../protocol/messages';
import { showDevices } from './show-devices';
import { targetOf } from './target';

type Command = (...parameters: unknown[]) => Promise<unknown>;

export function registerCommands(previews: PreviewProvider, services: Services): vscode.Disposable {
  /** A command that opens its file's panel, and then tells it something. */
  const inPanel =
    (event?: HostEvent): Command =>
    async (argument) => {
      const uri = await targetOf(argument, previews);
      const preview = uri && (await previews.show(uri));
      if (event) preview?.send(event);
    };

  const commands: Record<string, Command> = {
    'meshlens.open': inPanel(),
    'meshlens.showNormals': inPanel({ type: 'showView', view: 'normals' }),
    'meshlens.showInsideOutside': inPanel({ type: 'showView', view: 'insideOutside' }),
    'meshlens.simplify': inPanel({ type: 'showView', view: 'simplify' }),
    'meshlens.saveResultAs': inPanel({ type: 'command', command: 'saveResult' }),
    'meshlens.saveScreenshot': inPanel({ type: 'command', command: 'saveScreenshot' }),
    'meshlens.openSample': () =>
      previews.show(vscode.Uri.joinPath(services.extensionUri, 'media', 'sample.ply')),
    'meshlens.showDevices': () => showDevices(services.engine, services.log),
  };

  return vscode.Disposable.from(
    ...Object.entries(commands).map(([id, command]) =>
      vscode.commands.registerCommand(id, async (...parameters: unknown[]) => {
        try {
          await command(...parameters);
        } catch (error) {
          void vscode.window.showErrorMessage(withoutLinks(`Mesh Lens: ${toFailure(error).message}`));
        }
      }),
    ),
  );
}
