import * as vscode from 'vscode';
import type { Devices, MeshEngine } from '../protocol/engine';
import { toFailure } from '../protocol/errors';
import type { PreviewProvider } from './provider';
import { computeOptions, onDidChangeSettings } from './settings';

/** Looking for GPUs takes the engine's queue for a moment, so the first picture goes ahead of it. */
const DISCOVERY_DELAY_MILLISECONDS = 1500;

export function describeBackend({ backend, device, devices, engine, threads }: Devices): string {
  const cpu = engine === 'wasm' ? 'CPU (WebAssembly)' : 'CPU';
  if (backend === 'cpu') return `${cpu}, ${threads} ${threads === 1 ? 'thread' : 'threads'}`;
  return `CUDA, ${devices.find(({ index }) => index === device)?.name ?? 'GPU'}`;
}

/** Shows the back end while a mesh is the active editor. */
export function showBackendInStatusBar(engine: MeshEngine, previews: PreviewProvider): vscode.Disposable {
  const item = vscode.window.createStatusBarItem('meshlens.backend', vscode.StatusBarAlignment.Right, 100);
  item.name = 'Mesh Lens Back End';
  item.command = 'meshlens.showDevices';
  item.text = '$(chip) Mesh Lens';
  let discovery: NodeJS.Timeout | undefined;

  async function discover(): Promise<void> {
    try {
      const devices = await engine.devices({ ...computeOptions(), lookOnly: true });
      item.text = `$(chip) ${describeBackend(devices)}`;
      item.tooltip = `Mesh Lens: ${devices.reason}`;
    } catch (error) {
      item.text = '$(warning) Mesh Lens';
      item.tooltip = toFailure(error).message;
      discovery = undefined;
    }
  }

  function refresh(): void {
    if (!previews.active) return item.hide();
    item.show();
    discovery ??= setTimeout(discover, DISCOVERY_DELAY_MILLISECONDS);
  }

  return vscode.Disposable.from(
    item,
    previews.onDidChange(refresh),
    onDidChangeSettings(() => {
      clearTimeout(discovery);
      discovery = undefined;
      refresh();
    }),
    { dispose: () => clearTimeout(discovery) },
  );
}
