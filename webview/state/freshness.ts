// Whether the picture is of the file as it is now.
import { signal } from '@preact/signals';
import type { OpenedFile } from '../../extension/protocol/messages';
import { formatCountOf } from '../format';

/** `outdated` is when the file has changed and no reading is under way that would catch up with it. */
export const freshness = signal<'current' | 'reloading' | 'outdated'>('current');

/** A doubtful file that has rested this long is shown, since a whole one can look the same. */
export const DOUBT_MILLISECONDS = 10_000;

export interface HalfWritten {
  /** Follows the file's name. */
  cause: string;
  doubtful: boolean;
}

/** Half an OBJ is still a valid one, with fewer faces or none. `last` is the version before it. */
export function halfWritten(opened: OpenedFile, last?: OpenedFile | null): HalfWritten | null {
  // The picture of a file that was unfinished already is no better than this one.
  if (last?.beingWritten) return null;
  if (opened.beingWritten) return { cause: 'is half written: a program still has it open', doubtful: false };
  if (opened.format !== 'obj' || last?.name !== opened.name) return null;
  const [now, before] = [opened.mesh, last.mesh];
  if (now.faces === 0 && before.faces > 0)
    return { cause: 'seems to be half written: it has no faces', doubtful: false };
  // Vertices come before the faces that use them.
  if (opened.unusedVertices && last.unusedVertices === 0) {
    const unused = formatCountOf(opened.unusedVertices, 'vertex is', 'vertices are');
    return { cause: `may be half written: ${unused} in no face`, doubtful: true };
  }
  const cutShort =
    opened.endsMidLine && !last.endsMidLine && now.vertices === before.vertices && now.faces < before.faces;
  return cutShort
    ? { cause: 'may be half written: it has lost faces and its last line end', doubtful: true }
    : null;
}
