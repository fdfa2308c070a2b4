import type { HostEvent, HostMessage, PanelOperation, PanelOutcome } from '../../extension/protocol/messages';
import type { Params } from '../../extension/protocol/operations';
import { CallClient, type CallOptions } from './call-client';
import { vscode } from './vscode';

export const host = new CallClient((message) => vscode.postMessage(message));

export interface RunOptions extends CallOptions {
  /** Waits for other requests, and gives way to one that arrives meanwhile. */
  background?: boolean;
}

/** Runs one of the engine's operations. */
export async function run<Name extends PanelOperation>(
  name: Name,
  params: Params<Name>,
  { background, ...options }: RunOptions = {},
): Promise<PanelOutcome<Name>> {
  return (await host.call('run', { name, params, background }, options)) as PanelOutcome<Name>;
}

export function connect(onEvent: (event: HostEvent) => void, file: string): void {
  window.addEventListener('message', ({ data }: MessageEvent<HostMessage>) => {
    if ('id' in data) void host.receive(data);
    else onEvent(data);
  });
  vscode.postMessage({ type: 'ready', file });
}
