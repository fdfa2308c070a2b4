// Writes XML, and copies a part of a package with some of its elements changed.
import { SaxesParser } from 'saxes';
import { type Attributes, localName, type Package } from './package';

export const DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>';

/** lib3mf refuses references by number, so those are only for the white space that a source already wrote so. */
const ENTITIES: Partial<Record<string, string>> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };
const reference = (character: string) => ENTITIES[character] ?? `&#${character.charCodeAt(0)};`;

/** Any text as an attribute's value. XML cannot hold most control characters even as references. */
export const escape = (text: string) =>
  text.replace(/[\p{Cc}\ufffe\uffff]/gu, ' ').replace(/[&<>"]/g, reference);

/** For attributes that were read from XML. */
export const attributeText = (attributes: Attributes): string =>
  Object.entries(attributes)
    .map(([name, value]) =>
      value === undefined ? '' : ` ${name}="${value.replace(/[&<>"\t\n\r]/g, reference)}"`,
    )
    .join('');

export interface ElementEdit {
  /** These replace or join its own. */
  attributes?: Attributes;
  /** How many of its children stay. By default, all. */
  keep?: number;
  /** Lines that follow those. `prefix` is that of the element's own name, with its colon. */
  lines?(prefix: string): Iterable<string>;
}

/** Is shown each element that stays, in order, by its name without a prefix. */
export type XmlEditor = (name: string, attributes: Attributes) => ElementEdit | undefined;

/** The part as runs of text, of which all but the edited elements says what it said before. */
export async function* editXml(
  container: Package,
  part: string,
  editor: XmlEditor,
): AsyncGenerator<Iterable<string>> {
  const ready: Iterable<string>[] = [];
  let text = DECLARATION;
  /** The elements that are open, with how many more of their children stay. */
  const open: { edit?: ElementEdit; left: number }[] = [];
  /** How deep the parser is in an element that goes. */
  let dropped = 0;
  const copy = (piece: string) => {
    if (dropped === 0 && open.at(-1)?.left !== 0) text += piece;
  };

  const parser = new SaxesParser();
  parser.on('text', (content) => copy(content.replace(/[&<>\r]/g, reference)));
  parser.on('cdata', (content) => copy(`<![CDATA[${content}]]>`));
  parser.on('comment', (content) => copy(`<!--${content}-->`));
  parser.on('processinginstruction', ({ target, body }) => copy(`<?${target} ${body}?>`));
  parser.on('opentag', ({ name, attributes, isSelfClosing }) => {
    const parent = open.at(-1);
    if (dropped > 0 || parent?.left === 0) return void dropped++;
    if (parent) parent.left--;
    const edit = editor(localName(name), attributes);
    open.push({ edit, left: edit?.keep ?? Infinity });
    const all = edit?.attributes ? { ...attributes, ...edit.attributes } : attributes;
    text += `<${name}${attributeText(all)}${isSelfClosing && !edit?.lines ? '/' : ''}>`;
  });
  parser.on('closetag', ({ name, isSelfClosing }) => {
    if (dropped > 0) return void dropped--;
    const { edit } = open.pop()!;
    if (edit?.lines) {
      ready.push([`${text}\n`], ended(edit.lines(name.slice(0, name.indexOf(':') + 1))));
      text = '';
    }
    if (!isSelfClosing || edit?.lines) text += `</${name}>`;
  });

  for await (const piece of container.text(part)) {
    parser.write(piece);
    yield* ready.splice(0);
    yield [text];
    text = '';
  }
  parser.close();
}

export function* ended(lines: Iterable<string>): Generator<string> {
  for (const line of lines) yield `${line}\n`;
}
