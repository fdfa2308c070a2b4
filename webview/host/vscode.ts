import type { WebviewMessage } from '../../extension/protocol/messages';

interface WebviewApi {
  postMessage(message: WebviewMessage): void;
  getState(): unknown;
  setState(state: unknown): void;
}
declare function acquireVsCodeApi(): WebviewApi;

export const vscode = acquireVsCodeApi();
