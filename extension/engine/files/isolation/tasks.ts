// The readers that run in a thread of their own. Each is loaded there, and only when it is asked for.
import type { TaskCall } from './messages';

export type Task = (call: TaskCall, input: never) => unknown;

export const TASKS = {
  cad: async () => (await import('../cad/read')).readCad,
  collada: async () => (await import('../collada/read')).readCollada,
  fbx: async () => (await import('../fbx/read')).readFbx,
  usd: async () => (await import('../usd/read')).readUsd,
} satisfies Record<string, () => Promise<Task>>;
