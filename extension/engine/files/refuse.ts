import { cancelled, EngineError } from '../../protocol/errors';

/** The message names the place and the cause, and follows the file's name. */
export function refuse(message: string): never {
  throw new EngineError('input', message);
}

export const TRUNCATED = 'Is it truncated, or still being written?';

export function truncated(where: string): never {
  refuse(`ends ${where}. ${TRUNCATED}`);
}

/** Text from a file, on one line, and cut to about the width of one. */
export function quoted(text: string): string {
  return JSON.stringify(text.length > 120 ? `${text.slice(0, 120)}...` : text);
}

/** The first `most` names, quoted, and a count of the rest. */
export function quotedList(names: string[], most: number): string {
  const more = names.length > most ? ` and ${names.length - most} more` : '';
  return names.slice(0, most).map(quoted).join(', ') + more;
}

/** One line of a library's or the system's error, without the call and path that Node adds. */
export function briefCause(error: unknown): string {
  const message = error instanceof Error ? error.message : String(error);
  return message.replace(/^E[A-Z]+: ([^,]+),.*/s, '$1').split('\n')[0];
}

export function throwIfCancelled(signal: AbortSignal): void {
  if (signal.aborted) throw cancelled();
}
