import { EngineError } from '../../../protocol/errors';
import type { HostCall } from '../../host-call';
import { Archive } from '../archive';
import { checkLimit } from '../limits';
import { quoted, refuse } from '../refuse';
import { itemBytes, parseNpy } from './arrays';
import { parseHeader } from './header';
import { type Arrays, meshOf, positionsOf } from './to-mesh';

/** Far more than any mesh has properties. */
const MOST_ARRAYS = 1024;

export function readNpy(bytes: Uint8Array) {
  return { positions: positionsOf(parseNpy(bytes)), corners: new Uint32Array() };
}

export async function readNpz(call: HostCall, bytes: Uint8Array) {
  if (bytes[0] !== 0x50 || bytes[1] !== 0x4b) refuse('is not a .npz file. Write it with numpy.savez');
  const archive = new Archive(call, bytes);
  const entries = archive.entries.filter(({ name }) => name.endsWith('.npy'));
  checkLimit(entries.length, MOST_ARRAYS, 'arrays');
  const arrays: Arrays = new Map();
  const unread = new Map<string, string>();
  for (const entry of entries) {
    const name = entry.name.slice(0, -'.npy'.length);
    const content = await archive.read(entry);
    let holdsNumbers = true;
    try {
      holdsNumbers = itemBytes(parseHeader(content)) !== undefined;
      arrays.set(name, parseNpy(content));
    } catch (error) {
      if (!(error instanceof EngineError)) throw error;
      if (holdsNumbers) refuse(`${quoted(name)} ${error.message}`);
      unread.set(name, error.message);
    }
  }
  return meshOf(arrays, unread, (text) => call.warn(text));
}
