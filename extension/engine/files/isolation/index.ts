// A reader that may crash, hang or run out of memory gets a thread of its own, so that this costs only its file.
import { join } from 'node:path';
import type { HostCall } from '../../host-call';
import { distFolder } from '../../load-addon';
import { LIMITS } from '../limits';
import { supervise, type Supervision } from './supervise';
import type { Task, TASKS } from './tasks';

type TaskOf<Name extends keyof typeof TASKS> = Extract<Awaited<ReturnType<(typeof TASKS)[Name]>>, Task>;

/**
 * Runs the task of that name in tasks.ts. Its input is copied, but for a SharedArrayBuffer, and its result's
 * arrays are handed over.
 */
export function isolated<Name extends keyof typeof TASKS>(
  call: Pick<HostCall, 'warn' | 'progress' | 'signal'>,
  name: Name,
  input: Parameters<TaskOf<Name>>[1],
  supervision: Pick<Supervision, 'reader'> & Partial<Supervision>,
) {
  const limits = { seconds: LIMITS.silentSeconds, memoryBytes: LIMITS.readerBytes, ...supervision };
  return supervise(call, join(distFolder, 'isolated.js'), { name, input }, limits) as Promise<
    Awaited<ReturnType<TaskOf<Name>>>
  >;
}
