import { type Bounds, sidesOf } from '../extension/protocol/mesh';
import { formatCount, formatLength, formatNumber, unitSymbol } from '../extension/protocol/numbers';

export { formatCount, formatLength, formatNumber, unitSymbol };

/** "1 part", "1,024 parts". */
export const formatCountOf = (count: number, one: string, many = `${one}s`) =>
  `${formatCount(count)} ${count === 1 ? one : many}`;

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
