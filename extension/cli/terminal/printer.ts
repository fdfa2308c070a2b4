import { ProgressBar } from './progress-bar';
import { paint, safe, type Style } from './text';

/** Writes answers for programs or for people, and keeps the progress bar out of their way. */
export class Printer {
  readonly bar = new ProgressBar();
  private printed = false;

  constructor(private readonly json: boolean) {}

  /** A reader such as `head` has closed the pipe. */
  get readerLeft(): boolean {
    return process.stdout.errored !== null;
  }

  answer(fields: object, text?: string): void {
    this.bar.clear();
    if (this.json) console.log(safe(JSON.stringify(fields)));
    else if (text) this.tell(text);
  }

  tell(paragraph: string): void {
    this.bar.clear();
    console.log(this.printed ? `\n${paragraph}` : paragraph);
    this.printed = true;
  }

  complain(label: string, message: string, style: Style): void {
    this.bar.clear();
    console.error(`${paint(style, safe(label), process.stderr)} ${safe(message)}`);
  }
}
