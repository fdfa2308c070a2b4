import { getSystemErrorMap } from 'node:util';
import { toFailure, withWayOut } from '../protocol/errors';
import { flagOf } from '../protocol/table/fields';
import { paint, safe } from './terminal/text';

export const ExitCode = { found: 1, failed: 2 } as const;

/** A failure, with the file that it is about. */
export class FileError extends Error {
  constructor(
    readonly file: string,
    message: string,
  ) {
    super(message);
  }
}

/** The cause alone: Node's own messages for system errors repeat the call and the path. */
export function causeOf(error: unknown): string {
  const errno = (error as NodeJS.ErrnoException | undefined)?.errno;
  return (errno && getSystemErrorMap().get(errno)?.[1]) || withWayOut(toFailure(error), flagOf);
}

/** Does some work, and lays its failure to `file` unless it is about something else. */
export async function about<T>(file: string, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    const blameless = ['cancelled', 'device'].includes(toFailure(error).kind);
    throw error instanceof FileError || blameless ? error : new FileError(file, causeOf(error));
  }
}

/** Prints the one line that a failure gets, and sets the exit code. */
export function reportFailure(error: unknown): void {
  const place = error instanceof FileError ? error.file : 'meshlens';
  console.error(`${paint('red', `${safe(place)}:`, process.stderr)} ${safe(causeOf(error))}`);
  process.exitCode = ExitCode.failed;
}
