// A Collada file as a tree of elements.
import { SaxesParser } from 'saxes';
import { checkLimit, LIMITS } from '../limits';
import { briefCause, quoted, refuse, truncated } from '../refuse';
import { numbersIn } from '../scenes/values';

export class Element {
  readonly children: Element[] = [];
  text = '';

  constructor(
    readonly name: string,
    readonly attributes: Partial<Record<string, string>>,
    readonly line: number,
  ) {}

  all(name: string): Element[] {
    return this.children.filter((child) => child.name === name);
  }

  /** The first child of the first name, its first of the second, and so on. */
  child(name: string, ...below: string[]): Element | undefined {
    const found = this.children.find((child) => child.name === name);
    return below.length > 0 ? found?.child(below[0], ...below.slice(1)) : found;
  }

  /** At any depth. */
  within(name: string): Element[] {
    return this.children.flatMap((child) => (child.name === name ? child : child.within(name)));
  }

  numbers(): Float64Array {
    return numbersIn(this.text, /\S+/g);
  }
}

export class ColladaDocument {
  readonly root: Element;
  private readonly ids = new Map<string, Element[]>();

  constructor(bytes: Uint8Array) {
    checkLimit(bytes.length, LIMITS.textBytes, 'bytes of text');
    const text = new TextDecoder().decode(bytes).trimStart();
    const open = [new Element('', {}, 0)];
    const parser = new SaxesParser();
    const addText = (more: string) => void (open.at(-1)!.text += more);
    parser.on('text', addText);
    parser.on('cdata', addText);
    parser.on('opentag', ({ name, attributes }) => {
      const element = new Element(name.slice(name.indexOf(':') + 1), attributes, parser.line);
      open.at(-1)!.children.push(element);
      checkLimit(open.push(element), LIMITS.depth, 'levels of elements within each other');
      if (!attributes.id) return;
      if (!this.ids.get(attributes.id)?.push(element)) this.ids.set(attributes.id, [element]);
    });
    parser.on('closetag', () => open.pop());
    parser.on('error', (error) =>
      refuse(`line ${parser.line}: the XML is not valid: ${briefCause(error).replace(/^[\d:]+ |\.$/g, '')}`),
    );
    parser.write(text);
    if (open.length > 1) truncated(`on line ${parser.line}, inside <${open.at(-1)!.name}>`);
    this.root = open[0].child('COLLADA') ?? refuse('is an XML document, but not Collada');
  }

  /** Exporters give one id to elements of different kinds, so the kind is asked for too. */
  find(url: string | undefined, ...kinds: string[]): Element | undefined {
    const id = url?.trim().replace(/^#/, '') ?? '';
    return (this.ids.get(id) ?? this.ids.get(unescaped(id)))?.find(({ name }) => kinds.includes(name));
  }

  need(url: string | undefined, ...kinds: string[]): Element {
    return (
      this.find(url, ...kinds) ?? refuse(`refers to the ${kinds[0]} ${quoted(url ?? '')}, which is not there`)
    );
  }
}

export const unescaped = (url: string) =>
  url.replace(/(%[\da-f]{2})+/gi, (escapes) => Buffer.from(escapes.replaceAll('%', ''), 'hex').toString());
