// Variables of a running Python as documents: each has an address, at which the custom editor opens it.
import * as vscode from 'vscode';
import { Debugger } from './debugger';
import type { Interpreter } from './interpreter';
import { type Pairing, Python } from './python';
import { Variable } from './variable';

const SCHEME = 'meshlens-variable';

export class Variables {
  readonly debugger = new Debugger();
  private readonly known = new Map<string, Variable>();

  /** `script` is the path of snapshot.py. */
  constructor(private readonly script: string) {}

  /** Undefined for the address of anything else. */
  at(uri: vscode.Uri): Variable | undefined {
    if (uri.scheme !== SCHEME) return undefined;
    const variable = this.known.get(uri.toString()) ?? new Variable(uri.fragment);
    this.known.set(uri.toString(), variable);
    return variable;
  }

  /** Starts to follow an expression, and returns its address. The path is what its tab says. */
  follow(expression: string, interpreter: Interpreter): vscode.Uri {
    const path = `/${expression.replace(/[/\\]/g, '\u2215').replace(/\s+/g, ' ')}`;
    const uri = vscode.Uri.from({ scheme: SCHEME, path, query: interpreter.id, fragment: expression });
    this.at(uri)!.bind(interpreter, this.script);
    return uri;
  }

  pairings(expression: string, interpreter: Interpreter): Promise<Pairing[]> {
    return new Python(this.script, interpreter).pairings(expression);
  }
}
