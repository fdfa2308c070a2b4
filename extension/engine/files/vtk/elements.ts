// The elements of a VTK XML file. The parser sees only the markup, since the arrays between it may be gigabytes, and
// appended data is not XML at all.
import { SaxesParser } from 'saxes';
import { checkLimit, LIMITS } from '../limits';
import { briefCause, refuse, truncated } from '../refuse';

export interface Element {
  name: string;
  attributes: Partial<Record<string, string>>;
  children: Element[];
  /** The byte at which its tag starts. */
  start: number;
  /** An array's text, as the comments and elements within it cut it up. */
  content: Buffer[];
}

export interface VtkFile {
  root: Element;
  appended?: { bytes: Buffer; base64: boolean };
}

export const isArray = ({ name }: Element) => name === 'DataArray' || name === 'Array';

export function parseElements(bytes: Buffer): VtkFile {
  const top: Element = { name: '', attributes: {}, children: [], start: 0, content: [] };
  const open = [top];
  let [at, count] = [0, 0];
  let inMarkup: boolean;
  const parser = new SaxesParser();
  parser.on('error', (error) =>
    refuse(`byte ${at}: the XML is not valid: ${briefCause(error).replace(/^\d+:\d+: |\.$/g, '')}`),
  );
  parser.on('opentag', ({ name, attributes }) => {
    checkLimit(++count, LIMITS.instances, 'or more XML elements');
    checkLimit(open.length, LIMITS.depth, 'or more levels of XML');
    const element = { name, attributes, children: [], start: at, content: [] };
    open.at(-1)!.children.push(element);
    open.push(element);
    inMarkup = false;
  });
  parser.on('closetag', () => void (open.pop(), (inMarkup = false)));
  parser.on('comment', () => (inMarkup = false));

  // White space before the declaration is not allowed in XML, but scripts write it.
  at = Math.max(0, bytes.indexOf('<'));
  for (let end; (end = bytes.indexOf('>', at) + 1) > 0;) {
    checkLimit(end - at, LIMITS.textBytes / 4, 'characters without a tag');
    // A ">" in a value or a comment ends nothing.
    inMarkup = true;
    parser.write(bytes.toString('utf8', at, end));
    at = end;
    const current = open.at(-1)!;
    if (inMarkup) continue;
    if (current === top && top.children.length > 0) return { root: top.children[0] };
    if (current.name === 'AppendedData') {
      const data = bytes.subarray(bytes.indexOf('_', at) + 1 || bytes.length);
      return {
        root: top.children[0],
        appended: { bytes: data, base64: current.attributes.encoding !== 'raw' },
      };
    }
    at = bytes.indexOf('<', at);
    if (at < 0) break;
    if (isArray(current)) current.content.push(bytes.subarray(end, at));
  }
  return truncated(`within <${open.at(-1)!.name || 'VTKFile'}> (byte ${bytes.length})`);
}
