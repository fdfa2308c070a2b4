import { type Bounds, sidesOf } from '../extension/protocol/mesh';
import { unitNamed } from '../extension/protocol/units';

export const unitSymbol = (unit: string | null) => unitNamed(unit)?.symbol;

export const formatCount = (count: number) => Math.round(count).toLocaleString('en-US');

/** "1 part", "1,024 parts". */
export const formatCountOf = (count: number, one: string, many = `${one}s`) =>
  `${formatCount(count)} ${count === 1 ? one : many}`;

/** To that many significant digits, but never fewer than the whole part has. */
export function formatNumber(value: number, digits = 4): string {
  const size = Math.abs(value);
  const text =
    size !== 0 && (size < 1e-4 || size >= 1e9)
      ? value.toExponential(digits - 1).replace(/\.?0+e/, 'e')
      : size >= 10 ** digits
        ? formatCount(value)
        : (value + 0).toLocaleString('en-US', { maximumSignificantDigits: digits });
  return text.replace(/^-/, '−');
}

export function formatLength(value: number, unit: string | null, digits = 4): string {
  return `${formatNumber(value, digits)} ${unitSymbol(unit) ?? ''}`.trim();
}

/** "3 × 3 × 2 mm" */
export function formatSize(bounds: Bounds, unit: string | null): string {
  const [x, y, z] = sidesOf(bounds);
  return `${formatNumber(x)} × ${formatNumber(y)} × ${formatLength(z, unit)}`;
}

/** To that many digits of `scale`, the size of what the point belongs to. */
export function formatPoint(point: number[], scale: number, digits = 5): string {
  const decimals = Math.max(0, Math.min(20, digits - 1 - Math.floor(Math.log10(scale * 0.99 || 1))));
  return point.map((value) => formatNumber(Number(value.toFixed(decimals)), 15)).join('; ');
}

export const formatPercent = (fraction: number, digits = 3) => `${formatNumber(fraction * 100, digits)}%`;

export function formatBytes(bytes: number): string {
  const power = Math.min(4, Math.floor(Math.log10(Math.max(bytes, 1)) / 3));
  return `${formatNumber(bytes / 1000 ** power, 3)} ${['bytes', 'kB', 'MB', 'GB', 'TB'][power]}`;
}

/** "12 ms on CPU". */
export function formatTiming({ milliseconds, backend }: { milliseconds: number; backend: string }): string {
  const time =
    milliseconds < 1000 ? `${formatNumber(milliseconds, 2)} ms` : `${formatNumber(milliseconds / 1000, 3)} s`;
  return `${time} on ${backend.toUpperCase()}`;
}

/** The engine's messages are written to follow a file's name, and some end without a full stop. */
export const sentence = (text: string) => (/[.?!]$/.test(text) ? text : `${text}.`);

export const capitalized = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);
