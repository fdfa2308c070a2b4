/** By the names that 3MF gives them. */
export const UNITS = {
  micron: { symbol: 'µm', meters: 1e-6 },
  millimeter: { symbol: 'mm', meters: 1e-3 },
  centimeter: { symbol: 'cm', meters: 1e-2 },
  meter: { symbol: 'm', meters: 1 },
  inch: { symbol: 'in', meters: 0.0254 },
  foot: { symbol: 'ft', meters: 0.3048 },
} as const;

export type UnitName = keyof typeof UNITS;

/** What users may write for each unit. Few keyboards have a µ. */
export const UNIT_SPELLINGS = new Map<string, UnitName>([
  ...(Object.keys(UNITS) as UnitName[]).flatMap((name): [string, UnitName][] => [
    [UNITS[name].symbol, name],
    [name, name],
  ]),
  ['um', 'micron'],
]);

export const unitNamed = (unit: string | null) => Object.entries(UNITS).find(([name]) => name === unit)?.[1];

/** What lengths in one unit are multiplied by to be in another. Fifteen digits leave out the division's rounding. */
export const unitScale = (from: { meters: number }, to: { meters: number }): number =>
  Number((from.meters / to.meters).toPrecision(15));

const METRIC = [UNITS.meter, UNITS.centimeter, UNITS.millimeter];

/** A length, area or volume to three digits. Metric areas and volumes take the unit that reads best. */
export function formatMeasure(value: number, power: 1 | 2 | 3, unit: string | null): string {
  const own = unitNamed(unit);
  if (!own) return formatNumber(value);
  const valueIn = ({ meters }: { meters: number }): number => value * (own.meters / meters) ** power;
  const convertible = power > 1 && METRIC.some((metric) => metric === own);
  const best = (convertible && METRIC.find((metric) => Math.abs(valueIn(metric)) >= 1)) || own;
  return `${formatNumber(valueIn(best))} ${best.symbol}${['', '²', '³'][power - 1]}`;
}

function formatNumber(value: number): string {
  const size = Math.abs(value);
  if (size !== 0 && (size < 1e-4 || size >= 1e9)) return Number(value.toPrecision(3)).toExponential();
  return value.toLocaleString(
    'en-US',
    size < 1000 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 },
  );
}
