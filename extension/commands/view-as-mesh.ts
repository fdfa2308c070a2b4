import * as vscode from 'vscode';
import type { Services } from '../editor/preview';
import type { PreviewProvider } from '../editor/provider';
import { shapeText } from '../engine/files/numpy/header';
import type { Variables } from '../variables';
import type { Interpreter } from '../variables/interpreter';
import { Notebook } from '../variables/notebook';

/** What the Variables and Watch views pass, and what the Jupyter extension's list of variables does. */
interface Clicked {
  variable?: { evaluateName?: string; name?: string };
  name?: string;
  fileName?: vscode.Uri;
}

let lastTyped = '';

function interpreterFor(variables: Variables, clicked: Clicked): Interpreter {
  if (variables.debugger.moment !== undefined) return variables.debugger;
  const { activeNotebookEditor, visibleNotebookEditors } = vscode.window;
  const notebook = clicked.fileName ?? (activeNotebookEditor ?? visibleNotebookEditors.at(0))?.notebook.uri;
  if (notebook) return new Notebook(notebook);
  throw new Error('pause a Python program in the debugger, or open a notebook, to view its variables.');
}

/** In an editor's menu: the selection, or else the name that was clicked. */
function expressionAtCursor(): string | undefined {
  const { document, selection } = vscode.window.activeTextEditor ?? {};
  if (!document || !selection) return undefined;
  const range = selection.isEmpty ? document.getWordRangeAtPosition(selection.active, /[\w.]+/) : selection;
  return range && document.getText(range).trim();
}

async function askForExpression(): Promise<string | undefined> {
  const typed = await vscode.window.showInputBox({
    title: 'View as Mesh',
    prompt: 'A Python expression: points, vertices with faces, and values to colour by; or a mesh object.',
    placeHolder: 'vertices, faces, values',
    value: lastTyped,
  });
  if (typed) lastTyped = typed;
  return typed?.trim();
}

/** Vertices and faces are two variables, and a click names only one. */
async function withPartners(variables: Variables, expression: string, interpreter: Interpreter) {
  // What is wrong with the expression is said in its panel.
  const pairings = await variables.pairings(expression, interpreter).catch(() => []);
  const items = pairings.map((arrays) => ({
    label: arrays.map(({ name }) => name).join(', '),
    description: arrays.map(({ shape }) => shapeText(shape)).join(', '),
  }));
  if (items.every(({ label }) => label === expression)) return expression;
  const title = `View ${expression} as Mesh`;
  const placeHolder = 'Vertices, then faces, then values to colour by';
  return (await vscode.window.showQuickPick(items, { title, placeHolder }))?.label;
}

/** `argument` is a variable that was clicked, the address of an editor that was, an expression, or nothing. */
export async function viewAsMesh(
  argument: unknown,
  previews: PreviewProvider,
  { variables, engine }: Services,
) {
  const inEditor = argument instanceof vscode.Uri;
  const clicked: Clicked = !inEditor && typeof argument === 'object' ? (argument ?? {}) : {};
  const interpreter = interpreterFor(variables, clicked);
  // The engine's process starts while the user chooses. If it cannot, the panel will say so.
  engine.devices({ backend: 'cpu' }).catch(() => {});
  const named = inEditor
    ? expressionAtCursor()
    : (clicked.variable?.evaluateName ?? clicked.variable?.name ?? clicked.name);
  const given = typeof argument === 'string' ? argument : undefined;
  const expression =
    given ?? (await (named ? withPartners(variables, named, interpreter) : askForExpression()));
  if (expression) await previews.show(variables.follow(expression, interpreter), { beside: true });
}
