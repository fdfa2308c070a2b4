import * as vscode from 'vscode';
import xbytes from 'xbytes';
import type { ComputeOptions } from '../protocol/engine';
import { EngineError } from '../protocol/errors';
import type { PanelSettings } from '../protocol/messages';

const configuration = (scope?: vscode.Uri) => vscode.workspace.getConfiguration('meshlens', scope);

function memoryLimit(): number | undefined {
  const text = configuration().get('memoryLimit', '').trim();
  if (!text) return undefined;
  const bytes = xbytes.parseSize(text);
  if (!bytes) {
    throw new EngineError('usage', `the setting meshlens.memoryLimit is "${text}". Use a size such as 2GiB.`);
  }
  return bytes;
}

export function computeOptions(): ComputeOptions {
  return {
    backend: configuration().get('backend', 'auto'),
    device: configuration().get<number | null>('device') ?? undefined,
    memoryLimit: memoryLimit(),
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
