import { createHash } from 'node:crypto';
import { refuse } from '../engine/files/refuse';
import { cancelled, toFailure } from '../protocol/errors';
import type { Interpreter } from './interpreter';
import { Python, type Snapshot } from './python';

/** An expression that a panel follows. It is evaluated only when a panel looks, and once for each stop. */
export class Variable {
  private source: { interpreter: Interpreter; python: Python } | undefined;
  /** The last value or failure, and the moment that it is of. */
  private last: { moment: number | undefined; snapshot?: Snapshot; error?: unknown } | undefined;
  private taking: Promise<void> | undefined;
  /** Of that, so that a step which changes nothing draws nothing anew. */
  private digest = '';

  constructor(readonly expression: string) {}

  /** Until then it runs nothing: a restored tab or a link must not run code in the user's program. */
  bind(interpreter: Interpreter, script: string): void {
    this.source = { interpreter, python: new Python(script, interpreter) };
    this.forget();
    void this.take();
  }

  /** Quick: a new evaluation shows in a later look. */
  look(): string {
    const moment = this.source?.interpreter.moment;
    if (moment !== undefined && moment !== this.last?.moment) void this.take();
    return this.digest;
  }

  /** While the program runs, and after it has ended, the value as it last was. A failure is tried again. */
  async read(): Promise<Snapshot> {
    if (!this.source) refuse('was shown in an earlier window. Choose View as Mesh again');
    if (!this.last || (!this.last.snapshot && this.source.interpreter.moment !== undefined))
      await this.take();
    if (this.last?.snapshot) return this.last.snapshot;
    throw this.last?.error ?? cancelled();
  }

  /** Frees the snapshot's memory. */
  forget(): void {
    this.last = undefined;
  }

  private take(): Promise<void> {
    return (this.taking ??= this.evaluate().finally(() => (this.taking = undefined)));
  }

  private async evaluate(): Promise<void> {
    const { interpreter, python } = this.source!;
    const { moment } = interpreter;
    try {
      this.last = { moment, snapshot: await python.snapshot(this.expression) };
    } catch (error) {
      // A failure because the user stepped on in the meantime is no news.
      if (this.last && interpreter.moment !== moment) return;
      this.last = { moment, error };
    }
    const content = this.last.snapshot?.bytes ?? toFailure(this.last.error).message;
    this.digest = createHash('sha1').update(content).digest('hex');
  }
}
