import { type ErrorKind, toFailure, withWayOut } from '../protocol/errors';
import { withoutFlags } from '../protocol/table/fields';

/** The kinds that callers can tell apart, which are fewer than the engine's. */
export const KINDS = {
  input: 'a file or an array is unusable, or a file cannot be written',
  usage: 'an option or an argument is wrong, or the mesh has been closed',
  cancelled: "the call's signal was aborted",
  memory: 'the work does not fit in memory',
  device: 'CUDA was asked for, and cannot be used',
  internal: 'a fault of Mesh Lens',
};

type Kind = keyof typeof KINDS;

export class MeshLensError extends Error {
  override readonly name = 'MeshLensError';

  constructor(
    readonly kind: Kind,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

const publicKind = (kind: ErrorKind): Kind =>
  kind === 'deviceMemory' ? 'memory' : kind === 'crashed' ? 'internal' : kind;

export function publicError(error: unknown, signal?: AbortSignal): MeshLensError {
  const failure = toFailure(error);
  const message = withoutFlags(withWayOut(failure, (setting) => `the option ${setting}`));
  const options = failure.kind === 'cancelled' ? { cause: signal?.reason } : undefined;
  return new MeshLensError(publicKind(failure.kind), message, options);
}
