/* eslint-disable @typescript-eslint/no-require-imports, no-undef -- VS Code loads this as it is */
// What the Python and Jupyter extensions would bring: the real debugpy, and a stand-in for a notebook's kernel.
const vscode = require('vscode');
const { startConsole } = require('./console.cjs');

exports.activate = ({ subscriptions }) => {
  vscode.debug.registerDebugAdapterDescriptorFactory('debugpy', {
    createDebugAdapterDescriptor: ({ configuration }) =>
      new vscode.DebugAdapterExecutable(configuration.python, ['-m', 'debugpy.adapter']),
  });

  vscode.commands.registerCommand('test.debug', () => {
    const [folder] = vscode.workspace.workspaceFolders;
    return vscode.debug.startDebugging(folder, require(`${folder.uri.fsPath}/launch.json`));
  });

  let started;
  const run = (notebook, code) => {
    started ??= startConsole(notebook.metadata.metadata.python);
    return started.run(code);
  };
  subscriptions.push({ dispose: () => started?.end() });
  const controller = vscode.notebooks.createNotebookController('stand-in', 'jupyter-notebook', 'Stand-in');
  controller.executeHandler = async (cells) => {
    for (const cell of cells) {
      const execution = controller.createNotebookCellExecution(cell);
      execution.start(Date.now());
      execution.end(!(await run(cell.notebook, cell.document.getText())), Date.now());
    }
  };
  async function* executeCode(code) {
    const error = await run(vscode.workspace.notebookDocuments[0], code);
    if (error) yield { items: [vscode.NotebookCellOutputItem.error(error)] };
  }
  return { kernels: { getKernel: async () => ({ language: 'python', executeCode }) } };
};
