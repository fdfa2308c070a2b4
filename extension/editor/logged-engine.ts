import type { MeshEngine } from '../protocol/engine';
import { isCancellation, toFailure } from '../protocol/errors';

interface Log {
  info(line: string): void;
  error(line: string): void;
}

/** The same engine, writing each request's time, warnings and failure to the log. */
export function withLog(engine: MeshEngine, log: Log): MeshEngine {
  return {
    async run(name, params, options) {
      const { operation = name, path } = params as { operation?: string; path?: string };
      const subject = path ? `${operation} ${path}` : operation;
      try {
        const outcome = await engine.run(name, params, options);
        log.info(`${subject}: ${outcome.milliseconds.toFixed(1)} ms on ${outcome.backend.toUpperCase()}`);
        for (const warning of outcome.warnings) log.info(`${subject}: ${warning}`);
        return outcome;
      } catch (error) {
        if (!isCancellation(error)) log.error(`${subject}: ${toFailure(error).message}`);
        throw error;
      }
    },
    devices: (options) => engine.devices(options),
    release: (mesh) => engine.release(mesh),
    shrink: (mesh) => engine.shrink(mesh),
    dispose: () => engine.dispose(),
  };
}
