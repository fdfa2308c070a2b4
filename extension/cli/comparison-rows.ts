// A comparison in words, and the scores of many.
import type { Result } from '../protocol/operations';
import { angleOf, type DistanceSummary, leadingWay } from '../protocol/operations/compare';
import { formatDistance, formatShare } from '../protocol/table/figures';
import { formatMeasure, unitNamed } from '../protocol/units';
import type { Row } from './terminal/text';

type Comparison = Result<'compare'>;

const WAYS = { aToB: 'First to second', bToA: 'Second to first' };

const number = (x: number) => formatMeasure(x, 1, null);

const given = (rows: (Row | false | null | undefined)[]) => rows.filter((row) => !!row);

function preparationRows({ converted, matrix, scale = 1, inliers = 1, partial, bToA }: Comparison): Row[] {
  const [from, to] = [converted?.from, converted?.to].map((unit = '') => unitNamed(unit)?.symbol);
  const scaled = scale === 1 ? '' : ` and scaled by ${Number(scale.toPrecision(5))}`;
  const [part, whole] = partial?.side === 'B' ? ['second', 'first'] : ['first', 'second'];
  const oneWay = `from the ${part} to the ${whole} only`;
  return given([
    converted && ['Units', `the second was converted from ${from} to ${to}`],
    matrix && [
      'Aligned',
      `turned by ${angleOf({ matrix, scale }).toFixed(1)}°${scaled}; ${formatShare(inliers)} of the points fit`,
    ],
    partial && [
      'Partial scan',
      `it covers about ${Math.round(100 * partial.coverage)}%, so distances are ${oneWay}`,
    ],
    !bToA && ['Measured', oneWay],
  ]);
}

export function comparisonRows(comparison: Comparison): Row[] {
  const { reference, signedMin, signedMax, tolerance, within, fScore, normalConsistency, volumeIoU } =
    comparison;
  const length = (x: number) => formatMeasure(x, 1, reference.unit);
  const distance = (x: number) => formatDistance(x, reference);
  const summary = ({ rms, mean, max }: DistanceSummary) =>
    `RMS ${length(rms)}, mean ${length(mean)}, largest ${length(max)}`;
  const way = leadingWay(comparison);
  const leading = (way && comparison[way]) || comparison;
  const otherWays = (['aToB', 'bToA'] as const).map((name): Row | null => {
    const figures = name === way ? null : comparison[name];
    return figures && [WAYS[name], summary(figures)];
  });
  return given([
    ...preparationRows(comparison),
    ['RMS distance', distance(leading.rms)],
    ['Mean distance', distance(leading.mean)],
    [way ? 'Largest distance' : 'Hausdorff distance', distance(leading.max)],
    [
      'Percentiles',
      `50% within ${length(leading.median)}, 95% within ${length(leading.p95)}, 99% within ${length(leading.p99)}`,
    ],
    signedMin !== null &&
      signedMax !== null && [
        'Signed',
        `from ${length(signedMin)} to ${length(signedMax)}, negative inside the second`,
      ],
    tolerance !== null && [
      `Within ${length(tolerance)}`,
      `${formatShare(within ?? 0)} of the first${fScore === null ? '' : `; F-score ${number(fScore)}`}`,
    ],
    ...otherWays,
    comparison.partial && ['Both ways', summary(comparison)],
    !way && ['Chamfer', `L1 ${number(comparison.chamferL1)}, L2 ${number(comparison.chamferL2)}`],
    normalConsistency !== null && ['Normal consistency', number(normalConsistency)],
    volumeIoU !== null && ['Shared volume', `${formatShare(volumeIoU)} of their union`],
    !!comparison.mapReach && ['Map', `its colours end at ${length(comparison.mapReach)}`],
  ]);
}

/** With each score's title, and whether more of it is better. */
const SCORES = [
  ['chamferL1', 'Chamfer L1', false],
  ['chamferL2', 'Chamfer L2', false],
  ['p95', '95th percentile', false],
  ['max', 'Largest distance', false],
  ['within', 'Within tolerance', true],
  ['fScore', 'F-score', true],
  ['normalConsistency', 'Normal consistency', true],
  ['volumeIoU', 'Shared volume', true],
] as const;

/** Each score over the pairs that have it. */
export function summaryOf(pairs: { file: string; comparison: Comparison }[]) {
  const scores = SCORES.flatMap(([name, title, moreIsBetter]) => {
    const scored = pairs.flatMap(({ file, comparison: { [name]: value } }) =>
      value === null ? [] : [{ file, value }],
    );
    if (scored.length === 0) return [];
    scored.sort((a, b) => (moreIsBetter ? a.value - b.value : b.value - a.value));
    const count = scored.length;
    const mean = scored.reduce((sum, { value }) => sum + value, 0) / count;
    const median = (scored[(count - 1) >> 1].value + scored[count >> 1].value) / 2;
    const { value: worst, file: worstFile } = scored[0];
    const some = count < pairs.length ? `; of ${count} pairs` : '';
    const text = `mean ${number(mean)}, median ${number(median)}, worst ${number(worst)} (${worstFile})${some}`;
    return [{ field: [name, { count, mean, median, worst, worstFile }] as const, row: [title, text] as Row }];
  });
  return { fields: Object.fromEntries(scores.map(({ field }) => field)), rows: scores.map(({ row }) => row) };
}
