import type { Length } from '../../../extension/protocol/length';
import type { PanelOutcome } from '../../../extension/protocol/messages';
import { leadingWay, operations } from '../../../extension/protocol/operations/compare';
import { type Field, fieldsOf } from '../../../extension/protocol/table/fields';
import { Checkbox } from '../../controls/choices';
import { Figure, Figures, Note, Section, Warnings } from '../../controls/layout';
import { formatLength, formatNumber, formatPercent, formatTiming, unitSymbol } from '../../format';
import { diagonalOf } from '../../model/vectors';
import { unit } from '../../state/appearance';
import { storedOptions } from '../../state/stored';
import { Quantity } from '../step/form';
import { alignMode, ownReach } from './other';

type Comparison = PanelOutcome<'compare'>;

export const measuring = storedOptions('compareMeasuring', {
  oneWay: false,
  tolerance: undefined as Length | undefined,
});

const COLUMNS = [
  ['mean', 'Mean'],
  ['rms', 'RMS'],
  ['max', 'Largest'],
] as const;
const WAYS = { aToB: 'A to B', bToA: 'B to A' };
/** In diagonals. Two versions of one shape in one pose are much nearer than this. */
const APART = 0.03;

const TOLERANCE = fieldsOf(operations.compare).find(({ name }) => name === 'tolerance') as Field & {
  kind: 'length';
};

function Measuring() {
  return (
    <>
      <Quantity
        field={TOLERANCE}
        value={measuring.value.tolerance}
        accepts={(value) => operations.compare.options.shape.tolerance.safeParse(value).success}
        onChange={(tolerance) => {
          ownReach.value = null;
          measuring.set({ tolerance: tolerance as Length | undefined });
        }}
      />
      <Checkbox
        checked={measuring.value.oneWay}
        onChange={(oneWay) => measuring.set({ oneWay })}
        tip="What A leaves out of B then does not count"
      >
        Only from A to B
      </Checkbox>
    </>
  );
}

function Remark({ outcome }: { outcome: Comparison }) {
  const { partial, max, aToB, bToA, reference } = outcome;
  const diagonal = diagonalOf(reference.bounds);
  if (max <= diagonal * 1e-6)
    return <Note>{bToA ? 'The two surfaces are the same.' : 'A lies exactly on B.'}</Note>;
  if (alignMode.value === 'none' && Math.min(aToB.median, bToA?.median ?? Infinity) > APART * diagonal)
    return <Note>The two lie far apart. If they are one shape in two poses, choose Move under Align.</Note>;
  if (!partial) return null;
  const [part, whole] = partial.side === 'A' ? 'AB' : 'BA';
  return (
    <Note>
      {part} covers about {formatPercent(partial.coverage, 2)} of {whole}, so these are the distances from{' '}
      {part} to {whole}.
    </Note>
  );
}

function EachWay({ outcome, stale }: { outcome: Comparison; stale: boolean }) {
  return (
    <table class="counts" aria-label="Distance each way" aria-busy={stale}>
      <thead>
        <tr>
          <td>{unitSymbol(unit.value)}</td>
          {COLUMNS.map(([key, title]) => (
            <th key={key} scope="col">
              {title}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {(['aToB', 'bToA'] as const).map((way) => (
          <tr key={way}>
            <th scope="row">{WAYS[way]}</th>
            {COLUMNS.map(([key]) => (
              <td key={key}>{formatNumber(outcome[way]![key], 3)}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function Distances({ outcome, stale }: { outcome: Comparison | undefined; stale: boolean }) {
  const length = (value?: number | null) =>
    typeof value === 'number' ? formatLength(value, unit.value, 4) : null;
  const way = outcome && leadingWay(outcome);
  const leading = way ? outcome[way] : outcome;
  const { signedMin, signedMax, fScore, normalConsistency, volumeIoU } = outcome ?? {};
  const tip = `Measured ${way ? `from ${WAYS[way]}` : 'both ways'}`;
  return (
    <Section title="Distance">
      <Measuring />
      {outcome && <Remark outcome={outcome} />}
      <Figures stale={stale}>
        {typeof leading?.within === 'number' && (
          <Figure
            label="Within tolerance"
            tip={`The share of ${way === 'bToA' ? 'B' : 'A'} that is within ${length(outcome?.tolerance)}`}
          >
            {formatPercent(leading.within, 4)}
          </Figure>
        )}
        <Figure
          label={way ? 'Largest' : 'Largest (Hausdorff)'}
          tip={
            leading
              ? `${formatPercent(leading.max / diagonalOf(outcome!.reference.bounds), 2)} of B's diagonal`
              : undefined
          }
        >
          {length(leading?.max)}
        </Figure>
        <Figure label="RMS" tip={tip}>
          {length(leading?.rms)}
        </Figure>
        <Figure label="Mean" tip={tip}>
          {length(leading?.mean)}
        </Figure>
        <Figure label="Median" tip="Half is nearer than this. Outliers hardly move it">
          {length(leading?.median)}
        </Figure>
        <Figure label="95% within" tip={leading ? `99% is within ${length(leading.p99)}` : undefined}>
          {length(leading?.p95)}
        </Figure>
        {typeof signedMin === 'number' && (
          <Figure label="Signed" tip="The extremes from A to B, negative inside B">
            {formatNumber(signedMin, 3)} to {formatLength(signedMax!, unit.value, 3)}
          </Figure>
        )}
        {typeof fScore === 'number' && (
          <Figure label="F-score" tip="The harmonic mean of A's and B's shares within the tolerance">
            {formatNumber(fScore, 3)}
          </Figure>
        )}
        {typeof normalConsistency === 'number' && (
          <Figure label="Normal consistency" tip="1 where the nearest normals are parallel everywhere">
            {formatNumber(normalConsistency, 3)}
          </Figure>
        )}
        {typeof volumeIoU === 'number' && (
          <Figure label="Shared volume" tip="The volume inside both, as a share of that inside either">
            {formatPercent(volumeIoU)}
          </Figure>
        )}
        <Figure label="Time">{outcome && formatTiming(outcome)}</Figure>
      </Figures>
      {outcome?.bToA && <EachWay outcome={outcome} stale={stale} />}
      <Warnings texts={outcome?.warnings} />
    </Section>
  );
}
