import '@vscode/codicons/dist/codicon.css';
import './styles/base.css';
import './styles/controls.css';
import './styles/inspection.css';
import './styles/shell.css';
import './styles/stage.css';
import './styles/steps.css';
import { h, render } from 'preact';
import { toFailure } from '../extension/protocol/errors';
import type { HostEvent, PanelCommand } from '../extension/protocol/messages';
import { showTooltips } from './controls/tooltips';
import { viewOfStep } from '../extension/protocol/views';
import { connect } from './host';
import { vscode } from './host/vscode';
import { compareWith, otherVersion } from './panels/compare/other';
import { camera } from './scene/camera';
import { viewport } from './scene/viewport';
import { addingStep } from './shell/add-step';
import { App } from './shell/app';
import { setPartner } from './shell/partner';
import { saveScreenshot } from './shell/screenshot';
import { activeViewId } from './state/active-view';
import { showNotice } from './state/activity';
import { isVariable, readFile, requestedName, sequence } from './state/document';
import { draftOf } from './state/drafts';
import { editing, noteDiff, receiveSteps } from './state/kept-steps';
import { copyCommandLine, loadRecipe, saveRecipe } from './state/recipes';
import { replaySteps } from './state/replay';
import { noteChangeTo } from './state/results';
import { saveResult } from './state/saving';
import { settings } from './state/settings';
import { handleShortcut } from './state/shortcuts';
import { storedByNewerVersion } from './state/stored';

const COMMANDS: Record<PanelCommand, () => unknown> = {
  saveResult,
  saveScreenshot,
  listSteps: () => (addingStep.value = true),
  saveRecipe,
  loadRecipe,
  copyCommandLine,
};

function mentionNewer(what: string): void {
  showNotice({
    severity: 'info',
    text: `A newer version of Mesh Lens stored ${what}, which this one cannot read. Nothing of it is changed or lost.`,
  });
}

function receive(event: HostEvent): unknown {
  switch (event.type) {
    case 'settings':
      return (settings.value = event.settings);
    case 'file':
      isVariable.value = event.isVariable;
      return readFile(event.name);
    case 'steps':
      if (event.hasNewer) mentionNewer('steps for this file');
      return receiveSteps(event.kept);
    case 'stepFileChanged':
      return noteChangeTo(event.path);
    case 'sequence':
      return (sequence.value = event.place);
    case 'showView':
      return (activeViewId.value = event.view);
    case 'addStep':
      editing.value = null;
      draftOf(event.operation).set(event.options);
      return (activeViewId.value = viewOfStep(event.operation));
    case 'compareWith':
      return compareWith(event.other);
    case 'otherChanged':
      return otherVersion.value++;
    case 'partner':
      noteDiff(!!event.partner);
      return setPartner(event.partner);
    case 'viewpoint':
      return camera.follow(event.viewpoint);
    case 'command':
      return COMMANDS[event.command]();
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
replaySteps();
if (storedByNewerVersion) mentionNewer("this tab's view and settings");
const root = document.getElementById('root')!;
root.replaceChildren();
render(h(App, null), root);
connect(receive, requestedName.value);
