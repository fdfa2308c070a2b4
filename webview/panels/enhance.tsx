import { reachOf } from '../../extension/protocol/color-scale';
import { bulkOf } from '../../extension/protocol/mesh';
import { OPERATIONS } from '../../extension/protocol/operations';
import { Checkbox } from '../controls/choices';
import { Figure, Figures, Note, Section, Warnings } from '../controls/layout';
import { Slider } from '../controls/slider';
import { formatLength, formatPercent, formatTiming } from '../format';
import { beforeAndAfter } from '../frame/before-after';
import { ResultActions } from '../frame/result-actions';
import type { ViewProps } from '../frame/view';
import { ViewFrame } from '../frame/view-frame';
import { usePaint } from '../layers/use-paint';
import { diagonalOf } from '../model/vectors';
import { unit } from '../state/appearance';
import { draftOf } from '../state/drafts';
import { usePreview } from '../state/preview';
import { storedOptions } from '../state/stored';
import { NewDefects } from './new-defects';

const options = storedOptions('enhance', { displacementMap: false });
const draft = draftOf('enhance');
const USUAL_BOOST = OPERATIONS.enhance.options.parse({}).boost;

export function Enhance({ model }: ViewProps) {
  const { displacementMap } = options.value;
  const step = { ...draft.value, boost: draft.value.boost ?? USUAL_BOOST };
  const preview = usePreview<'enhance'>('Enhancing', model, step, { live: true });
  const { result } = preview;
  const outcome = result?.outcome;
  const paint = usePaint(displacementMap ? outcome?.displacement : undefined, {
    title: 'Displacement',
    words: ['sunk', 'raised'],
  });
  const largest = outcome && reachOf(outcome.displacement);
  const diagonal = diagonalOf(bulkOf(model.info));

  return (
    <ViewFrame panes={beforeAndAfter({ model }, { model: result?.model, paint })} legends={[paint?.legend]}>
      <Section title="Enhance">
        <Slider
          label="Boost"
          min={-1}
          max={5}
          step={0.05}
          value={step.boost}
          onChange={(value) => draft.set({ boost: Number(value.toFixed(2)) })}
        />
        <Note>Above zero, fine detail stands out more. Below zero, it is smoothed away.</Note>
        <Checkbox
          checked={displacementMap}
          onChange={(displacementMap) => options.set({ displacementMap })}
          tip="Colours the result by how far each vertex moved"
        >
          Displacement map
        </Checkbox>
        <Figures stale={!preview.current && !preview.halted}>
          <Figure
            label="Largest move"
            tip={largest ? `${formatPercent(largest / diagonal, 2)} of the diagonal` : undefined}
          >
            {outcome && formatLength(largest!, unit.value, 3)}
          </Figure>
          <Figure label="Time">{outcome && formatTiming(outcome)}</Figure>
        </Figures>
        <Warnings texts={outcome?.warnings} />
        {result && <NewDefects source={model} result={result.model} />}
      </Section>
      <ResultActions {...preview} />
    </ViewFrame>
  );
}
