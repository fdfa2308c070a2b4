// The readers that run in a thread of their own. Each is loaded there, and only when it is asked for.
import type { TaskCall } from './messages';

export type Task = (call: TaskCall, input: never) => unknown;

export const TASKS = {} satisfies Record<string, () => Promise<Task>>;
