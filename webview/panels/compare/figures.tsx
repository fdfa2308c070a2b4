import type { PanelOutcome } from '../../../extension/protocol/messages';
import { Figure, Figures, Note, Section, Warnings } from '../../controls/layout';
import { formatLength, formatNumber, formatPercent, formatTiming, unitSymbol } from '../../format';
import { unit } from '../../state/appearance';

const COLUMNS = [
  ['mean', 'Mean'],
  ['rms', 'RMS'],
  ['max', 'Largest'],
] as const;

interface DistancesProps {
  outcome: PanelOutcome<'compare'> | undefined;
  stale: boolean;
  diagonal: number;
}

export function Distances({ outcome, stale, diagonal }: DistancesProps) {
  const length = (value: number) => formatLength(value, unit.value, 4);
  const shared = outcome?.volumeIoU;
  return (
    <Section title="Distance">
      <Figures stale={stale}>
        <Figure
          label="Largest (Hausdorff)"
          tip={outcome && `${formatPercent(outcome.max / diagonal, 2)} of the diagonal`}
        >
          {outcome && length(outcome.max)}
        </Figure>
        <Figure label="RMS" tip="Of the distance between the two surfaces, measured both ways">
          {outcome && length(outcome.rms)}
        </Figure>
        <Figure label="Mean">{outcome && length(outcome.mean)}</Figure>
        <Figure label="Shared volume" tip="The volume inside both, as a share of that inside either">
          {shared === null ? 'neither has any' : shared === undefined ? null : formatPercent(shared)}
        </Figure>
        <Figure label="Time">{outcome && formatTiming(outcome)}</Figure>
      </Figures>
      {outcome && (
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
                <th scope="row">{way === 'aToB' ? 'A to B' : 'B to A'}</th>
                {COLUMNS.map(([key]) => (
                  <td key={key}>{formatNumber(outcome[way]![key], 3)}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      )}
      {outcome && outcome.max <= diagonal * 1e-6 && <Note>The two surfaces are the same.</Note>}
      <Warnings texts={outcome?.warnings} />
    </Section>
  );
}
