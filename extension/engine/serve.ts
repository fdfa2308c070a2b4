// The engine's process: it answers its parent's requests, and ends with its parent.
import type { EngineReply, EngineRequest } from '../protocol/engine';
import { toFailure } from '../protocol/errors';
import type { OperationName, Params } from '../protocol/operations';
import { Engine, type EngineOptions } from './engine';
import { temporaryFiles } from './files/replace-file';

const running = new Map<number, AbortController>();
let engine: Engine | undefined;

function send(reply: EngineReply): void {
  if (process.connected) process.send?.(reply);
}

async function answer(
  request: Extract<EngineRequest, { options: unknown }>,
  options: EngineOptions,
): Promise<void> {
  const { id } = request;
  const controller = new AbortController();
  running.set(id, controller);
  try {
    // Made here, so that an addon that cannot load is an answer and not a crash.
    engine ??= new Engine({ ...options, onPoisoned: () => setImmediate(() => send({ type: 'poisoned' })) });
    const result = await (request.type === 'devices'
      ? engine.devices(request.options)
      : engine.run(request.name, request.params as Params<OperationName>, {
          ...request.options,
          signal: controller.signal,
          onProgress: (progress) => send({ type: 'progress', id, progress }),
        }));
    send({ type: 'result', id, result });
  } catch (error) {
    send({ type: 'failure', id, failure: toFailure(error) });
  }
  running.delete(id);
  // Only now, so that a cancelled save has removed its temporary file.
  if (!process.connected && running.size === 0) process.exit();
}

export function serve(options: EngineOptions = {}): void {
  temporaryFiles.onChange = () => send({ type: 'writing', paths: [...temporaryFiles.paths] });

  process.on('message', (request: EngineRequest) => {
    if (request.type === 'run' || request.type === 'devices') void answer(request, options);
    else if (request.type === 'cancel') running.get(request.id)?.abort();
    else engine?.[request.type](request.mesh);
  });

  // Ctrl-C reaches a terminal's whole group of processes. It is for the parent, whose end is handled below.
  process.on('SIGINT', () => undefined);

  process.on('disconnect', () => {
    if (running.size === 0) process.exit();
    for (const controller of running.values()) controller.abort();
    setTimeout(() => {
      temporaryFiles.removeAll();
      process.kill(process.pid, 'SIGKILL');
    }, 3000);
  });
}
