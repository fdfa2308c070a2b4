import { cancelled, isCancellation } from '../protocol/errors';

interface Entry {
  background: boolean;
  /** Resolves to false when the task gave way and must run again. */
  attempt(giveWay: AbortController): Promise<boolean>;
}

/**
 * Runs tasks one at a time, in order. A background task waits for the others, and starts over when one arrives:
 * what it has cached by then is kept, so little is lost.
 */
export class TaskQueue {
  private readonly waiting: Entry[] = [];
  private running?: { entry: Entry; giveWay: AbortController };

  constructor(private readonly onIdle: () => void) {}

  add<Result>(
    task: (signal: AbortSignal) => Result | Promise<Result>,
    { background = false, signal }: { background?: boolean; signal?: AbortSignal } = {},
  ): Promise<Result> {
    if (signal?.aborted) return Promise.reject(cancelled());
    let abort: () => void;
    return new Promise<Result>((resolve, reject) => {
      const entry: Entry = {
        background,
        attempt: async (giveWay) => {
          try {
            resolve(await task(giveWay.signal));
          } catch (error) {
            if (isCancellation(error) && giveWay.signal.aborted && !signal?.aborted) return false;
            reject(error instanceof Error ? error : new Error(String(error)));
          }
          return true;
        },
      };
      abort = () => {
        if (this.running?.entry === entry) return this.running.giveWay.abort();
        if (this.waiting.includes(entry)) this.waiting.splice(this.waiting.indexOf(entry), 1);
        reject(cancelled());
      };
      signal?.addEventListener('abort', abort);
      this.waiting.push(entry);
      if (!this.running) void this.drain();
      else if (this.running.entry.background && !background) this.running.giveWay.abort();
    }).finally(() => signal?.removeEventListener('abort', abort));
  }

  /** Runs a short chore before the next task, without disturbing the one that is running. */
  chore(work: () => void | Promise<void>): void {
    this.waiting.push({
      background: false,
      attempt: async () => {
        // A chore only gives memory back, and nobody waits for it. A broken device fails the next real task.
        await Promise.resolve()
          .then(work)
          .catch(() => undefined);
        return true;
      },
    });
    if (!this.running) void this.drain();
  }

  private async drain(): Promise<void> {
    while (this.waiting.length > 0) {
      const next = Math.max(
        0,
        this.waiting.findIndex((entry) => !entry.background),
      );
      const [entry] = this.waiting.splice(next, 1);
      this.running = { entry, giveWay: new AbortController() };
      if (!(await entry.attempt(this.running.giveWay))) this.waiting.unshift(entry);
    }
    this.running = undefined;
    this.onIdle();
  }
}
