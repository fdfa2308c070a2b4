// A notebook's kernel, through the Jupyter extension: https://github.com/microsoft/vscode-jupyter, src/api.d.ts.
import * as vscode from 'vscode';
import { refuse } from '../engine/files/refuse';
import type { Interpreter } from './interpreter';

interface Kernel {
  language: string;
  executeCode(
    code: string,
    token: vscode.CancellationToken,
  ): AsyncIterable<{ items: { mime: string; data: Uint8Array }[] }>;
}

interface Jupyter {
  kernels: { getKernel(notebook: vscode.Uri): Thenable<Kernel | undefined> };
}

const ERROR = 'application/vnd.code.notebook.error';

export class Notebook implements Interpreter {
  readonly id: string;

  constructor(private readonly uri: vscode.Uri) {
    this.id = uri.toString();
  }

  /** When a cell last ended. */
  get moment(): number | undefined {
    const notebook = vscode.workspace.notebookDocuments.find(({ uri }) => uri.toString() === this.id);
    const ends = notebook?.getCells().map((cell) => cell.executionSummary?.timing?.endTime ?? 0);
    return ends && Math.max(0, ...ends);
  }

  async evaluate(expression: string): Promise<void> {
    const jupyter = vscode.extensions.getExtension<Jupyter>('ms-toolsai.jupyter');
    if (!jupyter) refuse('can be read only with the Jupyter extension');
    const kernel = await (await jupyter.activate()).kernels.getKernel(this.uri);
    if (!kernel) refuse('can be read only once the notebook has a kernel. Run a cell');
    if (kernel.language.toLowerCase() !== 'python') refuse('can be read only from a Python kernel');

    const never = new vscode.CancellationTokenSource();
    try {
      for await (const { items } of kernel.executeCode(expression, never.token)) {
        const failure = items.find(({ mime }) => mime === ERROR);
        if (!failure) continue;
        const { name, message } = JSON.parse(new TextDecoder().decode(failure.data));
        refuse(`${name}: ${message}`);
      }
    } finally {
      never.dispose();
    }
  }
}
