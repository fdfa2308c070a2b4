import { stat } from 'node:fs/promises';
import { constants } from 'node:os';
import type { Command } from 'commander';
import * as z from 'zod';
import { Engine } from '../engine/engine';
import type { MeshEngine } from '../protocol/engine';
import { sentenceCase } from '../protocol/table/fields';
import { type CommonOptions, commonOptionsOf } from './common-options';
import { about, ExitCode, FileError, reportFailure } from './errors';
import { parseRule, type Rule, unmetRules } from './gate';
import { Task } from './task';
import { Printer } from './terminal/printer';
import { block, count, duration, paint, type Row, safe } from './terminal/text';

/** A command's answer for one input, for programs and for people. */
export interface Report {
  fields: object;
  title: string;
  rows: Row[];
  /** How the last line counts this input, as in "3 sound". */
  countsAs?: string;
  /** It failed a gate of the command's own. */
  failed?: boolean;
}

/** One input's work. Without `answer`, it is skipped. */
export interface Item {
  file: string;
  /** What messages call it, where a file has several items. */
  subject?: string;
  answer?(task: Task): Promise<Report>;
}

const milliseconds = z.object({
  read: z.number(),
  compute: z.number(),
  write: z.number(),
  check: z.number().optional(),
});

const FAILED = 'not done';

/** For each item, the bytes of its file and of those after it, as a multiple of its own. */
async function workLeft(items: Item[]): Promise<number[]> {
  const sizeOf = async ({ file, answer }: Item) =>
    (answer && (await stat(file).catch(() => null))?.size) || 1;
  const sizes = await Promise.all(items.map(sizeOf));
  let left = sizes.reduce((sum, size) => sum + size, 0);
  return sizes.map((size) => 1 + (left -= size) / size);
}

/** One run of a command: its engine, its gate, and its way of printing. */
export class Session {
  readonly engine: MeshEngine = new Engine();
  /** For each input: why it could not be done, or the rules that it broke. */
  readonly complaints = new Map<string, string[]>();
  private readonly interrupt = new AbortController();
  private readonly printer: Printer;
  private readonly tally = new Map<string, number>();
  /** The inputs that could not be done, or did not pass the gate. */
  private readonly failed: string[] = [];
  private gateFailed = false;
  private several = false;

  private constructor(
    readonly options: CommonOptions,
    private readonly rules: Rule[],
  ) {
    this.printer = new Printer(options.json);
  }

  /**
   * Runs `work`, whose answers have the JSON fields of `fields`. A signal cancels it, so that writers remove their
   * temporary files; a second one ends it.
   */
  static async run(
    command: Command,
    fields: z.ZodObject,
    work: (session: Session) => Promise<unknown>,
  ): Promise<void> {
    const options = commonOptionsOf(command);
    const rules = options.require.map((rule) => parseRule(rule, fields.extend({ milliseconds })));
    const session = new Session(options, rules);
    const { interrupt, printer, engine } = session;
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
      printer.bar.clear();
      engine.dispose();
    }
  }

  get signal(): AbortSignal {
    return this.interrupt.signal;
  }

  /**
   * Answers each item in turn, past any that fails. When a reader such as `head` leaves early, the work goes on
   * unprinted if it has a gate or if `matters` says that more than its printing does.
   */
  async answerAll(
    items: Item[],
    { matters = true, kinds = [] as string[], failedAs = FAILED } = {},
  ): Promise<void> {
    this.several = items.length > 1;
    for (const kind of kinds) this.tally.set(kind, 0);
    const times = this.several ? await workLeft(items) : [1];
    for (const [index, { file, subject = file, answer }] of items.entries()) {
      if (this.printer.readerLeft && !matters && this.rules.length === 0) return;
      if (this.several) this.printer.bar.startItem(index, items.length, subject);
      const kind = answer
        ? ((await this.answer(file, subject, times[index], answer)) ?? failedAs)
        : this.skip(file, subject);
      this.tally.set(kind, (this.tally.get(kind) ?? 0) + 1);
    }
    if (this.several) this.summarise(items.length);
  }

  /** Prints an answer, and holds it to the rules. */
  print(subject: string, fields: object, text: string, failed = false): void {
    const unmet = unmetRules(this.rules, fields);
    this.printer.answer(fields, text);
    for (const rule of unmet) this.printer.complain(`${subject}:`, `does not meet ${rule}`, 'red');
    if (!failed && unmet.length === 0) return;
    this.complaints.set(
      subject,
      unmet.map((rule) => `Does not meet ${rule}`),
    );
    this.failed.push(subject);
    this.gateFailed = true;
    process.exitCode ??= ExitCode.found; // a file that cannot be read outranks this
  }

  /** Prints what is no input's answer, and so is held to no rule. */
  conclude(fields: object, text: string): void {
    if (!this.printer.readerLeft) this.printer.answer(fields, text);
  }

  /** Returns how to count the input, or nothing if it could not be done. */
  private async answer(
    file: string,
    subject: string,
    times: number,
    work: (task: Task) => Promise<Report>,
  ): Promise<string | undefined> {
    const { backend, device, memoryLimit, tessellation, assumeUnit, json } = this.options;
    const { bar } = this.printer;
    const onProgress = bar.show.bind(bar);
    const task = new Task(
      this.engine,
      { backend, device, memoryLimit, tessellation, signal: this.signal, onProgress },
      assumeUnit,
      times,
    );
    try {
      const { fields, title, rows, failed, countsAs = 'done' } = await about(file, () => work(task));
      const { backend, reason, milliseconds } = task;
      const warnings = [...task.warnings];
      const times = Object.entries(milliseconds).filter(([, time]) => time > 0);
      const time = times.map(([phase, time]) => `${phase} ${duration(time)}`).join(', ');
      const text = block(title, [
        ...rows,
        ['Time', time, 'dim'],
        ['Back end', reason ?? backend.toUpperCase(), 'dim'],
      ]);
      this.print(subject, { file, ...fields, backend, reason, warnings, milliseconds }, text, failed);
      for (const warning of json ? [] : warnings)
        this.printer.complain('warning:', this.several ? `${subject}: ${warning}` : warning, 'yellow');
      return countsAs;
    } catch (error) {
      if (!(error instanceof FileError) || this.signal.aborted) throw error;
      this.printer.answer({ file: error.file, error: error.message });
      reportFailure(error);
      this.complaints.set(subject, [sentenceCase(error.message)]);
      this.failed.push(subject);
      return undefined;
    } finally {
      task.releaseAll();
    }
  }

  private skip(file: string, subject: string): string {
    this.printer.answer(
      { file, skipped: true },
      paint('dim', `${safe(subject)}: skipped, since its output is there`),
    );
    return this.rules.length > 0 ? 'skipped and not held to the rules' : 'skipped';
  }

  private summarise(total: number): void {
    const parts = [...this.tally].map(([kind, n]) => `${count(n)} ${kind}`).join(', ');
    const names = this.failed.length > 0 ? `. Failed: ${this.failed.join(', ')}` : '';
    const line = safe(`${count(total)} files: ${parts}${names}`);
    // Where standard output is JSON or has lost its reader, a failed gate must still be heard.
    if (!this.options.json && !this.printer.readerLeft) this.printer.tell(paint('bold', line));
    else if (this.gateFailed) console.error(line);
  }
}
