import * as vscode from 'vscode';
import { parseByteSize } from '../engine/byte-size';
import type { ComputeOptions } from '../protocol/engine';
import { EngineError, type Setting } from '../protocol/errors';
import type { PanelSettings } from '../protocol/messages';

const configuration = (scope?: vscode.Uri) => vscode.workspace.getConfiguration('meshlens', scope);

function memoryLimit(): number | undefined {
  const text = String(configuration().get('memoryLimit') ?? '').trim();
  const bytes = parseByteSize(text);
  if (bytes || !text) return bytes;
  const message = `the setting meshlens.memoryLimit is "${text}". Use a size such as 2GiB.`;
  throw new EngineError('usage', message, { setting: 'memoryLimit' });
}

export const tessellationSetting = () =>
  String(configuration().get('tessellation') ?? '').trim() || undefined;

export function computeOptions(): ComputeOptions {
  return {
    backend: configuration().get('backend', 'auto'),
    device: configuration().get<number | null>('device') ?? undefined,
    memoryLimit: memoryLimit(),
    tessellation: tessellationSetting(),
  };
}

export function displayBudget(): number {
  return Math.max(1000, Math.round(configuration().get('displayTriangles', 2_000_000)));
}

export function panelSettings(file: vscode.Uri): PanelSettings {
  const unit = configuration(file).get<string>('assumedUnit', 'none');
  return { upAxis: configuration(file).get('upAxis', 'auto'), assumedUnit: unit === 'none' ? null : unit };
}

export function onDidChangeSettings(listener: () => void): vscode.Disposable {
  return vscode.workspace.onDidChangeConfiguration((event) => {
    if (event.affectsConfiguration('meshlens')) listener();
  });
}

/** On the tab whose value counts. In a remote window, the user's own tab lacks the settings of a machine. */
export async function openComputeSettings(setting?: Setting): Promise<void> {
  const inWorkspace = setting && configuration().inspect(setting)?.workspaceValue !== undefined;
  const tab = inWorkspace ? 'Workspace' : vscode.env.remoteName ? 'Remote' : 'Global';
  await vscode.commands.executeCommand(`workbench.action.open${tab}Settings`, {
    query: `meshlens.${setting ?? ''}`,
  });
}
