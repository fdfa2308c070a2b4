import { type ChildProcess, fork } from 'node:child_process';
import type { Socket } from 'node:net';

import type { EngineReply, EngineRequest, RunOptions } from '../protocol/engine';
import { cancelled, EngineError, fromFailure } from '../protocol/errors';
import type { OperationName } from '../protocol/operations';
import { removeFile } from './files/held';

export interface ProcessOptions {
  /** The bundle of process.ts. */
  script: string;
  log?: (line: string) => void;
}

export type Question = { type: 'run'; name: OperationName; params: object } | { type: 'devices' };

interface Pending {
  resolve(result: unknown): void;
  reject(error: Error): void;
  onProgress: RunOptions['onProgress'];
}

/** The line to one engine process. Every request rejects when that process dies. */
export class Connection {
  private readonly child: ChildProcess;
  private readonly pending = new Map<number, Pending>();
  private lastId = 0;
  private temporaryFiles: string[] = [];
  private death?: EngineError;

  constructor(private readonly options: ProcessOptions) {
    this.child = fork(options.script, {
      serialization: 'advanced',
      execArgv: [],
      env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    });
    this.child.stderr?.setEncoding('utf8').on('data', (text: string) => options.log?.(text.trimEnd()));
    this.child.on('message', (reply: EngineReply) => this.receive(reply));
    this.child.on('exit', () => void Promise.allSettled(this.temporaryFiles.map(removeFile)));
    this.child.on('error', (error) => this.died(error.message));
    this.child.on('exit', (code, signal) =>
      this.died(
        signal === 'SIGKILL' ? 'killed, perhaps for want of memory' : (signal ?? `exit code ${code}`),
      ),
    );
  }

  get isAlive(): boolean {
    return !this.death;
  }

  get pid(): number | undefined {
    return this.child.pid;
  }

  ask<Result>(question: Question, { signal, onProgress, ...options }: RunOptions): Promise<Result> {
    if (signal?.aborted) return Promise.reject(cancelled());
    if (this.death) return Promise.reject(this.death);
    const id = ++this.lastId;
    const cancel = (): void => this.tell({ type: 'cancel', id });
    signal?.addEventListener('abort', cancel);
    return new Promise<Result>((resolve, reject) => {
      this.pending.set(id, { resolve, reject, onProgress });
      this.holdParent('ref');
      this.tell({ ...question, id, options });
    }).finally(() => {
      this.pending.delete(id);
      if (this.pending.size === 0) this.holdParent('unref');
      signal?.removeEventListener('abort', cancel);
    });
  }

  tell(request: EngineRequest): void {
    // A failed send means that the process is gone, which its exit event reports better.
    if (this.child.connected) this.child.send(request, () => undefined);
  }

  /** The process cancels its work and ends. */
  close(reason = cancelled()): void {
    if (this.death) return;
    this.death = reason;
    for (const request of this.pending.values()) request.reject(reason);
    if (this.child.connected) this.child.disconnect();
  }

  /** An idle engine does not keep its parent from ending, and ends with it. */
  private holdParent(how: 'ref' | 'unref'): void {
    for (const handle of [this.child, this.child.channel, this.child.stderr as Socket | null])
      handle?.[how]();
  }

  private receive(reply: EngineReply): void {
    if (reply.type === 'poisoned') return this.died('CUDA failed');
    if (reply.type === 'writing') return void (this.temporaryFiles = reply.paths);
    const request = this.pending.get(reply.id);
    if (reply.type === 'progress') request?.onProgress?.(reply.progress);
    else if (reply.type === 'result') request?.resolve(reply.result);
    else request?.reject(fromFailure(reply.failure));
  }

  private died(how: string): void {
    if (this.death) return;
    const error = new EngineError('crashed', `the engine stopped (${how})`);
    this.options.log?.(error.message);
    this.close(error);
  }
}
