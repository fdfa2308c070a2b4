// A 3MF file's ZIP container, whose parts are streamed: the XML of a large model fits in no string.
import path from 'node:path';
import zlib from 'node:zlib';
import { SaxesParser } from 'saxes';
import { EngineError } from '../../../protocol/errors';
import type { HostCall } from '../../host-call';
import { checkLimit, LIMITS } from '../limits';
import { briefCause, quoted, refuse, throwIfCancelled } from '../refuse';
import { listZip, type ZipEntry } from './zip';

export type Attributes = Record<string, string | undefined>;

/** Names come without their prefix. A refusal that a handler throws gets its place added. */
export interface XmlHandler {
  open(name: string, attributes: Attributes): void;
  close?(name: string): void;
}

const PIECE_BYTES = 1 << 20;
const localName = (name: string) => name.slice(name.indexOf(':') + 1);

/** Part names are compared in any letter case, and may or may not be escaped. */
function keyOf(name: string): string {
  const unescaped = name.replace(/(%[\da-f]{2})+/gi, (escapes) =>
    Buffer.from(escapes.replaceAll('%', ''), 'hex').toString(),
  );
  return path.posix.join('/', unescaped.replaceAll('\\', '/')).toLowerCase();
}

export class Package {
  private readonly entries: Map<string, ZipEntry>;
  private unpacked = 0;

  constructor(
    private readonly call: HostCall,
    bytes: Uint8Array,
  ) {
    this.entries = new Map(listZip(bytes).map((entry) => [keyOf(entry.name), entry]));
  }

  /** The part's name as the archive has it, if it is there. */
  find(name: string): string | undefined {
    return this.entries.get(keyOf(name))?.name;
  }

  /** The model part that the package's relationships name, else the only likely one. */
  async rootModel(): Promise<string> {
    const targets: string[] = [];
    const open = (_: string, { Type, Target }: Attributes) =>
      Type?.endsWith('/3dmodel') && Target && targets.push(Target);
    if (this.find('_rels/.rels')) await this.parseXml('_rels/.rels', { open });
    const likely = [
      ...targets,
      '3D/3dmodel.model',
      ...[...this.entries.keys()].filter((key) => key.endsWith('.model')),
    ];
    return (
      likely.map((name) => this.find(name)).find((name) => name) ??
      refuse('is a ZIP archive, but not 3MF: it holds no 3D model')
    );
  }

  async read(name: string): Promise<Uint8Array> {
    const pieces = [];
    for await (const piece of this.stream(name, LIMITS.fileBytes)) pieces.push(piece);
    return Buffer.concat(pieces);
  }

  async parseXml(name: string, handler: XmlHandler): Promise<void> {
    const parser = new SaxesParser();
    let depth = 0;
    let sinceTag = 0;
    parser.on('opentag', (tag) => {
      sinceTag = 0;
      checkLimit(++depth, LIMITS.depth, 'or more levels of XML');
      handler.open(localName(tag.name), tag.attributes);
    });
    parser.on('closetag', (tag) => {
      depth--;
      handler.close?.(localName(tag.name));
    });
    const feed = (text: string | null) => {
      try {
        checkLimit((sinceTag += text?.length ?? 0), LIMITS.textBytes / 4, 'or more characters without a tag');
        parser.write(text);
      } catch (error) {
        const cause =
          error instanceof EngineError
            ? error.message
            : `the XML is not valid: ${briefCause(error).replace(/^\d+:\d+: |\.$/g, '')}`;
        refuse(`${quoted(name)}, line ${parser.line}: ${cause}`);
      }
    };
    const decoder = new TextDecoder();
    for await (const piece of this.stream(name, LIMITS.unpackedBytes))
      feed(decoder.decode(piece, { stream: true }));
    feed(null);
  }

  private async *stream(name: string, limit: number): AsyncGenerator<Uint8Array> {
    const entry = this.entries.get(keyOf(name)) ?? refuse(`${quoted(name)} is missing from the archive`);
    checkLimit(entry.size, limit, `bytes in ${quoted(name)} once unpacked`);
    checkLimit((this.unpacked += entry.size), LIMITS.unpackedBytes, 'bytes once unpacked');
    const corrupt = (cause: string) =>
      refuse(`${quoted(name)} is corrupt (byte ${entry.offset} on): ${cause}`);
    let [size, checksum] = [0, 0];
    try {
      for await (const piece of entry.pieces(PIECE_BYTES)) {
        throwIfCancelled(this.call.signal);
        if ((size += piece.length) > entry.size) corrupt('it is larger than it says');
        // Node has had this since 20.15.
        checksum = zlib.crc32?.(piece, checksum) ?? entry.checksum;
        if (entry.size > PIECE_BYTES) this.call.progress('Reading', size / entry.size);
        yield piece;
      }
    } catch (error) {
      throw error instanceof EngineError ? error : corrupt(briefCause(error));
    }
    if (size !== entry.size || checksum !== entry.checksum) corrupt('its checksum is wrong');
  }
}
