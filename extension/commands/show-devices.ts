import * as vscode from 'vscode';
import xbytes from 'xbytes';
import { computeOptions } from '../editor/settings';
import { describeBackend } from '../editor/status-bar';
import type { Device, MeshEngine } from '../protocol/engine';

const size = (bytes: number) => xbytes(bytes, { iec: true, fixed: 1 });

function deviceItem({ index, name, computeCapability, memory, freeMemory, problem, limits }: Device) {
  const free = freeMemory === null ? '' : `, ${size(freeMemory)} free`;
  return {
    label: `$(circuit-board) GPU ${index}: ${name}`,
    description: `compute capability ${computeCapability}, ${size(memory)}${free}`,
    detail:
      problem ??
      [
        `${limits.multiprocessors} multiprocessors`,
        `${limits.threadsPerBlock} threads and ${size(limits.sharedMemoryPerBlock)} shared a block`,
        `${limits.blocksPerLaunch.toLocaleString('en-US')} blocks a launch`,
        ...(limits.watchdog ? ['display watchdog'] : []),
      ].join(', '),
  };
}

export async function showDevices(engine: MeshEngine, log: vscode.OutputChannel): Promise<void> {
  const devices = await engine.devices(computeOptions());
  const items: (vscode.QuickPickItem & { act?: () => unknown })[] = [
    { label: `$(chip) ${describeBackend(devices)}`, description: 'in use', detail: devices.reason },
    ...devices.devices.map(deviceItem),
    { label: '', kind: vscode.QuickPickItemKind.Separator },
    {
      label: '$(gear) Change the back end, device or memory limit',
      act: () => vscode.commands.executeCommand('workbench.action.openSettings', 'meshlens.'),
    },
    { label: '$(output) Show timings', act: () => log.show() },
  ];
  const choice = await vscode.window.showQuickPick(items, { title: 'Mesh Lens: Devices' });
  await choice?.act?.();
}
