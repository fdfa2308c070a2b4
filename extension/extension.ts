import * as vscode from 'vscode';
import { registerCommands } from './commands';
import { registerAgentTools } from './commands/agent-tools';
import { withLog } from './editor/logged-engine';
import { PreviewProvider } from './editor/provider';
import { Report } from './editor/report';
import { showBackendInStatusBar } from './editor/status-bar';
import { StepLists } from './editor/steps/lists';
import { EngineClient } from './engine/client';
import { addToTerminalPath } from './terminal-path';
import { Variables } from './variables';

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel('Mesh Lens', { log: true });
  const script = context.asAbsolutePath('dist/engine.js');
  const engine = withLog(new EngineClient({ script, log: (line) => log.info(line) }), log);
  const stepLists = new StepLists(context.globalStorageUri);
  const variables = new Variables(context.asAbsolutePath('dist/snapshot.py'));
  const services = { engine, log, extensionUri: context.extensionUri, stepLists, variables };
  addToTerminalPath(context);
  const previews = new PreviewProvider(services);
  context.subscriptions.push(
    previews.register(),
    Report.register(services),
    registerCommands(previews, services),
    registerAgentTools(engine),
    showBackendInStatusBar(engine, previews),
    variables.debugger.register(),
    stepLists,
    engine,
    log,
  );
}
