// Runs a thread that reads one file, and ends it if it hangs, grows without bound or is cancelled.
import { Worker } from 'node:worker_threads';
import { cancelled, EngineError, type Failure, fromFailure, toFailure } from '../../../protocol/errors';
import type { HostCall } from '../../host-call';
import { briefCause, throwIfCancelled } from '../refuse';
import type { SideFiles } from '../side-files';
import type { SideFileAnswer, TaskMessage, TaskRequest } from './messages';

export interface Supervision {
  /** Who a failure is laid to, within a sentence: "Open CASCADE", "the FBX reader". */
  reader: string;
  /** How long it may go without a word. */
  seconds: number;
  /** How much the process may grow meanwhile. */
  memoryBytes: number;
  sideFiles?: SideFiles;
}

/** A thread can take memory at about a gigabyte a second. */
const MEMORY_CHECK_MILLISECONDS = 250;
/** Electron allows a JavaScript heap no more. */
const MOST_HEAP_MIB = 4096;
const OUT_OF_MEMORY = /out of memory|\bOOM\b|allocation failed|cannot enlarge memory|bad_alloc/i;

export function supervise(
  call: Pick<HostCall, 'warn' | 'progress' | 'signal'>,
  script: string,
  request: TaskRequest,
  { reader, seconds, memoryBytes, sideFiles }: Supervision,
): Promise<unknown> {
  throwIfCancelled(call.signal);
  const ceiling = process.memoryUsage.rss() + memoryBytes;
  // Libraries print as they go, which would spoil JSON on the standard output.
  const worker = new Worker(script, {
    workerData: request,
    execArgv: [],
    stdout: true,
    stderr: true,
    resourceLimits: { maxOldGenerationSizeMb: Math.min(MOST_HEAP_MIB, memoryBytes / 2 ** 20) },
  });
  worker.stdout.resume();
  worker.stderr.resume();

  const tooLarge = () =>
    new EngineError('input', `needs more memory than ${reader} may take. Export it in smaller pieces`);
  const crashed = (cause: string) =>
    OUT_OF_MEMORY.test(cause)
      ? tooLarge()
      : new EngineError('input', `${reader} failed on it (${cause.slice(0, 120)}). Is it damaged?`);
  const failed = (failure: Failure) =>
    failure.kind === 'internal' ? crashed(briefCause(failure.message)) : fromFailure(failure);

  let stopWatching: () => void;
  return new Promise((resolve, reject) => {
    const hung = () =>
      new EngineError(
        'input',
        `${reader} made no progress on it for ${Math.round(seconds)} s, and was stopped`,
      );
    const silence = setTimeout(() => reject(hung()), seconds * 1000);
    const growth = setInterval(() => {
      if (process.memoryUsage.rss() > ceiling) reject(tooLarge());
    }, MEMORY_CHECK_MILLISECONDS);
    const cancel = () => reject(cancelled());
    call.signal.addEventListener('abort', cancel);
    const answer = (reply: SideFileAnswer) => worker.postMessage(reply);

    const hear = (message: TaskMessage) => {
      silence.refresh();
      if (message.type === 'warn') call.warn(message.message);
      else if (message.type === 'progress') call.progress(message.stage, message.fraction);
      else if (message.type === 'result') resolve(message.result);
      else if (message.type === 'failure') reject(failed(message.failure));
      else {
        sideFiles!.read(...message.args).then(
          (file) => answer({ id: message.id, file }),
          (error) => answer({ id: message.id, failure: toFailure(error) }),
        );
      }
    };
    worker.on('message', hear);
    worker.on('error', (error) => reject(crashed(briefCause(error))));
    worker.on('exit', (code) => reject(crashed(`it ended with code ${code}`)));
    stopWatching = () => {
      clearTimeout(silence);
      clearInterval(growth);
      call.signal.removeEventListener('abort', cancel);
      worker.off('message', hear);
    };
  }).finally(() => {
    stopWatching();
    return worker.terminate();
  });
}
