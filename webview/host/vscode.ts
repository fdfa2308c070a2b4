import type { WebviewMessage } from '../../extension/protocol/messages';
import type { ReportRequest } from '../../extension/protocol/report';

interface WebviewApi {
  postMessage(message: WebviewMessage | ReportRequest): void;
  getState(): unknown;
  setState(state: unknown): void;
}
declare function acquireVsCodeApi(): WebviewApi;

export const vscode = acquireVsCodeApi();
