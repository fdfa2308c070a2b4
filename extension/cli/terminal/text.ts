import { styleText } from 'node:util';
import xbytes from 'xbytes';

/** Control characters, which could move the cursor or retitle the window, and those that reorder text. */
const unsafe = /[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu;

/** Text from a file, or its name, as one inert line. The escapes are JSON's, so JSON stays valid. */
export const safe = (text: string): string =>
  text.replace(unsafe, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);

export type Style = 'bold' | 'dim' | 'red' | 'green' | 'yellow' | 'cyan';

/** Plain where the stream is no terminal, or NO_COLOR is set. */
export function paint(style: Style, text: string, stream: NodeJS.WriteStream = process.stdout): string {
  return stream.isTTY && stream.hasColors() ? styleText(style, text) : text;
}

export const count = (n: number): string => n.toLocaleString('en-US');

export const counted = (n: number, one: string, many = `${one}s`): string =>
  `${count(n)} ${n === 1 ? one : many}`;

export function measure(x: number, digits = 4): string {
  const ordinary = x === 0 || (Math.abs(x) >= 1e-4 && Math.abs(x) < 1e9);
  if (!ordinary) return x.toExponential(digits - 1);
  return Math.abs(x) >= 10 ** digits ? count(Math.round(x)) : String(Number(x.toPrecision(digits)));
}

export const percent = (fraction: number): string => `${measure(100 * fraction, 3)}%`;

export const size = (bytes: number): string => xbytes(bytes, { iec: true, fixed: 1 });

export const duration = (milliseconds: number): string =>
  milliseconds < 1000 ? `${measure(milliseconds, 3)} ms` : `${measure(milliseconds / 1000, 3)} s`;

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
