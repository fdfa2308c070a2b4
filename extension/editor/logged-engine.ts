import type { MeshEngine } from '../protocol/engine';
import { fromFailure, isCancellation, toFailure, withWayOut } from '../protocol/errors';

interface Log {
  info(line: string): void;
  error(line: string): void;
}

function nameSetting(error: unknown): never {
  const failure = toFailure(error);
  if (!failure.setting) throw error;
  const message = withWayOut(failure, (setting) => `the setting meshlens.${setting}`);
  throw fromFailure({ ...failure, message });
}

/** The same engine for the editor: it logs each request, and a refusal names the setting that caused it. */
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
        return nameSetting(error);
      }
    },
    devices: (options) => engine.devices(options).catch(nameSetting),
    release: (mesh) => engine.release(mesh),
    shrink: (mesh) => engine.shrink(mesh),
    dispose: () => engine.dispose(),
  };
}
