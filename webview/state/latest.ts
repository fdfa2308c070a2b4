export interface Turn {
  signal: AbortSignal;
  /** Says that the task has shown something, so that a newer one need not wait for it any more. */
  shown(): void;
}

type Task = (turn: Turn) => Promise<void>;

/**
 * Runs one task at a time, and of those that arrive meanwhile only the last. A running task gives way at
 * once if it has shown something or has had its `patience`. Otherwise a slider that moves faster than
 * results arrive would show nothing until it stops.
 */
export class Latest {
  private running: { controller: AbortController; yielding: boolean } | null = null;
  private next: Task | null = null;

  constructor(private readonly patienceMilliseconds: number) {}

  request(task: Task): void {
    this.next = task;
    if (!this.running) void this.drain();
    else if (this.running.yielding) this.running.controller.abort();
  }

  cancel(): void {
    this.next = null;
    this.running?.controller.abort();
  }

  private async drain(): Promise<void> {
    while (this.next) {
      const task = this.next;
      this.next = null;
      const running = { controller: new AbortController(), yielding: false };
      this.running = running;
      const startYielding = () => {
        running.yielding = true;
        if (this.next) running.controller.abort();
      };
      const timer = setTimeout(startYielding, this.patienceMilliseconds);
      await task({ signal: running.controller.signal, shown: startYielding });
      clearTimeout(timer);
    }
    this.running = null;
  }
}
