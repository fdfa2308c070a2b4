// What passes between the engine and a thread that reads one file.
import type { Failure } from '../../../protocol/errors';
import type { HostCall } from '../../host-call';
import type { SideFiles } from '../side-files';

/** What a task may do from its thread. */
export interface TaskCall extends Pick<HostCall, 'warn' | 'progress'> {
  sideFiles: Pick<SideFiles, 'read'>;
}

export interface TaskRequest {
  name: string;
  input: unknown;
}

export type TaskMessage =
  | { type: 'warn'; message: string }
  | { type: 'progress'; stage: string; fraction: number }
  | { type: 'read'; id: number; args: Parameters<SideFiles['read']> }
  | { type: 'result'; result: unknown }
  | { type: 'failure'; failure: Failure };

export type SideFileAnswer = { id: number } & (
  { file: Awaited<ReturnType<SideFiles['read']>> } | { failure: Failure }
);
