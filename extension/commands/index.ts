import * as vscode from 'vscode';
import { withoutLinks } from '../editor/files';
import { chooseOther, otherFile } from '../editor/other-mesh';
import type { Services } from '../editor/preview';
import type { PreviewProvider } from '../editor/provider';
import { toFailure } from '../protocol/errors';
import type { HostEvent, ViewId } from '../protocol/messages';
import { definitionOf, STEP_NAMES, type StepName } from '../protocol/steps';
import { applyRecipe } from './apply-recipe';
import { askForFolder, showReport } from './inspect';
import { showDevices } from './show-devices';
import { namesFile, targetOf, urisIn } from './target';
import { viewAsMesh } from './view-as-mesh';

type Command = (...parameters: unknown[]) => Promise<unknown>;

export function registerCommands(previews: PreviewProvider, services: Services): vscode.Disposable {
  /** A command that opens its file's panel, and then tells it something. */
  const inPanel =
    (event?: HostEvent): Command =>
    async (argument, context) => {
      const uri = await targetOf(argument, previews);
      const { active } = previews;
      // In a diff, both sides change their view. A comparison needs a tab of its own.
      if (
        event &&
        event.type !== 'compareWith' &&
        active?.partner &&
        !namesFile(argument, context) &&
        `${uri}` === `${active.uri}`
      ) {
        if (event.type === 'showView') active.partner.send(event);
        return active.send(event);
      }
      const preview = uri && (await previews.show(uri));
      if (namesFile(argument, context)) preview?.showOwnFile();
      if (event) preview?.send(event);
    };

  const inspect: Command = async (...parameters) =>
    (await showReport(urisIn(parameters), services)) ||
    inPanel({ type: 'showView', view: 'findings' })(...parameters);

  const compare: Command = async (...parameters) => {
    const [first, second, ...more] = urisIn(parameters);
    if (more.length > 0) throw new Error(`select two meshes to compare, not ${more.length + 2}.`);
    const uri = await targetOf(first, previews);
    const other = second ? otherFile(second) : uri && (await chooseOther(uri));
    if (other) await inPanel({ type: 'compareWith', other })(uri, first ? parameters[1] : {});
  };

  /** A step that takes two meshes takes them from the selection, the one that was clicked first. */
  const addStep =
    (operation: StepName): Command =>
    async (...parameters) => {
      const { title, inputs } = definitionOf(operation);
      const [, second, ...more] = inputs.includes('other') ? urisIn(parameters) : [];
      if (more.length > 0) throw new Error(`select two meshes for ${title}, not ${more.length + 2}.`);
      await inPanel({ type: 'addStep', operation, options: second ? { other: second.fsPath } : {} })(
        ...parameters,
      );
    };

  /** The walkthrough names a view, and ticks off its step by the context. */
  const openSample: Command = async (view) => {
    const preview = await previews.show(vscode.Uri.joinPath(services.extensionUri, 'media', 'sample.ply'));
    if (typeof view !== 'string') return;
    preview.send({ type: 'showView', view: view as ViewId });
    await vscode.commands.executeCommand('setContext', 'meshlens.sampleView', view);
  };

  const openManual: Command = async () =>
    vscode.commands.executeCommand(
      'markdown.showPreview',
      vscode.Uri.joinPath(services.extensionUri, 'docs', 'README.md'),
    );

  const commands: Record<string, Command> = {
    'meshlens.open': inPanel(),
    'meshlens.showNormals': inPanel({ type: 'showView', view: 'normals' }),
    'meshlens.showInsideOutside': inPanel({ type: 'showView', view: 'insideOutside' }),
    'meshlens.inspect': inspect,
    'meshlens.inspectFolder': async () => showReport(await askForFolder(), services),
    'meshlens.probe': inPanel({ type: 'showView', view: 'probe' }),
    'meshlens.measure': inPanel({ type: 'showView', view: 'measure' }),
    ...Object.fromEntries(STEP_NAMES.map((name) => [`meshlens.${name}`, addStep(name)])),
    'meshlens.addStep': inPanel({ type: 'command', command: 'listSteps' }),
    'meshlens.saveRecipe': inPanel({ type: 'command', command: 'saveRecipe' }),
    'meshlens.loadRecipe': inPanel({ type: 'command', command: 'loadRecipe' }),
    'meshlens.copyCommandLine': inPanel({ type: 'command', command: 'copyCommandLine' }),
    'meshlens.applyRecipe': (...parameters) => applyRecipe(urisIn(parameters), services),
    'meshlens.compare': compare,
    'meshlens.compareWithHead': inPanel({ type: 'compareWith', other: { kind: 'head' } }),
    'meshlens.saveResultAs': inPanel({ type: 'command', command: 'saveResult' }),
    'meshlens.saveScreenshot': inPanel({ type: 'command', command: 'saveScreenshot' }),
    'meshlens.viewAsMesh': (argument) => viewAsMesh(argument, previews, services),
    'meshlens.openSample': openSample,
    'meshlens.openManual': openManual,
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
