import * as vscode from 'vscode';
import { refuse } from '../engine/files/refuse';
import type { Interpreter } from './interpreter';

/** debugpy goes by several types, such as "python" and "Python Kernel Debug Adapter". */
const isPython = ({ type }: vscode.DebugSession) => /py/i.test(type);

interface Message {
  seq: number;
  request_seq?: number;
  command?: string;
  arguments?: { context?: string };
}

const changesValues = ({ command, arguments: given }: Message) =>
  command === 'setVariable' ||
  command === 'setExpression' ||
  (command === 'evaluate' && given?.context === 'repl');

/** The frame that is selected in the call stack, as for a watch expression. */
export class Debugger implements Interpreter {
  readonly id = 'debugger';
  private changes = 0;
  private running = false;

  register(): vscode.Disposable {
    return vscode.Disposable.from(
      vscode.debug.onDidChangeActiveStackItem(() => {
        this.running = false;
        this.changes++;
      }),
      vscode.debug.registerDebugAdapterTrackerFactory('*', {
        createDebugAdapterTracker: (session) => (isPython(session) ? this.tracker(session) : undefined),
      }),
    );
  }

  get moment(): number | undefined {
    return this.frame && this.changes;
  }

  async evaluate(expression: string): Promise<void> {
    const { session, frameId } = this.frame ?? refuse('can be read only while a Python program is paused');
    try {
      await session.customRequest('evaluate', { expression, frameId, context: 'watch' });
    } catch (error) {
      // Of a traceback, the last line says it.
      refuse(
        (error as Error).message
          .trim()
          .split('\n')
          .at(-1)!
          .replace(/ \(<string>.*/, ''),
      );
    }
  }

  private get frame(): vscode.DebugStackFrame | undefined {
    const item = vscode.debug.activeStackItem;
    return item instanceof vscode.DebugStackFrame && isPython(item.session) && !this.running
      ? item
      : undefined;
  }

  /** VS Code keeps the old frame selected for a while after a step starts, and tells of no assignment. */
  private tracker(session: vscode.DebugSession): vscode.DebugAdapterTracker {
    const awaited = new Set<number | undefined>();
    return {
      onWillReceiveMessage: (message: Message) => {
        if (changesValues(message)) awaited.add(message.seq);
        const resumes = /^(continue|next|stepIn|stepOut)$/.test(message.command ?? '');
        if (resumes && session.id === this.frame?.session.id) this.running = true;
      },
      onDidSendMessage: (message: Message) => {
        if (awaited.delete(message.request_seq)) this.changes++;
      },
    };
  }
}
