// The tools for coding agents, as VS Code's language-model tools.
import * as vscode from 'vscode';
import manifest from '../../package.json';
import { withoutLinks } from '../editor/files';
import { computeOptions, panelSettings } from '../editor/settings';
import type { MeshEngine, Progress } from '../protocol/engine';
import { isCancellation } from '../protocol/errors';

/** What VS Code 1.95 added. The types that we build against are those of 1.90, where the extension must load. */
interface ToolApi {
  lm?: { registerTool?(name: string, tool: object): vscode.Disposable };
  LanguageModelToolResult: new (parts: object[]) => object;
  LanguageModelTextPart: new (text: string) => object;
  LanguageModelDataPart: { image(data: Uint8Array, mimeType: string): object };
}

const api = vscode as unknown as ToolApi;

/** Earlier versions have the class too, but as a proposal that they refuse in a result. */
const takesImages = vscode.version.localeCompare('1.106', 'en', { numeric: true }) >= 0;
const NO_IMAGES =
  'The picture cannot be shown: that needs VS Code 1.106, or these tools from `meshlens mcp`.';

const load = () => import(/* webpackChunkName: "tools" */ '../tools');

function toolNamed(name: string, engine: MeshEngine): object {
  async function answer(input: object, signal: AbortSignal, onProgress: (progress: Progress) => void) {
    const { callTool, TOOLS } = await load();
    const folders = vscode.workspace.workspaceFolders
      ?.map(({ uri }) => uri)
      .filter(({ scheme }) => scheme === 'file');
    if (!folders?.length)
      throw new Error('These tools work inside the workspace, and no folder on disk is open.');
    return callTool(TOOLS[name], input, {
      engine,
      roots: folders.map(({ fsPath }) => fsPath),
      options: { ...computeOptions(), signal, onProgress },
      assumeUnit: panelSettings(folders[0]).assumedUnit ?? undefined,
    });
  }

  return {
    async prepareInvocation({ input }: { input: Record<string, unknown> }) {
      const { title, writes } = (await load()).TOOLS[name];
      const asText = (text: string) => new vscode.MarkdownString().appendText(text);
      return {
        invocationMessage: asText(`${title}: ${input.path}`),
        confirmationMessages: writes && { title, message: asText(`${writes(input)}?`) },
      };
    },

    async invoke({ input }: { input: object }, token: vscode.CancellationToken) {
      if (token.isCancellationRequested) throw new vscode.CancellationError();
      const controller = new AbortController();
      const listener = token.onCancellationRequested(() => controller.abort());
      const status = { location: vscode.ProgressLocation.Window, title: manifest.displayName };
      try {
        const { text, png, failed } = await vscode.window.withProgress(status, (progress) =>
          answer(input, controller.signal, ({ stage, fraction }) =>
            progress.report({ message: withoutLinks(`${stage} ${Math.round(100 * fraction)}%`) }),
          ),
        );
        if (failed) throw new Error(text);
        const parts = [new api.LanguageModelTextPart(text)];
        if (png)
          parts.push(
            takesImages
              ? api.LanguageModelDataPart.image(png, 'image/png')
              : new api.LanguageModelTextPart(NO_IMAGES),
          );
        return new api.LanguageModelToolResult(parts);
      } catch (error) {
        throw isCancellation(error) ? new vscode.CancellationError() : error;
      } finally {
        listener.dispose();
      }
    },
  };
}

export function registerAgentTools(engine: MeshEngine): vscode.Disposable {
  const registered = manifest.contributes.languageModelTools.flatMap(
    ({ name }) =>
      api.lm?.registerTool?.(name, toolNamed(name.replace(`${manifest.name}_`, ''), engine)) ?? [],
  );
  return vscode.Disposable.from(...registered);
}
