import type { Progress } from '../../extension/protocol/engine';
import { cancelled, fromFailure } from '../../extension/protocol/errors';
import type { MeshInfo } from '../../extension/protocol/mesh';
import type { CallName, HostCalls, HostReply, WebviewMessage } from '../../extension/protocol/messages';
import { attachArrays } from '../../extension/protocol/pieces';

export interface CallOptions {
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

interface PendingCall extends CallOptions {
  resolve(value: unknown): void;
  reject(error: unknown): void;
  arriving?: { value: unknown; bytes: Uint8Array; received: number };
}

async function inflate(deflated: Uint8Array): Promise<Uint8Array> {
  const stream = new Blob([deflated as BlobPart])
    .stream()
    .pipeThrough(new DecompressionStream('deflate-raw'));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

/** Makes calls to the extension host, and puts each result together from its pieces. */
export class CallClient {
  private readonly pending = new Map<number, PendingCall>();
  /** Replies meant for the page before a reload must not match this one's calls. */
  private nextId = Math.floor(Math.random() * 2 ** 40);

  constructor(private readonly post: (message: WebviewMessage) => void) {}

  async call<Name extends CallName>(
    name: Name,
    params: HostCalls[Name]['params'],
    options: CallOptions = {},
  ): Promise<HostCalls[Name]['result']> {
    if (options.signal?.aborted) throw cancelled();
    const id = this.nextId++;
    const cancel = () => {
      this.post({ type: 'cancel', id });
      this.fail(id, cancelled());
    };
    options.signal?.addEventListener('abort', cancel);
    try {
      return await new Promise((resolve, reject) => {
        this.pending.set(id, { ...options, resolve: resolve as PendingCall['resolve'], reject });
        this.post({ type: 'call', id, name, params });
      });
    } finally {
      options.signal?.removeEventListener('abort', cancel);
    }
  }

  async receive(reply: HostReply): Promise<void> {
    const call = this.pending.get(reply.id);
    if (!call) return reply.type === 'result' ? this.releaseMeshIn(reply.value) : undefined;
    try {
      if (reply.type === 'progress') return call.onProgress?.(reply.progress);
      if (reply.type === 'failure') throw fromFailure(reply.failure);
      if (reply.type === 'result') {
        const bytes = new Uint8Array(reply.byteLength);
        call.arriving = { value: attachArrays(reply.value, bytes.buffer), bytes, received: 0 };
      } else if (call.arriving) {
        const piece = await inflate(reply.deflated);
        call.arriving.bytes.set(piece, reply.offset);
        call.arriving.received += piece.length;
        call.onProgress?.({
          stage: 'Receiving',
          fraction: call.arriving.received / call.arriving.bytes.length,
        });
      }
      if (call.arriving && call.arriving.received === call.arriving.bytes.length) {
        this.pending.delete(reply.id);
        call.resolve(call.arriving.value);
      }
    } catch (error) {
      this.fail(reply.id, error);
    }
  }

  private fail(id: number, error: unknown): void {
    const call = this.pending.get(id);
    this.pending.delete(id);
    this.releaseMeshIn(call?.arriving?.value);
    call?.reject(error);
  }

  /** Nobody else will ever see a mesh whose result was dropped. */
  private releaseMeshIn(value: unknown): void {
    const mesh = (value as { mesh?: MeshInfo } | null | undefined)?.mesh;
    if (mesh) this.post({ type: 'release', mesh: mesh.id });
  }
}
