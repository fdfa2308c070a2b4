import { constants } from 'node:os';
import { Engine } from '../engine/engine';
import type { Devices, MeshEngine, RunOptions } from '../protocol/engine';
import type { CommonOptions } from './arguments';
import { about, FileError, reportFailure } from './errors';
import { Task } from './task';
import { ProgressBar } from './terminal/progress-bar';
import { block, duration, paint, type Row, safe } from './terminal/text';

/** A command's answer, for programs and for people. */
export interface Report {
  fields: object;
  title: string;
  rows: Row[];
}

/** One run of a command: its engine, its progress bar, and its way of printing. */
export class Session {
  private readonly engine: MeshEngine = new Engine();
  private readonly bar = new ProgressBar();
  private readonly interrupt = new AbortController();
  private readonly runOptions: RunOptions;
  private printed = false;

  private constructor(private readonly options: CommonOptions) {
    const { backend, device, memoryLimit } = options;
    const { signal } = this.interrupt;
    this.runOptions = {
      backend,
      device,
      memoryLimit,
      signal,
      onProgress: (progress) => this.bar.show(progress),
    };
  }

  /** Runs `work`. A signal cancels it, so that writers remove their temporary files; a second one ends it. */
  static async run(options: CommonOptions, work: (session: Session) => Promise<unknown>): Promise<void> {
    const session = new Session(options);
    const { interrupt, bar, engine } = session;
    for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
      process.on(name, () => {
        process.exitCode = 128 + constants.signals[name];
        if (interrupt.signal.aborted) process.exit();
        interrupt.abort();
      });
    }
    try {
      await work(session);
    } catch (error) {
      if (!interrupt.signal.aborted) throw error;
    } finally {
      bar.clear();
      engine.dispose();
    }
  }

  get signal(): AbortSignal {
    return this.interrupt.signal;
  }

  devices(): Promise<Devices> {
    const { backend, device } = this.options;
    return this.engine.devices({ backend, device });
  }

  /** Does the work on one input and prints its report, or else its failure. */
  async answer(file: string, work: (task: Task) => Promise<Report>): Promise<void> {
    const task = new Task(this.engine, this.runOptions);
    try {
      const { fields, title, rows } = await about(file, () => work(task));
      const { backend, reason, milliseconds } = task;
      const warnings = [...task.warnings];
      const times = Object.entries(milliseconds).filter(([, time]) => time > 0);
      const time = times.map(([phase, time]) => `${phase} ${duration(time)}`).join(', ');
      this.print(
        { file, ...fields, backend, reason, warnings, milliseconds },
        block(title, [...rows, ['Time', time, 'dim'], ['Back end', reason ?? backend.toUpperCase(), 'dim']]),
      );
      for (const warning of this.options.json ? [] : warnings) {
        console.error(`${paint('yellow', 'warning:', process.stderr)} ${safe(warning)}`);
      }
    } catch (error) {
      if (!(error instanceof FileError) || this.signal.aborted) throw error;
      this.bar.clear();
      if (this.options.json) this.print({ file: error.file, error: error.message }, '');
      reportFailure(error);
    } finally {
      task.release();
    }
  }

  print(fields: object, text: string): void {
    this.bar.clear();
    if (this.options.json) console.log(safe(JSON.stringify(fields)));
    this.tell(text);
  }

  /** Prints a paragraph that is for people alone. */
  tell(text: string): void {
    if (!this.options.json) console.log(this.printed ? `\n${text}` : text);
    this.printed = true;
  }
}

/** The whole of a command that has one answer. */
export function answerOnce(
  options: CommonOptions,
  file: string,
  work: (task: Task) => Promise<Report>,
): Promise<void> {
  return Session.run(options, (session) => session.answer(file, work));
}
