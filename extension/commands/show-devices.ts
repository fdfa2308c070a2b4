import * as vscode from 'vscode';
import xbytes from 'xbytes';
import { computeOptions, openComputeSettings } from '../editor/settings';
import { describeBackend } from '../editor/status-bar';
import type { Device, MeshEngine } from '../protocol/engine';
import { type Setting, toFailure } from '../protocol/errors';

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

/** What is in use and the GPUs, or the setting that keeps anything from running. */
async function survey(engine: MeshEngine): Promise<{ found: vscode.QuickPickItem[]; atFault?: Setting }> {
  try {
    const devices = await engine.devices(computeOptions());
    const inUse = {
      label: `$(chip) ${describeBackend(devices)}`,
      description: 'in use',
      detail: devices.reason,
    };
    return { found: [inUse, ...devices.devices.map(deviceItem)] };
  } catch (error) {
    const { message, setting } = toFailure(error);
    if (!setting) throw error;
    const { devices } = await engine.devices({ backend: 'cpu' });
    const stopped = {
      label: '$(error) Nothing can run',
      description: `because of the setting meshlens.${setting}`,
      detail: message,
    };
    return { found: [stopped, ...devices.map(deviceItem)], atFault: setting };
  }
}

export async function showDevices(engine: MeshEngine, log: vscode.OutputChannel): Promise<void> {
  const { found, atFault } = await survey(engine);
  const changeSettings = () => openComputeSettings(atFault);
  const items: (vscode.QuickPickItem & { act?: () => unknown })[] = [
    ...found.map((item) => ({ ...item, act: atFault && changeSettings })),
    { label: '', kind: vscode.QuickPickItemKind.Separator },
    {
      label: '$(gear) Change the back end, device or memory limit',
      act: changeSettings,
    },
    { label: '$(output) Show timings', act: () => log.show() },
  ];
  const choice = await vscode.window.showQuickPick(items, { title: 'Mesh Lens: Devices' });
  await choice?.act?.();
}
