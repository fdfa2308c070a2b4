import type { Backend, Progress } from '../protocol/engine';
import { cancelled, type Failure, fromFailure } from '../protocol/errors';
import type { MeshId } from '../protocol/mesh';
import { freeHostMemory } from './memory';

/** `host` operations, such as reading a file, have no kernels. */
export type Place = Backend | 'host';

export interface NativeRequest {
  name: string;
  params: object;
  backend: Place;
  memoryLimit?: number;
}

export interface NativeReply<Result> {
  result: Result;
  warnings: string[];
  milliseconds: number;
  transferMilliseconds: number;
  peakBytes: { host: number; device: number };
}

/** What native/addon/addon.cpp exports. Only one job may run at a time, and nothing be released meanwhile. */
export interface Addon {
  start(
    request: NativeRequest & { freeHostMemory: number },
    onProgress: (stage: string, fraction: number) => void,
  ): { reply: Promise<NativeReply<unknown> | { failure: Failure }>; cancel(): void };
  has(name: string, backend: Place): boolean;
  release(mesh: MeshId): void;
  /** Of one mesh, or of all. */
  dropCaches(backend: Place, mesh?: MeshId): void;
  threads: number;
  /** What a job may take when the system has `free` bytes, for a build with a heap of its own. */
  usableMemory?(free: number): number;
  /** Set on the WebAssembly build: why it runs in place of the native one, and that it has no CUDA. */
  whyWasm?: string;
}

export async function callNative<Result>(
  addon: Addon,
  request: NativeRequest,
  signal?: AbortSignal,
  onProgress?: (progress: Progress) => void,
): Promise<NativeReply<Result>> {
  if (signal?.aborted) throw cancelled();
  const free = freeHostMemory();
  const job = addon.start(
    { ...request, freeHostMemory: addon.usableMemory?.(free) ?? free },
    (stage, fraction) => onProgress?.({ stage, fraction }),
  );
  const cancel = (): void => job.cancel();
  signal?.addEventListener('abort', cancel);
  const reply = await job.reply;
  signal?.removeEventListener('abort', cancel);
  if ('failure' in reply) throw fromFailure(reply.failure);
  return reply as NativeReply<Result>;
}
