import { promisify } from 'node:util';
import { deflateRaw } from 'node:zlib';
import type { Progress } from '../protocol/engine';
import { toFailure } from '../protocol/errors';
import type { CallName, HostCalls, HostReply } from '../protocol/messages';
import { detachArrays } from '../protocol/pieces';

const PIECE_BYTES = 1 << 20;
/** Enough to keep a link with some latency busy, and few enough that cancelling takes effect soon. */
const PIECES_IN_FLIGHT = 3;
const deflate = promisify(deflateRaw);

export interface CallContext {
  signal: AbortSignal;
  onProgress: (progress: Progress) => void;
}

/** The reason of a call's abortion when its panel has gone, and nobody asked to cancel it. */
export const PANEL_GONE = Symbol('panel gone');

export type CallHandlers = {
  [Name in CallName]: (
    params: HostCalls[Name]['params'],
    context: CallContext,
  ) => Promise<HostCalls[Name]['result']>;
};

/** Answers one webview's calls. */
export class CallServer {
  private readonly running = new Map<number, AbortController>();

  constructor(
    private readonly handlers: CallHandlers,
    private readonly post: (reply: HostReply) => PromiseLike<unknown>,
  ) {}

  async call(id: number, name: CallName, params: unknown): Promise<void> {
    const controller = new AbortController();
    const { signal } = controller;
    this.running.set(id, controller);
    try {
      const onProgress = (progress: Progress) => void this.post({ type: 'progress', id, progress });
      const result = await this.handlers[name](params as never, { signal, onProgress });
      await this.send(id, result, signal);
    } catch (error) {
      if (!signal.aborted) await this.post({ type: 'failure', id, failure: toFailure(error) });
    } finally {
      if (this.running.get(id) === controller) this.running.delete(id);
    }
  }

  cancel(id: number): void {
    this.running.get(id)?.abort();
  }

  cancelAll(): void {
    for (const controller of this.running.values()) controller.abort(PANEL_GONE);
  }

  private async send(id: number, result: unknown, signal: AbortSignal): Promise<void> {
    const { value, byteLength, read } = detachArrays(result);
    // Sent even after a cancellation, so that the webview can release a mesh that was made all the same.
    const inFlight = [this.post({ type: 'result', id, value, byteLength })];
    for (let offset = 0; offset < byteLength; offset += PIECE_BYTES) {
      // Copied, since postMessage mangles a Buffer and would send the whole pool behind it.
      const deflated = new Uint8Array(await deflate(read(offset, PIECE_BYTES), { level: 1 }));
      if (signal.aborted) return;
      inFlight.push(this.post({ type: 'piece', id, offset, deflated }));
      if (inFlight.length > PIECES_IN_FLIGHT) await inFlight.shift();
    }
  }
}
