import { cancelled, isCancellation } from '../protocol/errors';

/** Longer than a drag of a slider, so that background work seldom holds one up. */
const PATIENCE_MILLISECONDS = 5000;

interface Entry {
  kind: 'foreground' | 'background' | 'chore';
  /** When a background task stops letting others go first. */
  due: number;
  /** The longest that it has run before giving way. */
  longestTurn: number;
  /** Resolves to false when the task gave way and must run again. */
  attempt(giveWay: AbortController): Promise<boolean>;
}

/**
 * Runs tasks one at a time, in order. A background task waits for the others, and starts over when one arrives:
 * what it has cached by then is kept, so little is lost. So that it ends however busy the queue is, one that has
 * been put off for `patience` gets a turn that nobody interrupts, twice as long as any that it has had.
 */
export class TaskQueue {
  private readonly waiting: Entry[] = [];
  private running?: { entry: Entry; giveWay: AbortController; shielded: boolean };

  constructor(
    private readonly onIdle: () => void,
    private readonly patience = PATIENCE_MILLISECONDS,
  ) {}

  add<Result>(
    task: (signal: AbortSignal) => Result | Promise<Result>,
    { background = false, signal }: { background?: boolean; signal?: AbortSignal } = {},
  ): Promise<Result> {
    if (signal?.aborted) return Promise.reject(cancelled());
    let abort: () => void;
    return new Promise<Result>((resolve, reject) => {
      const entry = this.entryFor(background ? 'background' : 'foreground', async (giveWay) => {
        try {
          resolve(await task(giveWay.signal));
        } catch (error) {
          if (isCancellation(error) && giveWay.signal.aborted && !signal?.aborted) return false;
          reject(error instanceof Error ? error : new Error(String(error)));
        }
        return true;
      });
      abort = () => {
        if (this.running?.entry === entry) return this.running.giveWay.abort();
        if (this.waiting.includes(entry)) this.waiting.splice(this.waiting.indexOf(entry), 1);
        reject(cancelled());
      };
      signal?.addEventListener('abort', abort);
      this.enqueue(entry);
    }).finally(() => signal?.removeEventListener('abort', abort));
  }

  /** Runs a short chore before the next task, without disturbing the one that is running. */
  chore(work: () => void | Promise<void>): void {
    const attempt = async () => {
      // A chore only gives memory back, and nobody waits for it. A broken device fails the next real task.
      await Promise.resolve()
        .then(work)
        .catch(() => undefined);
      return true;
    };
    this.enqueue(this.entryFor('chore', attempt));
  }

  private entryFor(kind: Entry['kind'], attempt: Entry['attempt']): Entry {
    return { kind, attempt, due: performance.now() + this.patience, longestTurn: 0 };
  }

  private enqueue(entry: Entry): void {
    this.waiting.push(entry);
    if (this.running) this.makeWay();
    else void this.drain();
  }

  private makeWay(): void {
    if (this.running?.entry.kind !== 'background' || this.running.shielded) return;
    if (this.waiting.some(({ kind }) => kind === 'foreground')) this.running.giveWay.abort();
  }

  private async drain(): Promise<void> {
    while (this.waiting.length > 0) {
      const now = performance.now();
      const next = this.waiting.findIndex(({ kind, due }) => kind !== 'background' || due <= now);
      const [entry] = this.waiting.splice(Math.max(0, next), 1);
      if (!(await this.takeTurn(entry))) this.waiting.unshift(entry);
    }
    this.running = undefined;
    this.onIdle();
  }

  private async takeTurn(entry: Entry): Promise<boolean> {
    const started = performance.now();
    const overdue = entry.kind === 'background' && entry.due <= started;
    const running = (this.running = { entry, giveWay: new AbortController(), shielded: overdue });
    const expose = () => {
      running.shielded = false;
      this.makeWay();
    };
    // The least turn, a second by default, is enough for most meshes.
    const shield = overdue
      ? setTimeout(expose, Math.max(this.patience / 5, 2 * entry.longestTurn))
      : undefined;
    const done = await entry.attempt(running.giveWay);
    clearTimeout(shield);
    entry.longestTurn = Math.max(entry.longestTurn, performance.now() - started);
    // Others that are overdue wait too, or several long tasks in a row would shut the foreground out.
    if (overdue) for (const other of [entry, ...this.waiting]) other.due = performance.now() + this.patience;
    return done;
  }
}
