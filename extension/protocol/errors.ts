/** Mirrors ErrorKind in native/core/error.hpp, with `crashed` for an engine process that died. */
export type ErrorKind =
  'input' | 'usage' | 'cancelled' | 'memory' | 'deviceMemory' | 'device' | 'internal' | 'crashed';

/** The choices that can cause a refusal. The editor calls each by its setting, the command line by its flag. */
export type Setting = 'backend' | 'device' | 'memoryLimit' | 'tessellation';

/** A file that reading a mesh looked for, whether or not it was there. The stamp changes when the file does. */
export interface Source {
  path: string;
  stamp: string;
}

export interface FailureDetails {
  /** What the user can change so that the request succeeds. */
  setting?: Setting;
  /** Of a file that could not be opened: when one of these changes, it is worth trying again. */
  sources?: Source[];
}

/** An error as it crosses a process boundary. */
export interface Failure extends FailureDetails {
  kind: ErrorKind;
  message: string;
}

/** The message names the place, the cause and the way out. Whoever shows it adds the file's name. */
export class EngineError extends Error {
  constructor(
    readonly kind: ErrorKind,
    message: string,
    readonly details: FailureDetails = {},
  ) {
    super(message);
  }
}

export function toFailure(error: unknown): Failure {
  if (error instanceof EngineError) return { ...error.details, kind: error.kind, message: error.message };
  return { kind: 'internal', message: error instanceof Error ? error.message : String(error) };
}

export function fromFailure({ kind, message, ...details }: Failure): EngineError {
  return new EngineError(kind, message, details);
}

const WAYS_OUT: Record<Setting, (name: string) => string> = {
  backend: (name) => `Change ${name} to auto to use the CPU.`,
  device: (name) => `Choose another GPU with ${name}.`,
  memoryLimit: (name) => `Raise ${name}.`,
  tessellation: (name) => `Give ${name} a length such as 0.05mm, or a share such as 0.1%.`,
};

/** The message and, where a setting caused the failure, what to do with it. */
export function withWayOut({ message, setting }: Failure, nameOf: (setting: Setting) => string): string {
  return setting ? `${message.replace(/\.$/, '')}. ${WAYS_OUT[setting](nameOf(setting))}` : message;
}

export function isCancellation(error: unknown): boolean {
  return error instanceof EngineError && error.kind === 'cancelled';
}

export function cancelled(): EngineError {
  return new EngineError('cancelled', 'cancelled');
}

/** Does `work`, and puts `place` before the message of whatever it throws or rejects with. */
export function at<T>(place: string, work: () => T): T {
  const fail = (error: unknown): never => {
    const failure = toFailure(error);
    throw isCancellation(error)
      ? error
      : fromFailure({ ...failure, message: `${place}: ${failure.message}` });
  };
  try {
    const result = work();
    return result instanceof Promise ? (result.catch(fail) as T) : result;
  } catch (error) {
    return fail(error);
  }
}
