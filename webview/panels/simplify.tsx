import type { SimplifyMethod } from '../../extension/protocol/operations/simplify';
import { Checkbox, Segmented } from '../controls/choices';
import { DRAWINGS } from '../controls/drawings';
import { Figure, Figures, Note, Section, Warnings } from '../controls/layout';
import { Slider } from '../controls/slider';
import { formatCount, formatLength, formatNumber, formatPercent, formatTiming, unitSymbol } from '../format';
import { beforeAndAfter, ResultActions, usePreviewed } from '../frame/before-after';
import type { View, ViewProps } from '../frame/view';
import { ViewFrame } from '../frame/view-frame';
import { usePaint } from '../layers/use-paint';
import { diagonalOf } from '../model/vectors';
import { unit } from '../state/appearance';
import { storedOptions } from '../state/stored';
import { useJob } from '../state/use-job';
import { NewDefects } from './new-defects';

const options = storedOptions('simplify', {
  limit: 'triangles' as 'triangles' | 'error',
  /** Null until the user chooses: a quarter of the triangles, and a thousandth of the diagonal. */
  triangles: null as number | null,
  maxError: null as number | null,
  method: 'quadric' as SimplifyMethod,
  heatMap: false,
});

const FEWEST_TRIANGLES = 4;

function Simplify({ model }: ViewProps) {
  const { limit, method, heatMap } = options.value;
  const total = model.info.triangles;
  const diagonal = diagonalOf(model.info.bounds);
  const fewest = Math.min(FEWEST_TRIANGLES, total);
  const triangles = Math.min(total, options.value.triangles ?? Math.max(fewest, Math.round(total / 4)));
  const maxError = options.value.maxError ?? Number((diagonal / 1000).toPrecision(1));
  const target = limit === 'triangles' ? { triangles } : { maxError };

  const job = useJob(
    'Simplifying',
    model,
    (work) =>
      work.derive(model, { label: 'Simplified', operation: 'simplify', params: { ...target, method } }),
    [JSON.stringify(target), method],
  );
  const result = job.value;
  usePreviewed(result);

  // The original's vertices are the denser, so they show where the result strays between its own.
  const distances = useJob(
    'Measuring the error',
    model,
    heatMap && result
      ? (work) => work.run('distanceMap', { mesh: model.id, other: work.own(result.model.retain()).id })
      : null,
    [result],
  );
  const paint = usePaint(distances.value?.layer, { title: 'Distance from the result' });
  const outcome = result?.outcome;
  const length = (value: number) => formatLength(value, unit.value, 3);

  return (
    <ViewFrame panes={beforeAndAfter({ model, paint }, { model: result?.model })} legends={[paint?.legend]}>
      <Section title="Simplify">
        <Segmented
          wide
          label="Simplify to"
          value={limit}
          onChange={(limit) => options.set({ limit })}
          choices={[
            { value: 'triangles', label: 'To a count', tip: 'As close as possible with this many triangles' },
            {
              value: 'error',
              label: 'To an error',
              tip: 'As few triangles as possible within this distance',
            },
          ]}
        />
        {limit === 'triangles' ? (
          <Slider
            key="triangles"
            label="Triangles"
            tip="Type a count, such as 5000 or 5k, or a share, such as 10%"
            min={Math.max(fewest, Math.round(total / 1000))}
            max={total}
            limits={[1, total]}
            step={1}
            logarithmic
            whole={total}
            format={formatCount}
            value={triangles}
            onChange={(triangles) => options.set({ triangles })}
          />
        ) : (
          <Slider
            key="error"
            label="Largest error"
            tip="Type a distance, or a share of the diagonal, such as 0.1%"
            min={diagonal / 1e5}
            max={diagonal / 20}
            limits={[diagonal / 1e9, diagonal]}
            logarithmic
            whole={diagonal}
            suffix={unitSymbol(unit.value)}
            format={(value) => formatNumber(value, 3)}
            value={maxError}
            onChange={(value) => options.set({ maxError: Number(value.toPrecision(3)) })}
          />
        )}
        <Segmented
          wide
          label="Method"
          value={method}
          onChange={(method) => options.set({ method })}
          choices={[
            {
              value: 'quadric',
              label: 'Quadric',
              tip: 'Keeps the shape best: spends triangles where it curves',
            },
            { value: 'shortest-edge', label: 'Shortest edge', tip: 'Keeps triangles even in size' },
          ]}
        />
        <Checkbox
          checked={heatMap}
          onChange={(heatMap) => options.set({ heatMap })}
          tip="Colours the original by its distance from the result"
        >
          Error heat map
        </Checkbox>
        <Figures stale={!job.current}>
          <Figure label="Before">{formatCount(total)}</Figure>
          <Figure label="After">
            {outcome &&
              `${formatCount(outcome.mesh.triangles)} (${formatPercent(outcome.mesh.triangles / total)})`}
          </Figure>
          <Figure label="RMS error" tip="Of the distance between the two surfaces, measured both ways">
            {outcome && length(outcome.error.rms)}
          </Figure>
          <Figure
            label="Largest error"
            tip={outcome && `${formatPercent(outcome.error.max / diagonal, 2)} of the diagonal`}
          >
            {outcome && length(outcome.error.max)}
          </Figure>
          <Figure label="Time">{outcome && formatTiming(outcome)}</Figure>
        </Figures>
        {job.current &&
          limit === 'triangles' &&
          !outcome?.reachedTarget &&
          outcome?.warnings.length === 0 && (
            <Note warning>No more edges can be collapsed without damaging the mesh.</Note>
          )}
        <Warnings texts={outcome?.warnings} />
        <ResultActions result={result} ready={job.current} />
        {result && <NewDefects source={model} result={result.model} />}
      </Section>
    </ViewFrame>
  );
}

export const simplify: View = {
  title: 'Simplify',
  icon: DRAWINGS.simplify,
  description: 'fewer triangles, with the error measured',
  Component: Simplify,
};
