// Numbers as the panel and the legends of pictures write them.
import { unitNamed } from './units';

export const unitSymbol = (unit: string | null) => unitNamed(unit)?.symbol;

export const formatCount = (count: number) => Math.round(count).toLocaleString('en-US');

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
