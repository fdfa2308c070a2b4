import { inspect } from 'node:util';
import xbytes from 'xbytes';
import { formatMeasure } from '../../protocol/units';

/** Control characters, which could move the cursor or retitle the window, and those that reorder text. */
const unsafe = /[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu;

/** Text from a file, or its name, as one inert line. The escapes are JSON's, so JSON stays valid. */
export const safe = (text: string): string =>
  text.replace(unsafe, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);

export type Style = 'bold' | 'dim' | 'red' | 'green' | 'yellow' | 'cyan';

/** Plain where the stream is no terminal, or NO_COLOR is set. */
export function paint(style: Style, text: string, stream: NodeJS.WriteStream = process.stdout): string {
  // util.styleText is later than the Node of VS Code 1.90, which runs this in its terminal.
  const [on, off] = inspect.colors[style] ?? [];
  return stream.isTTY && stream.hasColors() ? `\x1b[${on}m${text}\x1b[${off}m` : text;
}

export const count = (n: number): string => n.toLocaleString('en-US');

const rounded = (x: number) => formatMeasure(x, 1, null);

export const size = (bytes: number): string => xbytes(bytes, { iec: true, fixed: 1 });

export const duration = (milliseconds: number): string =>
  milliseconds < 1000 ? `${rounded(milliseconds)} ms` : `${rounded(milliseconds / 1000)} s`;

export type Row = [label: string, value: string, style?: Style];

/** A title over indented, aligned rows. */
export function block(title: string, rows: Row[]): string {
  const width = Math.max(...rows.map(([label]) => label.length));
  const lines = rows.map(
    ([label, value, style]) =>
      `  ${paint('dim', label.padEnd(width))}  ${style ? paint(style, safe(value)) : safe(value)}`,
  );
  return [paint('bold', safe(title)), ...lines].join('\n');
}

export const point = (coordinates: number[]): string =>
  `(${coordinates.map((x) => Number(x.toPrecision(Math.abs(x) < 1e4 ? 5 : 10))).join(', ')})`;
