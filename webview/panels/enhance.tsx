import { Checkbox } from '../controls/choices';
import { Figure, Figures, Note, Section, Warnings } from '../controls/layout';
import { Slider } from '../controls/slider';
import { formatLength, formatPercent, formatTiming } from '../format';
import { beforeAndAfter, ResultActions, usePreviewed } from '../frame/before-after';
import type { View, ViewProps } from '../frame/view';
import { ViewFrame } from '../frame/view-frame';
import { usePaint } from '../layers/use-paint';
import { reachOf } from '../layers/values';
import { diagonalOf } from '../model/vectors';
import { unit } from '../state/appearance';
import { storedOptions } from '../state/stored';
import { useJob } from '../state/use-job';
import { NewDefects } from './new-defects';

const options = storedOptions('enhance', { boost: 1.5, displacementMap: false });

function Enhance({ model }: ViewProps) {
  const { boost, displacementMap } = options.value;
  const label = boost < 0 ? 'Smoothed' : 'Enhanced';
  const job = useJob(
    'Enhancing',
    model,
    (work) => work.derive(model, { label, operation: 'enhance', params: { boost } }),
    [boost],
  );
  const result = job.value;
  const outcome = result?.outcome;
  usePreviewed(result);
  const paint = usePaint(displacementMap ? outcome?.displacement : undefined, {
    title: 'Displacement',
    words: ['sunk', 'raised'],
  });
  const largest = outcome && reachOf(outcome.displacement);
  const diagonal = diagonalOf(model.info.bounds);

  return (
    <ViewFrame panes={beforeAndAfter({ model }, { model: result?.model, paint })} legends={[paint?.legend]}>
      <Section title="Enhance">
        <Slider
          label="Boost"
          min={-1}
          max={5}
          step={0.05}
          value={boost}
          onChange={(value) => options.set({ boost: Number(value.toFixed(2)) })}
        />
        <Note>Above zero, fine detail stands out more. Below zero, it is smoothed away.</Note>
        <Checkbox
          checked={displacementMap}
          onChange={(displacementMap) => options.set({ displacementMap })}
          tip="Colours the result by how far each vertex moved"
        >
          Displacement map
        </Checkbox>
        <Figures stale={!job.current}>
          <Figure
            label="Largest move"
            tip={largest ? `${formatPercent(largest / diagonal, 2)} of the diagonal` : undefined}
          >
            {outcome && formatLength(largest!, unit.value, 3)}
          </Figure>
          <Figure label="Time">{outcome && formatTiming(outcome)}</Figure>
        </Figures>
        <Warnings texts={outcome?.warnings} />
        <ResultActions result={result} ready={job.current} />
        {result && <NewDefects source={model} result={result.model} />}
      </Section>
    </ViewFrame>
  );
}

export const enhance: View = {
  title: 'Enhance',
  icon: 'sparkle',
  description: 'bring out fine detail, or smooth it away',
  Component: Enhance,
};
