// Makes a ZIP archive piece by piece, so that neither the XML nor the archive is ever whole in memory.
import { Zip, ZipDeflate, type ZipInputFile, ZipPassThrough } from 'fflate';
import { EngineError } from '../../../protocol/errors';
import type { HostCall } from '../../host-call';
import { throwIfCancelled } from '../refuse';
import { ended } from './xml';
import type { ZipEntry } from '../zip';

export type Content =
  | { lines: Iterable<string> }
  | { runs: AsyncIterable<Iterable<string>> }
  | { bytes: Uint8Array }
  /** Of another archive. It is copied without being unpacked. */
  | { entry: ZipEntry };

/** fflate writes no ZIP64. */
const LARGEST_PART = 2 ** 32 - 1;
/** Enough to compress well, and soon enough to notice a cancellation. */
const BATCH_CHARACTERS = 2 ** 20;
/** Of a line that holds a vertex or a triangle. It only paces the progress. */
const USUAL_LINE = 50;

/** Without one, fflate reads the clock for each of a part's two headers, and lib3mf warns where they differ. */
const TIME = new Date(1980, 0, 2);

function copyInto(zip: Zip, filename: string, entry: ZipEntry): void {
  if (entry.size > LARGEST_PART) tooLarge();
  const { method, bytes } = entry.packed();
  const file: ZipInputFile = {
    filename,
    size: entry.size,
    crc: entry.checksum,
    compression: method,
    mtime: TIME,
  };
  zip.add(file);
  file.ondata!(null, bytes as Uint8Array<ArrayBuffer>, true);
}

function tooLarge(): never {
  throw new EngineError('usage', 'the mesh is too large for 3MF. Save it as .ply');
}

export async function* pack(
  call: HostCall,
  parts: [string, Content][],
  expectedLines: number,
): AsyncGenerator<Uint8Array> {
  const ready: Uint8Array[] = [];
  const zip = new Zip((error, piece) => {
    if (error) throw error;
    ready.push(piece);
  });
  let written = 0;
  for (const [name, content] of parts) {
    if ('entry' in content) {
      copyInto(zip, name, content.entry);
      continue;
    }
    // An edited part is packed as tightly as its maker did, so that a simpler mesh makes a smaller file.
    const level = 'runs' in content ? 6 : 3;
    const entry = 'bytes' in content ? new ZipPassThrough(name) : new ZipDeflate(name, { level });
    entry.mtime = TIME;
    zip.add(entry);
    if ('bytes' in content) {
      entry.push(content.bytes, true);
      continue;
    }
    let text = '';
    for await (const run of 'runs' in content ? content.runs : [ended(content.lines)]) {
      for (const piece of run) {
        if ((text += piece).length < BATCH_CHARACTERS) continue;
        entry.push(Buffer.from(text));
        written += text.length;
        text = '';
        // The margin leaves room for the piece that follows.
        if (entry.size > LARGEST_PART - 2 ** 24) tooLarge();
        throwIfCancelled(call.signal);
        call.progress('Saving', Math.min(written / USUAL_LINE / expectedLines, 1));
        yield* ready.splice(0);
      }
    }
    entry.push(Buffer.from(text), true);
  }
  zip.end();
  yield* ready;
}
