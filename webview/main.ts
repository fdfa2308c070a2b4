import '@vscode/codicons/dist/codicon.css';
import './styles/base.css';
import './styles/controls.css';
import './styles/inspection.css';
import './styles/shell.css';
import './styles/stage.css';
import { h, render } from 'preact';
import { toFailure } from '../extension/protocol/errors';
import type { HostEvent } from '../extension/protocol/messages';
import { showTooltips } from './controls/tooltips';
import { connect } from './host';
import { vscode } from './host/vscode';
import { compareWith, otherVersion } from './panels/compare/other';
import { camera } from './scene/camera';
import { viewport } from './scene/viewport';
import { App } from './shell/app';
import { setPartner } from './shell/partner';
import { saveScreenshot } from './shell/screenshot';
import { activeViewId } from './state/active-view';
import { showNotice } from './state/activity';
import { settings } from './state/appearance';
import { readFile, requestedName, sequence } from './state/document';
import { saveResult } from './state/saving';
import { handleShortcut } from './state/shortcuts';

function receive(event: HostEvent): unknown {
  switch (event.type) {
    case 'settings':
      return (settings.value = event.settings);
    case 'file':
      return readFile(event.name);
    case 'sequence':
      return (sequence.value = event.place);
    case 'showView':
      return (activeViewId.value = event.view);
    case 'compareWith':
      return compareWith(event.other);
    case 'otherChanged':
      return otherVersion.value++;
    case 'partner':
      return setPartner(event.partner);
    case 'viewpoint':
      return camera.follow(event.viewpoint);
    case 'command':
      return { saveResult, saveScreenshot }[event.command]();
    case 'sleep':
      return event.asleep ? viewport.sleep() : viewport.wake();
  }
}

let removeFault: (() => void) | undefined;

function reportFault(error: unknown): void {
  if (!error) return;
  vscode.postMessage({ type: 'log', text: (error as Error).stack ?? String(error) });
  removeFault?.();
  removeFault = showNotice({ severity: 'error', text: `Something went wrong: ${toFailure(error).message}` });
}

window.addEventListener('error', (event) => reportFault(event.error));
window.addEventListener('unhandledrejection', (event) => reportFault(event.reason));
document.addEventListener('keydown', handleShortcut);
showTooltips();
const root = document.getElementById('root')!;
root.replaceChildren();
render(h(App, null), root);
connect(receive, requestedName.value);
