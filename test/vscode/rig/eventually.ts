import { setTimeout } from 'node:timers/promises';

/** Repeats `check` until it stops throwing, and returns its value; at the time-out, throws its last error. */
export async function eventually<T>(check: () => T | Promise<T>, timeout = 60_000): Promise<T> {
  const deadline = Date.now() + timeout;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await setTimeout(250);
    }
  }
}
