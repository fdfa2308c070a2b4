/** Mirrors ErrorKind in native/core/error.hpp, with `crashed` for an engine process that died. */
export type ErrorKind =
  'input' | 'usage' | 'cancelled' | 'memory' | 'deviceMemory' | 'device' | 'internal' | 'crashed';

/** An error as it crosses a process boundary. */
export interface Failure {
  kind: ErrorKind;
  message: string;
}

/** The message names the place, the cause and the way out. Whoever shows it adds the file's name. */
export class EngineError extends Error {
  constructor(
    readonly kind: ErrorKind,
    message: string,
  ) {
    super(message);
  }
}

export function toFailure(error: unknown): Failure {
  if (error instanceof EngineError) return { kind: error.kind, message: error.message };
  return { kind: 'internal', message: error instanceof Error ? error.message : String(error) };
}

export function isCancellation(error: unknown): boolean {
  return error instanceof EngineError && error.kind === 'cancelled';
}

export function cancelled(): EngineError {
  return new EngineError('cancelled', 'cancelled');
}
