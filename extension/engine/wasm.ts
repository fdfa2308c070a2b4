// The addon as WebAssembly: native/cmake/wasm.cmake builds it, and emnapi gives it Node-API.
import { constants } from 'node:fs';
import Module from 'node:module';
import path from 'node:path';
import { type Context, getDefaultContext } from '@emnapi/runtime';

import type { Addon } from './addon';

export interface Emscripten {
  emnapiInit(options: { context: Context }): Addon;
  _heapLeft(): number;
  _heapFreed(): number;
  /** What `getenv` sees, which is not the process's own environment. */
  ENV: Record<string, string | undefined>;
  FS: { open(file: string, ...rest: number[]): unknown; ErrnoError: new (errno?: number) => object };
  NODEFS: { flagsForNode(flags: number): number };
}

const MEMORY_ADVICE =
  'The WebAssembly engine holds 4 GiB in all: close other meshes, or use the native engine on Linux, WSL or SSH.';

/** As WASI numbers it. */
const EIO = 29;

/** Makes Emscripten use files as the native addon does. */
export function mendFileAccess(
  { FS, NODEFS }: Pick<Emscripten, 'FS' | 'NODEFS'>,
  separator = path.sep,
): void {
  const { open, ErrnoError } = FS;
  const { flagsForNode } = NODEFS;
  // It cuts what lies between two slashes to 255 characters, which would be the whole of a Windows path.
  FS.open = (file, ...rest) => open(file.replaceAll(separator, '/'), ...rest);
  // It drops this flag, without which opening a named pipe waits for a writer. Windows has neither.
  NODEFS.flagsForNode = (flags) => flagsForNode(flags) | (constants.O_NONBLOCK ?? 0);
  // It has no number for some of Node's errors, such as Windows' UNKNOWN, and would return 0, which means success.
  FS.ErrnoError = class extends ErrnoError {
    constructor(errno = EIO) {
      super(errno);
    }
  };
}

export function loadWasm(script: string): Addon {
  // Outside the bundle, since each of its threads is a worker that runs this same script.
  const emscripten: Emscripten = Module.createRequire(script)(script)({
    preRun: ({ ENV }: Emscripten) => (ENV.MESHLENS_THREADS = process.env.MESHLENS_THREADS),
  });
  mendFileAccess(emscripten);
  const addon = emscripten.emnapiInit({ context: getDefaultContext() });
  return {
    ...addon,
    usableMemory: (free) => Math.min(free + emscripten._heapFreed(), emscripten._heapLeft()),
    start(request, onProgress) {
      const { reply, cancel } = addon.start(request, onProgress);
      const advise = (answer: Awaited<typeof reply>) => {
        if ('failure' in answer && answer.failure.kind === 'memory' && !request.memoryLimit)
          answer.failure.message = `${answer.failure.message.replace(/\.$/, '')}. ${MEMORY_ADVICE}`;
        return answer;
      };
      return { reply: reply.then(advise), cancel };
    },
  };
}
