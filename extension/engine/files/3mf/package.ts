// A 3MF file's ZIP container, whose parts are streamed: the XML of a large model fits in no string.
import path from 'node:path';
import { SaxesParser } from 'saxes';
import { EngineError } from '../../../protocol/errors';
import type { HostCall } from '../../host-call';
import { Archive } from '../archive';
import { checkLimit, LIMITS } from '../limits';
import { briefCause, quoted, refuse } from '../refuse';
import type { ZipEntry } from '../zip';

export type Attributes = Record<string, string | undefined>;

/** Names come without their prefix. A refusal that a handler throws gets its place added. */
export interface XmlHandler {
  open(name: string, attributes: Attributes): void;
  close?(name: string): void;
}

export const localName = (name: string) => name.slice(name.indexOf(':') + 1);

/** Part names are compared in any letter case, and may or may not be escaped. */
function keyOf(name: string): string {
  const unescaped = name.replace(/(%[\da-f]{2})+/gi, (escapes) =>
    Buffer.from(escapes.replaceAll('%', ''), 'hex').toString(),
  );
  return path.posix.join('/', unescaped.replaceAll('\\', '/')).toLowerCase();
}

export class Package {
  readonly entries: ReadonlyMap<string, ZipEntry>;
  private readonly archive: Archive;

  constructor(call: HostCall, bytes: Uint8Array) {
    this.archive = new Archive(call, bytes);
    this.entries = new Map(this.archive.entries.map((entry) => [keyOf(entry.name), entry]));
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
    return this.archive.read(this.entry(name));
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
    for await (const text of this.text(name)) feed(text);
    feed(null);
  }

  async *text(name: string): AsyncGenerator<string> {
    const decoder = new TextDecoder();
    for await (const piece of this.archive.stream(this.entry(name), LIMITS.unpackedBytes))
      yield decoder.decode(piece, { stream: true });
  }

  private entry(name: string): ZipEntry {
    return this.entries.get(keyOf(name)) ?? refuse(`${quoted(name)} is missing from the archive`);
  }
}
