// A length as users write it: `0.8` in the mesh's own unit, `0.8mm`, or `2%` of the diagonal.
import { EngineError } from './errors';
import { bulkOf, type Extent, sidesOf } from './mesh';
import { UNIT_SPELLINGS, type UnitName, unitNamed, UNITS, unitScale } from './units';

export type Length = number | string;

const NUMBER = String.raw`[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?`;
export const LENGTH_PATTERN = new RegExp(`^ *(${NUMBER}) *(%|${[...UNIT_SPELLINGS.keys()].join('|')})? *$`);

export function parseLength(length: Length): { value: number; unit?: UnitName | '%' } | undefined {
  if (typeof length === 'number') return { value: length };
  const [, value, suffix] = LENGTH_PATTERN.exec(length) ?? [];
  if (value === undefined) return undefined;
  return { value: Number(value), unit: suffix === '%' ? suffix : UNIT_SPELLINGS.get(suffix) };
}

/** In the mesh's own coordinates. */
export function resolveLength(length: Length, mesh: Extent): number {
  const { value, unit } = parseLength(length)!;
  if (!unit) return value;
  if (unit === '%') return (value / 100) * Math.hypot(...sidesOf(bulkOf(mesh)));
  const own = unitNamed(mesh.unit);
  if (!own) throw noUnit(`${length} cannot be measured on it`);
  return value * unitScale(UNITS[unit], own);
}

export const noUnit = (consequence: string): EngineError =>
  new EngineError(
    'usage',
    `has no unit, so ${consequence}. Say which it is in: with --assume-unit, a recipe's assumeUnit, or the panel's unit`,
  );
